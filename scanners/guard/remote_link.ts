// A remote server as the relay sees it. This does for a stdio host what an HTTP client must do:
// sessions, headers, cancelling, legacy SSE and the user's login.
import type { JSONRPCMessage, JSONRPCRequest, RequestId } from "@modelcontextprotocol/client";
import { CouldNotCheck } from "../../core/errors.ts";
import { isObject } from "../../core/json.ts";
import type { RemoteSource } from "../../core/targets/target.ts";
import { parseExactJson } from "../../core/text/exact_numbers.ts";
import { BadReply, isReply } from "../../mcp/client/messages.ts";
import { paramHeaders } from "../../mcp/client/param_headers.ts";
import { type Access, httpStatusOf, RemoteTransport } from "../../mcp/client/remote_transport.ts";
import { accessTo } from "../login/access.ts";
import { settlesWithin } from "../system/signals.ts";
import { MESSAGE_BYTES, type ServerLink } from "./session.ts";

const GRACE_MS = 2000;
const REOPENING_MS = 20_000;
const INTERNAL_ERROR = -32603;
const VERSION_KEY = "io.modelcontextprotocol/protocolVersion";

/** A request that has no answer yet. */
interface Pending {
  request: JSONRPCRequest;
  abort: AbortController;
  answered: PromiseWithResolvers<void>;
  /** Ours, so that the host must not see its answer. */
  isOwn: boolean;
}

export class RemoteLink implements ServerLink {
  readonly lines: ReadableStream<string>;
  readonly ended: Promise<{ code: number; cause: string }>;
  readonly #ending = Promise.withResolvers<{ code: number; cause: string }>();
  readonly #pending = new Map<RequestId, Pending>();
  readonly #schemas = new Map<unknown, unknown>();
  readonly #access: Access;
  #output?: ReadableStreamDefaultController<string>;
  #transport!: RemoteTransport;
  /** What must reach the server before the next request does. */
  #before: Promise<unknown>;
  #handshake?: JSONRPCRequest;

