import assert from "node:assert/strict";
import { join } from "node:path";
import { argumentsFor, Random, simpler } from "../../mcp/e2e/fuzzing/values.ts";
import { fetchesCode, serverOf } from "../../scanners/e2e/target_server.ts";
import { cli, fixture, folderWith } from "../support/cli.ts";
import { call, e2eJson, plain, runSample, suiteOf } from "../support/e2e.ts";

const FAULTY = fixture("servers/faulty/server.js");

Deno.test("--fuzz finds each planted fault, shrinks it, and prints a test that fails", async () => {
  const { code, results } = await e2eJson([
    "--fuzz",
    "--calls",
    "120",
    "--timeout",
    "10s",
    "--",
    "node",
    FAULTY,
  ]);
  const found = results.map((
    { name, error, failures },
  ) => [name, error?.split(":")[0], failures?.[0].actual]);
  assert.deepEqual([code, found.slice(0, 4)], [1, [
    ["sound", undefined, undefined],
    ["crashes", "The server crashed", { text: "a", count: -1 }],
    ["freezes", "The server stopped answering", { text: "" }],
    ["halves", "The result breaks the tool's outputSchema", { text: "a", count: 1 }],
  ]]);
  assert.match(
    results[4].error,
    /accepted arguments that break its inputSchema: \$.*text|\$\.text/,
  );
  const [waits, locked] = results.slice(5);
  assert.deepEqual([waits.success, waits.warnings], [true, undefined]);
  assert.equal(locked.warnings[0].message, "No call succeeded: No API key");

  const tests = [4, 3, 1].map((index) => results[index].tests[0]).join("\n");
  const server = `{ cmd: node, args: [${JSON.stringify(FAULTY)}] }`;
  const { report } = await runSample(`servers: { s: ${server} }\ntests:\n${tests}\n`);
  assert.deepEqual(report.summary, { total: 3, passed: 0, failed: 3 });
});

Deno.test("--fuzz calls nothing outside a sandbox", async () => {
  const { code, stderr } = await cli(["e2e", "--fuzz", "--sandbox", "none", "--", "node", FAULTY]);
  assert.equal(code, 1);
  assert.match(stderr, /needs a local server in a sandbox/);
});

Deno.test("a seed repeats its arguments, and a schema that refers to itself stays small", () => {
  const children = { type: "array", items: { $ref: "#" }, minItems: 49 };
  const schema = {
    type: "object",
    properties: { children, n: { type: "number" } },
    required: ["children"],
  };
  for (let seed = 0; seed < 50; seed++) {
    const [first, second] = [0, 1].map(() => argumentsFor(schema, new Random(`${seed}`)));
    assert.deepEqual(first, second);
    assert(JSON.stringify(first).length < 10_000);
    for (const step of simpler(first).take(20)) assert.notDeepEqual(step, first);
  }
});

Deno.test("a package that is named to --init or --conformance counts as fetched code", () => {
  const fetches = (line: string) => fetchesCode(serverOf({ launchLine: line.split(" ") }));
  assert(["npm:a", "pypi:a"].every((target) => fetchesCode(serverOf({ target }))));
  assert(["npx -y a", "uvx a", "env A=1 npx --unheard-of a", "npx github:a/b"].every(fetches));
  assert(!["node server.js", "python -m a"].some(fetches));
});

Deno.test("--allow-write opens one folder to a confined server, but not a host's config", async () => {
  using folder = folderWith({ "open/.mcp.json": "{}", "shut/.keep": "" });
  const touch = (name: string, path: string, more = "") =>
    call(name, "touch", JSON.stringify({ path: join(folder.path, path) }), more);
  const yaml = suiteOf(
    { s: plain() },
    touch("open", "open/a"),
    touch("shut", "shut/a", "expect: { error: true }"),
    touch("config", "open/.mcp.json", "expect: { error: true }"),
  );
  const { failed } = await runSample(yaml, [
    "--sandbox",
    "--allow-write",
    join(folder.path, "open"),
  ]);
  assert.deepEqual(failed, []);
  assert(Deno.statSync(join(folder.path, "open/a")).isFile);
});
