import {
  SdkHttpError,
  SSEClientTransport,
  SseError,
  StreamableHTTPClientTransport,
  type Transport,
  UnauthorizedError,
} from "@modelcontextprotocol/client";
import { Buffer } from "node:buffer";
import type { RemoteSource } from "../core/target.ts";

const GOODBYE_MS = 1_000;

/** An HTTP transport that closes itself once the server has sent more than `outputBytes`. */
export function remoteTransport(
  remote: RemoteSource,
  kind: "http" | "sse",
  outputBytes: number = Infinity,
): Transport {
  const url = new URL(remote.url);
  const headers = new Headers(remote.headers);
  if (url.username && !headers.has("authorization")) {
    const login = decodeURIComponent(`${url.username}:${url.password}`);
    headers.set("authorization", `Basic ${Buffer.from(login).toString("base64")}`);
  }
  url.username = url.password = "";

  let received = 0;
  const boundedFetch = async (input: string | URL, init?: RequestInit): Promise<Response> => {
    const response = await fetch(input, init);
    if (!response.body || outputBytes === Infinity) return response;
    const meter = new TransformStream<Uint8Array, Uint8Array>({
      transform(chunk, controller): void {
        received += chunk.length;
        if (received <= outputBytes) return controller.enqueue(chunk);
        controller.error(new Error(`it sent over ${outputBytes} bytes`));
        transport.close();
      },
    });
    return new Response(response.body.pipeThrough(meter), response);
  };
  const options = {
    requestInit: { headers },
    fetch: boundedFetch,
    // The user's headers are for this origin alone.
    redirectPolicy: "same-origin",
  } as const;
  const transport: Transport = kind === "sse"
    ? new SSEClientTransport(url, options)
    : new SessionEndingTransport(url, options);
  return transport;
}

/** Tells the server that the session is over, without waiting long for it to care. */
class SessionEndingTransport extends StreamableHTTPClientTransport {
  override async close(): Promise<void> {
    const giveUp = setTimeout(() => super.close(), GOODBYE_MS);
    await this.terminateSession().catch(() => {});
    clearTimeout(giveUp);
    await super.close();
  }
}

export function httpStatusOf(error: unknown): number | undefined {
  if (error instanceof UnauthorizedError) return 401;
  if (error instanceof SdkHttpError) return error.status;
  return error instanceof SseError ? error.code : undefined;
}
