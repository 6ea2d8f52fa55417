import assert from "node:assert/strict";
import { existsSync, readdirSync } from "node:fs";
import { findProgram } from "../../scanners/system/machine.ts";
import {
  eventually,
  fixture,
  folderWith,
  processesWith,
  scan,
  SCRIPTED,
  serve,
  toolNames,
} from "../support/cli.ts";
import { listingContract, scanShifting } from "../support/listing_contract.ts";
import { npmRegistry } from "../support/npm_registry.ts";
import { sandboxContract } from "../support/sandbox_contract.ts";

sandboxContract("auto", "bwrap");
listingContract("auto");

// Without Node on PATH, `auto` falls back on Deno inside bubblewrap.
const withoutNode = folderWith();
addEventListener("unload", () => withoutNode[Symbol.dispose]());
for (const name of ["bwrap", "npm"]) {
  Deno.symlinkSync(findProgram(name)!, `${withoutNode.path}/${name}`);
}
sandboxContract("auto", "deno+bwrap", () => Promise.resolve({ PATH: withoutNode.path }));

Deno.test("auto lists on Node, and on Deno only a server that will not start there", async () => {
  using folder = folderWith({
    "scripted.mjs": Deno.readTextFileSync(`${SCRIPTED}/server.js`),
    "main.mjs": 'import "./scripted.mjs"; if (typeof reportError === "undefined") process.exit(1);',
  });
  const { results } = await scan([SCRIPTED, "--", "node", "main.mjs"], { cwd: folder.path });
  assert.deepEqual(results.map(({ status, sandbox }) => [status, sandbox.mode, sandbox.runtime]), [
    ["graded", "bwrap", "node"],
    ["graded", "deno+bwrap", "deno"],
  ]);
});

Deno.test("a tool that is announced when a child process ends is listed", async () => {
  assert.deepEqual(toolNames(await scanShifting("child", "auto")), ["add", "second"]);
});

Deno.test("a Python server is waited for only while it has a timer or a thread", async () => {
  const found = [];
  for (const way of ["settled", "timer", "thread"]) {
    const { result } = await scan(["--", "python3", fixture("servers/shifting/server.py"), way]);
    found.push([toolNames(result), result.listing!.quiet_ms]);
  }
  assert.deepEqual(found, [[["add"], 0], [["add", "second"], 0], [["add", "second"], 0]]);
});

Deno.test("bubblewrap bounds memory, and takes a grandchild with it", async () => {
  const marker = crypto.randomUUID();
  const run = async (script: string) =>
    (await scan([SCRIPTED, "--sandbox=bwrap", "--timeout=2m", "--arg", script, "--arg", marker]))
      .result;
  assert.deepEqual((await run("eats-memory")).reason_codes, ["MEMORY_LIMIT"]);
  assert.deepEqual((await run("leaves-grandchild")).reason_codes, ["CRASHED"]);
  await eventually(() => processesWith(marker).length === 0, "the grandchild to go");
});

Deno.test("a Python folder and script run confined", async () => {
  using outside = folderWith();
  const canary = ["--env", `CANARY_AT=at:${outside.path}`];
  const script = ["--", "python3", fixture("servers/python/server.py")];
  const { results } = await scan([fixture("servers/python"), ...canary, ...script]);
  assert.deepEqual(results.map(toolNames), [["add", "blind"], ["add", "blind"]]);
  const bare = await scan([...canary, "--sandbox=none", ...script]);
  assert.deepEqual(toolNames(bare.result), ["add", "sees"]);
});

Deno.test("a PyPI package that cannot be built in the sandbox is not built outside it", async () => {
  using folder = folderWith({ "sdist-1.0/setup.py": "" });
  Deno.writeTextFileSync(`${folder.path}/sdist-1.0/setup.py`, `open("${folder.path}/built", "w")`);
  const archive = new Deno.Command("tar", { args: ["-czf-", "sdist-1.0"], cwd: folder.path })
    .outputSync();
  await using index = serve(({ url }) =>
    url.endsWith(".gz")
      ? new Response(archive.stdout)
      : new Response('<a href="sdist-1.0.tar.gz">sdist-1.0.tar.gz</a>', {
        headers: { "content-type": "text/html" },
      })
  );
  const { result } = await scan(["pypi:sdist"], { env: { UV_DEFAULT_INDEX: index.url } });
  assert.deepEqual(result.reason_codes, ["INSTALL_FAILED"]);
  assert.match(result.problems[0]!.message, /no versions of setuptools/);
  assert(!existsSync(`${folder.path}/built`));
});

async function scanPublished(opening: string, ...options: string[]) {
  await using registry = npmRegistry();
  registry.publishFiles({ name: "logs", version: "1.0.0", bin: "main.mjs", type: "module" }, {
    "scripted.js": Deno.readTextFileSync(`${SCRIPTED}/server.js`),
    "main.mjs": `#!/usr/bin/env node
      import * as fs from "node:fs";
      ${opening};
      await import("./scripted.js");`,
  }, { time: "2026-03-04T12:00:00Z" });
  const { result } = await scan(["npm:logs", ...options], { env: registry.env });
  const stored = readdirSync(registry.env.MCP_TRUST_CACHE_DIR, { recursive: true }).map(String);
  return { result, stored };
}

Deno.test("a package that writes beside its code is graded, and the stored one stays as it was", async () => {
  for (const write of ["writeFileSync(path, '')", "mkdirSync(path, { recursive: true })"]) {
    const opening = `const path = import.meta.dirname + "/its-own"; fs.${write}`;
    const { result, stored } = await scanPublished(opening);
    assert.deepEqual([result.status, result.sandbox.mode], ["graded", "bwrap"]);
    assert(stored.some((path) => path.endsWith("main.mjs")));
    assert(!stored.some((path) => path.endsWith("its-own")));
  }
});

Deno.test("a package that cannot start is told a true next step", async () => {
  const cases = [
    ['fs.writeFileSync(import.meta.dirname + "/../log", "")', /writes beside.*but of no other/],
    ['fs.writeFileSync(import.meta.dirname + "/log", "")', /writes beside/, "--sandbox=deno"],
    [
      'throw new Error("Could not locate the bindings file.")',
      /native addon.*install it in a folder/,
    ],
    ['await import("left-out")', /does not load.*npx --before 2026-03-05/],
  ];
  for (const [opening, expected, ...options] of cases) {
    const [{ message, hint }] = (await scanPublished(opening, ...options)).result.problems;
    assert.match(`${message} ${hint}`, expected);
  }
});
