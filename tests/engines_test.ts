import assert from "node:assert/strict";
import { cli, fixture, scan } from "./support/cli.ts";

const SHELL = fixture("tools/shell.json");
const STUB = { env: { MCP_TRUST_ENGINE: " Stub " } };

Deno.test("--engine beats MCP_TRUST_ENGINE, which beats native", async () => {
  const runs = [
    await scan([SHELL], { env: { MCP_TRUST_ENGINE: "" } }),
    await scan([SHELL], STUB),
    await scan([SHELL, "--engine=native"], STUB),
  ];
  assert.deepEqual(runs.map(({ result: { engine } }) => [engine.name, engine.demo]), [
    ["native", false],
    ["stub", true],
    ["native", false],
  ]);
});

Deno.test("a stub result is labelled in every format", async () => {
  for (const format of ["text", "json", "markdown", "html", "sarif"]) {
    const { stdout } = await cli(["scan", "npm:tide-example", `--format=${format}`], STUB);
    assert.match(stdout, /DEMO DATA/, format);
    assert.doesNotMatch(stdout, /DEMO DATA\. DEMO DATA/, format);
  }
});

Deno.test("an unknown engine is an error that names the choices", async () => {
  const { code, stderr } = await cli(["scan", SHELL], { env: { MCP_TRUST_ENGINE: "other" } });
  assert.equal(code, 2);
  assert.match(stderr, /native, mcpaudit, stub/);
});

Deno.test("mcpaudit with nothing to run it in gives unknown, not another engine's grade", async () => {
  const { code, result } = await scan([SHELL, "--engine=mcpaudit"], { env: { PATH: "" } });
  assert.deepEqual([code, result.status, result.reason_codes], [3, "unknown", ["NO_SANDBOX"]]);
});