  constructor(private readonly remote: RemoteSource) {
    this.#access = accessTo(remote);
    this.ended = this.#ending.promise;
    this.lines = new ReadableStream({ start: (output) => void (this.#output = output) }, {
      highWaterMark: MESSAGE_BYTES,
      size: (line) => line.length,
    });
    this.#before = this.#open(remote.transport ?? "http");
  }

  ready(): Promise<void> {
    return Promise.resolve();
  }

  send(line: string): void {
    const message = parseExactJson(line) as JSONRPCMessage;
    if (isReply(message)) return void this.#transport.send(message).catch(() => {});
    if ("id" in message) {
      const pending = this.#expect(message, false);
      const sent = this.#before.then(() => this.#request(pending))
        .catch((error) => this.#fail(message.id, this.#causeOf(error)));
      if (message.method === "initialize") this.#before = sent;
      return;
    }
    const cancelled = message.method === "notifications/cancelled"
      ? this.#pending.get(message.params?.requestId as RequestId)
      : undefined;
    if (cancelled) this.#settle(cancelled);
    // From 2026-07-28 on, closing a request's stream is how it is cancelled.
    if (cancelled && isModern(cancelled.request)) return cancelled.abort.abort();
    this.#before = this.#before.then(() => this.#transport.send(message)).catch(() => {});
  }

  async stop(patient: boolean): Promise<void> {
    const waiting = [...this.#pending.values()].map(({ answered }) => answered.promise);
    await settlesWithin(Promise.all([this.#before, ...waiting]), patient ? GRACE_MS : 0);
    await this.#transport.close();
  }

  async #open(kind: "http" | "sse"): Promise<void> {
    const earlier = this.#transport;
    const transport = this.#transport = new RemoteTransport(this.remote, kind, {
      access: this.#access,
      observe: (what, text) => what !== "sent" && this.#receive(text),
    });
    earlier?.close();
    transport.onmessage = (message) => {
      if (!("error" in message && message.error.data instanceof BadReply)) return;
      this.#fail(message.id!, this.#causeOf(message.error.data));
    };
    transport.onclose = () => {
      if (transport === this.#transport) this.#end(this.#access.refusal);
    };
    await transport.start().catch((error) => this.#end(error));
  }

  #expect(request: JSONRPCRequest, isOwn: boolean): Pending {
    const answered = Promise.withResolvers<void>();
    const pending = { request, abort: new AbortController(), answered, isOwn };
    this.#pending.set(request.id, pending);
    return pending;
  }

  async #request({ request, abort }: Pending): Promise<void> {
    const { method, params } = request;
    const headers = method === "tools/call" && isModern(request)
      ? paramHeaders(this.#schemas.get(params?.name), params?.arguments)
      : undefined;
    const post = (): Promise<void> =>
      this.#transport.send(request, { headers, requestSignal: abort.signal });
    const used = this.#transport;
    try {
      await post();
    } catch (error) {
      const status = used.hasPerRequestStream && httpStatusOf(error) || 0;
      if (method === "initialize" && [400, 404, 405].includes(status)) await this.#open("sse");
      else if (status === 404 && this.#handshake) {
        // The server has forgotten the session, and so has not acted on the request.
        if (used === this.#transport) this.#before = this.#reopen(this.#handshake).catch(() => {});
        await this.#before;
      } else throw error;
      await post();
    }
  }

  async #reopen(handshake: JSONRPCRequest): Promise<void> {
    await this.#open("http");
    const { request, answered } = this.#expect({ ...handshake, id: crypto.randomUUID() }, true);
    await this.#transport.send(request);
    await settlesWithin(answered.promise, REOPENING_MS);
    await this.#transport.send({ jsonrpc: "2.0", method: "notifications/initialized" });
  }

  #receive(text: string): void {
    const { id, method, result } = membersOf(text);
    const pending = method === undefined ? this.#pending.get(id as RequestId) : undefined;
    if (pending) this.#settle(pending);
    if (pending?.request.method === "initialize" && isObject(result)) {
      this.#handshake = pending.request;
      this.#transport.setProtocolVersion(String(result.protocolVersion));
    } else if (pending?.request.method === "tools/list" && isObject(result)) {
      for (const tool of [result.tools].flat().filter(isObject)) {
        this.#schemas.set(tool.name, tool.inputSchema);
      }
    }
    if (pending?.isOwn) return;
    // A body may be indented, and a line break would end the message for the host.
    this.#output?.enqueue(text.replace(/[\r\n]+/g, " "));
    if ((this.#output?.desiredSize ?? 0) < 0) this.#end(new BadReply("it outruns the host"));
  }

  #settle({ request, answered }: Pending): void {
    this.#pending.delete(request.id);
    answered.resolve();
  }

  #fail(id: RequestId, message: string): void {
    if (!this.#pending.has(id)) return;
    this.#receive(JSON.stringify({ jsonrpc: "2.0", id, error: { code: INTERNAL_ERROR, message } }));
  }

  #end(error?: unknown): void {
    const cause = error ? this.#causeOf(error) : "The server closed the connection";
    this.#ending.resolve({ code: 3, cause });
    this.#output?.close();
    this.#output = undefined;
  }

  /** It may reach the model, so it has none of the server's words, and no URL with a key. */
  #causeOf(error: unknown): string {
    const status = httpStatusOf(error);
    const refusal = status === 401 || status === 403 ? this.#access.refusal : error;
    if (refusal instanceof CouldNotCheck) return `The server gives no access. ${refusal.hint}`;
    if (error instanceof BadReply) return `The server's answer was lost: ${error.message}`;
    return status ? `The server answered HTTP ${status}` : "The server cannot be reached";
  }
}

function isModern({ params }: JSONRPCRequest): boolean {
  return isObject(params?._meta) && VERSION_KEY in params._meta;
}

/** What is no message is passed on all the same, for the relay to report. */
function membersOf(text: string): Record<string, unknown> {
  try {
    return { ...JSON.parse(text) };
  } catch {
    return {};
  }
}
