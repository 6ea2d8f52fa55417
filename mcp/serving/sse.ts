import type { McpServerFactory } from "@modelcontextprotocol/server";
import { SSEServerTransport } from "@modelcontextprotocol/server-legacy/sse";
import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { isLocalRequest, type Listener, LOOPBACK, NOT_LOCAL } from "./listener.ts";

const STREAM_PATH = "/sse";
const POST_PATH = "/messages";
const MAX_STREAMS = 64;
/** Some clients drop a stream that stays silent for minutes. */
const KEEP_ALIVE_MS = 15_000;

/** The HTTP+SSE transport of 2024-11-05 on loopback. Each stream gets a server of its own. */
export async function listen(factory: McpServerFactory, port: number): Promise<Listener> {
  const streams = new Map<string, SSEServerTransport>();

  async function openStream(response: ServerResponse): Promise<void> {
    if (streams.size >= MAX_STREAMS) return refuse(response, 503, "Too many open streams.");
    const transport = new SSEServerTransport(POST_PATH, response);
    const pulse = setInterval(() => response.write(": keep-alive\n\n"), KEEP_ALIVE_MS);
    streams.set(transport.sessionId, transport);
    response.once("close", () => {
      clearInterval(pulse);
      streams.delete(transport.sessionId);
    });
    await (await factory({ era: "legacy" })).connect(transport);
  }

  async function route(request: IncomingMessage, response: ServerResponse): Promise<void> {
    if (!isLocalRequest(request.headers.host, request.headers.origin)) {
      return refuse(response, 403, NOT_LOCAL);
    }
    const { pathname, searchParams } = new URL(request.url!, `http://${LOOPBACK}`);
    if (pathname === STREAM_PATH) {
      // Hosts try Streamable HTTP first, and take this status as the sign to fall back.
      if (request.method !== "GET") return refuse(response, 405, "Open the stream with GET.");
      return await openStream(response);
    }
    const transport = streams.get(searchParams.get("sessionId") ?? "");
    if (pathname !== POST_PATH || request.method !== "POST" || !transport) {
      return refuse(response, 404, `Open a stream at ${STREAM_PATH} first.`);
    }
    // The transport echoes a bad message, which a browser must not take for a page.
    response.setHeader("content-type", "text/plain");
    await transport.handlePostMessage(request, response);
  }

  const server = createServer((request, response) =>
    route(request, response).catch(() => response.destroy())
  );
  await once(server.listen(port, LOOPBACK), "listening");
  const finished = once(server, "close").then(() => {});
  return {
    url: `http://${LOOPBACK}:${(server.address() as AddressInfo).port}${STREAM_PATH}`,
    finished,
    [Symbol.asyncDispose]() {
      server.close().closeAllConnections();
      return finished;
    },
  };
}

function refuse(response: ServerResponse, status: number, message: string): void {
  response.writeHead(status, { "content-type": "text/plain" }).end(message);
}
