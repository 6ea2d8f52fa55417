import assert from "node:assert/strict";
import { join } from "node:path";
import { cli, folderWith, runProgram } from "../support/cli.ts";

Deno.test("fish completes commands, flags and their values", async () => {
  using folder = folderWith({ "script.fish": (await cli(["completions", "fish"])).stdout });
  const offered = async (line: string) => {
    const ask = `source script.fish; complete --do-complete "mcp-trust ${line}" | cut -f1`;
    const { stdout } = await runProgram(["fish", "--no-config", "-c", ask], { cwd: folder.path });
    return stdout.trim().split("\n");
  };
  assert.deepEqual(await offered("doc"), ["doctor"]);
  assert.deepEqual(await offered("snapshot key"), ["keygen"]);
  assert.deepEqual(await offered("scan --prob"), ["--probe"]);
  assert.deepEqual(await offered("scan --sandbox d"), ["deno", "docker"]);
});

Deno.test("zsh loads its completions", async () => {
  using folder = folderWith({ "script.zsh": (await cli(["completions", "zsh"])).stdout });
  const ask = `source ${join(folder.path, "script.zsh")} && print $_comps[mcp-trust]`;
  const run = await runProgram(["zsh", "-fc", ask], { env: { ZDOTDIR: folder.path } });
  assert.match(run.stdout, /_mcp_trust/, run.stderr);
});
