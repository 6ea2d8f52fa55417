import assert from "node:assert/strict";
import { join } from "node:path";
import { execute } from "../bench/measure.ts";
import { inspector, offline } from "../bench/peers.ts";
import { folderWith, ROOT } from "../support/cli.ts";
import { NOW, SAMPLE } from "../support/snapshots.ts";

Deno.test("the official Inspector's command line calls every trust tool", async () => {
  const run = [
    "run",
    "-A",
    "--cached-only",
    `--config=${join(ROOT, "deno.json")}`,
    join(ROOT, "mod.ts"),
  ];
  const { denoDir } = JSON.parse(await execute([Deno.execPath(), "info", "--json"]));
  const trust = {
    command: Deno.execPath(),
    args: [...run, "mcp-serve", "--snapshot", SAMPLE, "--now", NOW],
    env: { DENO_DIR: denoDir },
  };
  using folder = folderWith({ "mcp.json": JSON.stringify({ mcpServers: { trust } }) });
  const start = [
    await inspector(),
    "--cli",
    "--config",
    join(folder.path, "mcp.json"),
    "--server",
    "trust",
  ];
  const call = async (tool: string, argument?: string) => {
    const line = [
      ...start,
      "--method",
      "tools/call",
      "--tool-name",
      tool,
      ...argument ? ["--tool-arg", argument] : [],
    ];
    return JSON.parse(await execute(offline(line, [folder.path, ROOT]))).structuredContent;
  };
  assert.equal((await call("list_servers", "max_grade=B")).server_count, 1);
  assert.equal((await call("check_server", "command=npx -y @harbor-example/notes")).grade, "B");
  assert.equal(
    (await call("check_tools", 'tools=[{"name":"add","description":"Adds two numbers."}]')).grade,
    "A",
  );
  assert.match((await call("get_methodology")).result, /90 days/);
});
