import * as v2 from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { Client as OldClient } from "@modelcontextprotocol/sdk/client/index.js";
import { SSEClientTransport as OldSse } from "@modelcontextprotocol/sdk/client/sse.js";
import { StdioClientTransport as OldStdio } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport as OldHttp } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { CLI, type RunOptions, spawnCli } from "./cli.ts";

const IDENTITY = { name: "test", version: "1.0.0" };

/** Starts `mcp-serve` over http or sse on a free port, for an `await using` block. */
export async function listening(transport: string, args: string[] = [], options?: RunOptions) {
  const child = spawnCli(["mcp-serve", "--transport", transport, "--port", "0", ...args], options);
  let said = "";
  const reader = child.stderr.pipeThrough(new TextDecoderStream()).getReader();
  while (!/http:\S+\n/.test(said)) {
    const { value, done } = await reader.read();
    if (done) throw new Error(`mcp-serve ended: ${said}`);
    said += value;
  }
  return {
    url: said.match(/http:\S+(?=\n)/)![0],
    async [Symbol.asyncDispose]() {
      child.kill();
      await Promise.all([child.status, child.stdout.cancel(), reader.cancel()]);
    },
  };
}

/** A client of either SDK generation, on a URL or on `mcp-serve` with these arguments. */
export async function connect(to: string | string[], generation: 1 | 2 = 2, env = {}) {
  const [Stdio, Http, Sse] = generation === 1
    ? [OldStdio, OldHttp, OldSse]
    : [StdioClientTransport, v2.StreamableHTTPClientTransport, v2.SSEClientTransport];
  const transport = typeof to === "string"
    ? new (to.endsWith("/sse") ? Sse : Http)(new URL(to))
    : new Stdio({
      command: Deno.execPath(),
      args: [...CLI, "mcp-serve", ...to],
      env: { ...Deno.env.toObject(), ...env },
      stderr: "ignore",
    });
  const client = generation === 1
    ? new OldClient(IDENTITY) as unknown as v2.Client
    : new v2.Client(IDENTITY, { versionNegotiation: { mode: "auto" } });
  await client.connect(transport as v2.Transport);
  return {
    client,
    /** The tool's structured answer. */
    async call(name: string, args: Record<string, unknown> = {}) {
      const answer = await client.callTool({ name, arguments: args });
      if (answer.isError) throw new Error(JSON.stringify(answer.content));
      return JSON.parse(JSON.stringify(answer.structuredContent));
    },
    [Symbol.asyncDispose]: () => client.close(),
  };
}
