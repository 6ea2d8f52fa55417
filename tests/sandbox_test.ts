import assert from "node:assert/strict";
import { cli, fixture, folderWith, scan, SCRIPTED, toolNames } from "./support/cli.ts";
import { escapeRoom, sandboxContract } from "./support/sandbox_contract.ts";

sandboxContract("deno", "deno");

Deno.test("without a sandbox the escape fixture gets out, so its failures mean something", async () => {
  await using room = await escapeRoom();
  const { result } = await scan([room.folder, "--sandbox", "none"], { env: room.env });
  assert.deepEqual(toolNames(result), [
    ...["read", "static_import", "symlink", "dot_env", "dot_git", "write_outside"],
    ...["write_package", "first_port", "second_port", "write_home"],
  ]);
  assert.deepEqual([result.sandbox.mode, result.sandbox.network], ["none", "unrestricted"]);
});

Deno.test("with no sandbox to be had, scan refuses and says how to get one", async () => {
  const { code, result } = await scan([fixture("servers/python")], { env: { PATH: "" } });
  assert.deepEqual([code, result.reason_codes, result.sandbox.mode], [
    3,
    ["NO_SANDBOX"],
    "not-launched",
  ]);
  assert.match(result.problems[0]!.hint, /Install bubblewrap/);
});

Deno.test("the deno sandbox refuses a mount with a link that leads out", async () => {
  using data = folderWith();
  Deno.symlinkSync(SCRIPTED, `${data.path}/out`);
  const { code, stderr } = await cli(["scan", SCRIPTED, "--sandbox=deno", "--mount", data.path]);
  assert.equal(code, 2);
  assert.match(stderr, /the link ".*out" leads out/);
});

Deno.test("a server that starts only as the main module starts", async () => {
  const start = `import(${JSON.stringify("./server.mjs")})`;
  using folder = folderWith({
    "server.mjs": Deno.readTextFileSync(`${SCRIPTED}/server.js`),
    "common.cjs": `if (require.main === module) ${start};`,
    "module.mjs": `if (import.meta.url === "file://" + process.argv[1]) ${start};`,
  });
  for (const script of ["common.cjs", "module.mjs"]) {
    const { result } = await scan(["--sandbox=deno", "--", "node", script], { cwd: folder.path });
    assert.deepEqual(toolNames(result), ["add"], script);
  }
});

Deno.test("doctor reports the deno sandbox", async () => {
  const { code, stdout } = await cli(["doctor", "--format", "json"]);
  assert.equal(code, 0);
  assert.deepEqual(JSON.parse(stdout).sandboxes[0].available, true);
});
