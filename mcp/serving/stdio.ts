import type { McpServerFactory } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import process from "node:process";
import type { Listener } from "./listener.ts";

/** Serves one client, of any revision, until it closes our standard input. */
export function listen(factory: McpServerFactory): Promise<Listener> {
  const handle = serveStdio(factory);
  const finished = new Promise<void>((resolve) => {
    // The transport pauses the stream when it gives up, as it does on an oversized message.
    for (const event of ["end", "close", "pause"]) process.stdin.once(event, () => resolve());
  });
  return Promise.resolve({ url: null, finished, [Symbol.asyncDispose]: () => handle.close() });
}
