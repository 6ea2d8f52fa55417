import { createMcpHandler, type McpServerFactory } from "@modelcontextprotocol/server";
import { isLocalRequest, type Listener, LOOPBACK, NOT_LOCAL } from "./listener.ts";

const PATH = "/mcp";

/** Streamable HTTP on loopback, for old and new revisions. Each request gets a fresh server. */
export function listen(factory: McpServerFactory, port: number): Promise<Listener> {
  const handler = createMcpHandler(factory);
  const server = Deno.serve({ hostname: LOOPBACK, port, onListen() {} }, (request) => {
    if (!isLocalRequest(request.headers.get("host"), request.headers.get("origin"))) {
      return new Response(NOT_LOCAL, { status: 403 });
    }
    if (new URL(request.url).pathname === PATH) return handler.fetch(request);
    return new Response(`The endpoint is ${PATH}.`, { status: 404 });
  });
  return Promise.resolve({
    url: `http://${LOOPBACK}:${server.addr.port}${PATH}`,
    finished: server.finished,
    async [Symbol.asyncDispose]() {
      await handler.close();
      await server.shutdown();
    },
  });
}
