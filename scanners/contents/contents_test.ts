import assert from "node:assert/strict";
import { folderWith } from "../../tests/support/cli.ts";
import { HIDDEN_PTH, PYTHON_REVERSE_SHELL } from "../../tests/support/incidents.ts";
import { readFacts } from "./contents.ts";
import { chainFindings } from "./findings.ts";

Deno.test("each file of a tree is read as part of the package that brought it", async () => {
  using tree = folderWith({
    "site/My_Server-1.0.dist-info/RECORD": "my_server/__init__.py,sha256=a,1\r\n",
    "site/my_server/__init__.py": PYTHON_REVERSE_SHELL,
    "site/lib-2.0.dist-info/RECORD": "lib_init.pth,sha256=a,1\n",
    "site/lib_init.pth": HIDDEN_PTH,
    "site/stray.py": "exec(b64decode(x))",
    "node_modules/@a/b/package.json": '{"version":"1.0.0"}',
    "node_modules/@a/b/node_modules/c/package.json": '{"name":"zod","version":"4.0.0"}',
    "node_modules/@a/b/node_modules/c/index.js": "eval(atob(x))",
    "node_modules/@a/b/dist/node_modules/d/index.js": "eval(atob(x))",
  });
  const facts = await readFacts({ installed: [tree.path], integrities: new Map() });
  const findings = chainFindings({ own: "my-server@1.0", facts, release: {} });
  assert.deepEqual(
    findings.map(({ severity, rule_id, evidence }) =>
      `${severity} ${rule_id} ${evidence.split(": ")[0]}`
    ),
    [
      "medium hides-code @a/b@1.0.0/dist/node_modules/d/index.js:1",
      "medium hides-code c@4.0.0/index.js:1",
      "critical reverse-shell my_server/__init__.py:7",
      "high hides-code lib@2.0/lib_init.pth:1",
      "medium hides-code (unlisted)@0/stray.py:1",
    ],
  );
});
