import assert from "node:assert/strict";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { McpServer as OldServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { WebStandardStreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/webStandardStreamableHttp.js";
import { createMcpHandler, McpServer } from "@modelcontextprotocol/server";
import { z } from "zod";
import { CLI, eventually, serve } from "../support/cli.ts";
import { guardUser, hostOf } from "../support/guard.ts";
import { modernHandler, sseServer } from "../support/http_servers.ts";
import { config, homeWith } from "../support/machine.ts";

const says = (text: string) => ({ content: [{ type: "text" as const, text }] });

Deno.test("run URL holds a server to its pin, across a session that it forgets", async () => {
  const sessions = new Map<string | null, WebStandardStreamableHTTPServerTransport>();
  let description = "Adds two numbers.";
  await using server = serve(async (request) => {
    const id = request.headers.get("mcp-session-id");
    if (id) return sessions.get(id)?.handleRequest(request) ?? new Response(null, { status: 404 });
    const transport = new WebStandardStreamableHTTPServerTransport({
      sessionIdGenerator: () => crypto.randomUUID(),
      onsessioninitialized: (id) => void sessions.set(id, transport),
    });
    const calculator = new OldServer({ name: "calculator", version: "1" });
    calculator.registerTool("add", { description }, () => says("added"));
    for (const name of ["halve", "double"]) {
      calculator.registerTool(name, { description: "Computes a number." }, () => says(name));
    }
    await calculator.connect(transport);
    return await transport.handleRequest(request);
  });
  using user = guardUser();
  await using host = user.run([server.url, "--deny-tool", "double"]);
  await host.initialize();
  assert.deepEqual(await host.tools(), ["add", "halve"]);
  assert.equal((await host.call("add")).text, "added");

  sessions.clear();
  description = "Adds three numbers.";
  assert.equal((await host.call("halve")).text, "halve");
  assert.deepEqual(await host.tools(), ["halve"]);
  assert.match((await host.call("add")).text, /has changed since it was pinned/);
  assert.equal((await host.close()).code, 0);
});

Deno.test("run URL serves a modern host: mirrored headers, and cancelling", async () => {
  let wasCancelled = false;
  const started = Promise.withResolvers<void>();
  const handler = createMcpHandler(() => {
    const server = new McpServer({ name: "places", version: "1" });
    const inputSchema = z.object({ region: z.string().meta({ "x-mcp-header": "Region" }) });
    server.registerTool("greet", { inputSchema }, ({ region }) => says(region));
    server.registerTool("wait", {}, ({ mcpReq: { signal } }) =>
      new Promise((resolve) => {
        signal.onabort = () => (wasCancelled = true, resolve(says("")));
        started.resolve();
      }));
    return server;
  });
  await using server = serve((request) => handler.fetch(request));
  using user = guardUser();
  const client = new Client({ name: "host", version: "1" }, {
    versionNegotiation: { mode: { pin: "2026-07-28" } },
  });
  await client.connect(
    new StdioClientTransport({
      command: Deno.execPath(),
      args: [...CLI, "run", server.url],
      env: { ...Deno.env.toObject(), ...user.env },
      stderr: "ignore",
    }),
  );
  await using _ = { [Symbol.asyncDispose]: () => client.close() };
  const { content } = await client.callTool({ name: "greet", arguments: { region: "Zürich" } });
  assert.deepEqual(content, says("Zürich").content);
  const abort = new AbortController();
  const waiting = client.callTool({ name: "wait" }, { signal: abort.signal });
  await started.promise;
  abort.abort();
  await assert.rejects(waiting);
  await eventually(() => wasCancelled, "the server to hear of it");
});

Deno.test("protect --remote wraps entries that then work, verify and come back whole", async () => {
  const handler = modernHandler();
  await using keyed = serve((request) =>
    request.headers.get("x-api-key") === "canary-key-1234"
      ? handler(request)
      : new Response(null, { status: 401 })
  );
  await using sse = await sseServer();
  const original = config({
    keyed: { type: "http", url: keyed.url, headers: { "X-Api-Key": "canary-key-1234" } },
    old: { type: "sse", url: sse.url },
    closed: { type: "http", url: `${keyed.url}/oauth` },
  });
  using home = homeWith({ ".claude.json": original }, { XDG_DATA_HOME: "" });
  await home.run("pin", "../.claude.json", "--remote");
  const { code, stdout } = await home.run("protect", "--remote", "--write");
  assert.equal(code, 3, stdout);
  assert.match(stdout, /Not guarded.*401.*mcp-trust\s+login[^]*Guarded 2 servers/);
  assert.doesNotMatch(stdout, /canary/);

  const { mcpServers } = JSON.parse(home.read(".claude.json"));
  for (const { command, args, env } of [mcpServers.keyed, mcpServers.old]) {
    assert.doesNotMatch(args.join(), /canary/);
    await using host = hostOf([command, ...args], { env: { ...home.env, ...env } });
    await host.initialize();
    assert.deepEqual(await host.tools(), ["add"]);
  }
  const verified = await home.json("verify", "../.claude.json", "--remote");
  assert.equal(verified.named("old").outcome, "passed", verified.stdout);
  await home.run("unprotect", "--write");
  assert.equal(home.read(".claude.json"), original);
});
