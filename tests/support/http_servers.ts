import { McpServer as OldServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { SSEServerTransport } from "@modelcontextprotocol/sdk/server/sse.js";
import { WebStandardStreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/webStandardStreamableHttp.js";
import { createMcpHandler, McpServer } from "@modelcontextprotocol/server";
import { createServer } from "node:http";

const IDENTITY = { name: "calculator", version: "1.0.0" };
const ADD = ["add", { description: "Adds two numbers." }, () => ({ content: [] })] as const;

/** A calculator on the SDK's second generation, which speaks 2026-07-28. */
export function modernHandler() {
  const handler = createMcpHandler(() => {
    const server = new McpServer(IDENTITY);
    server.registerTool(...ADD);
    return server;
  });
  return (request: Request) => handler.fetch(request);
}

function oldCalculator() {
  const server = new OldServer(IDENTITY);
  server.registerTool(...ADD);
  return server;
}

/** The same on the first generation, over Streamable HTTP. */
export async function legacyHandler(request: Request) {
  if (request.method !== "POST") return new Response(null, { status: 405 });
  const transport = new WebStandardStreamableHTTPServerTransport({ enableJsonResponse: true });
  await oldCalculator().connect(transport);
  return await transport.handleRequest(request);
}

/** The same over legacy SSE. */
export async function sseServer() {
  let transport: SSEServerTransport;
  const server = createServer((request, response) => {
    if (request.url!.startsWith("/messages")) return transport.handlePostMessage(request, response);
    if (request.method !== "GET") return response.writeHead(405).end();
    transport = new SSEServerTransport("/messages", response);
    oldCalculator().connect(transport);
  });
  await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
  return {
    url: `http://127.0.0.1:${(server.address() as { port: number }).port}/sse`,
    [Symbol.asyncDispose]: () =>
      new Promise<void>((resolve) => server.close(() => resolve()).closeAllConnections()),
  };
}
