import type { JSONRPCMessage, Transport } from "@modelcontextprotocol/client";
import { isObject, nestsTooDeeply } from "../core/json.ts";
import { LIMITS } from "../core/limits.ts";
import type { ServerProcess } from "./server_process.ts";

/** JSON lines over a process that someone else started. Lines that are not messages are skipped. */
export class StdioTransport implements Transport {
  onclose?: () => void;
  onerror?: (error: Error) => void;
  onmessage?: (message: JSONRPCMessage) => void;
  /** Told of each line that is not a message. */
  onjunk?: (line: string) => void;
  /** The SDK takes a transport with `pid` and `stderr` for stdio, where silence means an old server. */
  readonly pid: number;
  readonly stderr = null;

  constructor(private readonly process: ServerProcess) {
    this.pid = process.pid;
  }

  start(): Promise<void> {
    this.#read().catch((error) => this.onerror?.(error)).finally(() => this.onclose?.());
    return Promise.resolve();
  }

  send(message: JSONRPCMessage): Promise<void> {
    this.process.write(`${JSON.stringify(message)}\n`);
    return Promise.resolve();
  }

  async close(): Promise<void> {
    await this.process.stop();
  }

  async #read(): Promise<void> {
    const decoder = new TextDecoder();
    let unfinished = "";
    for await (const chunk of this.process.stdout) {
      const lines = decoder.decode(chunk, { stream: true }).split("\n");
      lines[0] = unfinished + lines[0];
      unfinished = lines.pop()!;
      for (const line of lines) this.#receive(line);
    }
  }

  #receive(line: string): void {
    const message = parseMessage(line);
    if (message) this.onmessage?.(message);
    if (!message || !line.startsWith("{")) this.onjunk?.(line);
  }
}

function parseMessage(line: string): JSONRPCMessage | undefined {
  // Checked first so that a flood of junk costs no failed parses.
  if (!line.includes('"jsonrpc"')) return undefined;
  let message: unknown;
  try {
    // A banner printed without a line break runs into the first message.
    message = JSON.parse(line.slice(line.indexOf("{")));
  } catch {
    return undefined;
  }
  if (!isObject(message)) return undefined;
  const { id, method, params, result, error } = message;
  if (nestsTooDeeply(message)) {
    const tooDeep = { code: -32700, message: `the reply nests over ${LIMITS.nesting} levels` };
    return { jsonrpc: "2.0", id, error: tooDeep } as JSONRPCMessage;
  }
  // The SDK drops a message with a stray or null member, such as `"error": null` beside a result.
  const members = Object.entries({ jsonrpc: "2.0", id, method, params, result, error });
  return Object.fromEntries(
    members.filter(([, value]) => (value ?? null) !== null),
  ) as JSONRPCMessage;
}
