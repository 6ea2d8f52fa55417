// From launch to the first answer of a tool: `mcp-serve` beside an empty server on the same SDK.
import assert from "node:assert/strict";
import { createInterface } from "node:readline";
import { Readable } from "node:stream";
import { join } from "node:path";
import { folderWith, ROOT } from "../support/cli.ts";
import { buildsIn } from "./builds.ts";
import { race, report } from "./measure.ts";

const EMPTY = `
  import { McpServer } from "@modelcontextprotocol/server";
  import { serveStdio } from "@modelcontextprotocol/server/stdio";
  serveStdio(() => {
    const server = new McpServer({ name: "empty", version: "1.0.0" });
    server.registerTool("check_server", {}, () => ({ content: [{ type: "text", text: "grade" }] }));
    return server;
  });`;

const HELLO = {
  protocolVersion: "2025-06-18",
  capabilities: {},
  clientInfo: { name: "bench", version: "1" },
};
const CALL = { name: "check_server", arguments: { slug: "mcp-reference-time" } };

async function firstAnswer([program, ...args]: string[]) {
  const child = new Deno.Command(program!, {
    args,
    stdin: "piped",
    stdout: "piped",
  }).spawn();
  const writer = child.stdin.getWriter();
  const send = (message: object) =>
    writer.write(new TextEncoder().encode(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`));
  const lines = createInterface(Readable.from(child.stdout))[Symbol.asyncIterator]();
  await send({ id: 1, method: "initialize", params: HELLO });
  await lines.next();
  await send({ method: "notifications/initialized" });
  await send({ id: 2, method: "tools/call", params: CALL });
  assert.match((await lines.next()).value, /"result".*grade/);
  child.kill("SIGKILL");
  await child.status;
}

using folder = folderWith({ "empty.ts": EMPTY });
const { bundle, source } = await buildsIn(folder.path);
const deno = [Deno.execPath(), "run", "-A", `--config=${join(ROOT, "deno.json")}`];
const ms = await race({
  empty: () => firstAnswer([...deno, join(folder.path, "empty.ts")]),
  bundle: () => firstAnswer([...bundle, "mcp-serve"]),
  source: () => firstAnswer([...source, "mcp-serve"]),
}, Number(Deno.args[0] ?? 15));
report("an empty server, launch to first answer", ms.empty, "ms");
for (const build of ["bundle", "source"] as const) {
  report(`${build} mcp-serve, launch to first check_server answer`, ms[build], "ms");
  const target = build === "bundle" ? { atMost: 1.1 } : undefined;
  report("  against the empty server", ms[build] / ms.empty, "x", target);
}
