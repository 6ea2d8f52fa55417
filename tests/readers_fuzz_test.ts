// Damages a good file of each kind at random. A reader may refuse it, but only with its own error.
import assert from "node:assert/strict";
import * as fc from "fast-check";
import { InputError } from "../core/errors.ts";
import { parseSavedSurface } from "../core/grading/saved_surface.ts";
import { parsePolicy } from "../core/policy/parse_policy.ts";
import { parseDocument } from "../core/text/located_document.ts";
import { parseJson } from "../core/text/parse_json.ts";
import { compareMavenVersions } from "../scanners/advisories/records/maven_version.ts";
import { entriesOf } from "../scanners/audit/hosts/entries.ts";
import { parseLock } from "../scanners/pins/lock.ts";
import { coverageOf } from "../tester/coverage/jacoco.ts";
import { parseDependencyTrees } from "../tester/maven/dependencies.ts";
import { statedDependencies } from "../tester/maven/stated.ts";
import { parseXml } from "../tester/xml/xml.ts";
import { fixture } from "./support/cli.ts";
import { REPORT } from "./support/jacoco.ts";

const read = (path: string) => Deno.readTextFileSync(fixture(path));
const hostConfig = (syntax: "json" | "toml") => async (text: string) =>
  entriesOf((await parseDocument(text, "f", syntax)).value);

const READERS: Record<string, [sample: string, read: (text: string) => unknown]> = {
  "a JaCoCo report": [REPORT, (text) => coverageOf(parseXml(text, "f", ["report"], ""), "f")],
  "a POM": [
    read("java/shop/pom.xml"),
    (text) => statedDependencies([parseXml(text, "f", ["project"], "")]),
  ],
  "Maven's tree": [
    "a:b:jar:1\n+- c:d:jar:2:compile\n|  \\- e:f:jar:3:compile\n\\- g:h:jar:tests:4:test\n",
    parseDependencyTrees,
  ],
  "a lock file": [read("locks/version_1.lock"), (text) => parseLock(parseJson(text, "f"), "f")],
  "a tool list": [read("tools/shell.json"), (text) => parseSavedSurface(parseJson(text, "f"), "f")],
  "a policy": [
    "version: 1\nworst_grade: &g C\ndenied_capabilities: [exec]\nallowed_servers:\n  - *g\n",
    (text) => parsePolicy(text, "f"),
  ],
  "a JSON config": [
    `{"mcpServers": {"a": {"command": "npx", "args": ["-y", "b"], "env": {"K": "\${V}"}},
      "r": {"url": "https://a.example/mcp?k=1", "headers": {"A": "b"}}}} // mine`,
    hostConfig("json"),
  ],
  "a TOML config": [
    '[mcp_servers.a]\ncommand = "npx"\nargs = ["-y", "b"]\nenv = { K = "v" }\n',
    hostConfig("toml"),
  ],
};

const edits = fc.array(
  fc.record({
    at: fc.nat(),
    removed: fc.nat(12),
    added: fc.constantFrom(..."\"'<>/{}[]:,$&*|\\\n\0 -9é", "", "", "null", "${", "__proto__"),
  }),
  { minLength: 1, maxLength: 3 },
);

for (const [kind, [sample, reader]] of Object.entries(READERS)) {
  Deno.test(`${kind}, however damaged, is read or refused with a next step`, async () => {
    await reader(sample);
    await fc.assert(
      fc.asyncProperty(edits, async (edits) => {
        const text = edits.reduce((text, { at, removed, added }) => {
          const start = at % text.length;
          return text.slice(0, start) + added + text.slice(start + removed);
        }, sample);
        try {
          await reader(text);
        } catch (error) {
          if (!(error instanceof InputError)) throw error;
        }
      }),
      { seed: 1, numRuns: 500 },
    );
  });
}

Deno.test("a policy that is deep or repeats a key is refused at its line", async () => {
  await assert.rejects(parsePolicy(`a: ${"[".repeat(500_000)}`, "f"), /f:1:\d+: It nests over 256/);
  await assert.rejects(parsePolicy("version: 1\nversion: 1\n", "f"), /f:2:1: A key is repeated/);
});

Deno.test("any two Maven versions compare the same from either side", () => {
  const version = fc.array(fc.constantFrom(..."019.-x", "rc", "SNAPSHOT", "final"), {
    maxLength: 8,
  })
    .map((parts) => parts.join(""));
  fc.assert(
    fc.property(
      version,
      version,
      (a, b) => Math.sign(compareMavenVersions(a, b)) + Math.sign(compareMavenVersions(b, a)) === 0,
    ),
    { seed: 1, numRuns: 2000 },
  );
});
