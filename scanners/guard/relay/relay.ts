/**
 * Passes JSON-RPC between a host and a server, and holds what the server shows to a `Judge`.
 *
 * It knows no transport: give it each line, and it hands lines to `toHost` and `toServer`. What it
 * need not judge passes as it came. message.ts refuses lines with two readings, tool_watch.ts
 * decides on calls, and roots.ts cuts the host's roots to the grants.
 *
 * @module
 */
import { canonicalJson, isObject, type JsonObject } from "../../../core/json.ts";
import { LIMITS } from "../../../core/limits.ts";
import { parseExactJson } from "../../../core/text/exact_numbers.ts";
import { type Judge, LISTS, type Objection } from "./judge.ts";
import {
  type Id,
  idOf,
  isUnambiguous,
  type Message,
  readMessage,
  responseText,
} from "./message.ts";
import { clientMetaOf, OwnRequests } from "./own_requests.ts";
import { cutRoots } from "./roots.ts";
import { ToolWatch } from "./tool_watch.ts";

export interface RelayOptions {
  judge: Judge;
  /** The real paths that the server was granted. */
  granted: readonly string[];
  /** Each is given one message, without a line ending. */
  toHost(line: string): void;
  toServer(line: string): void;
  /** Told of each line that is dropped. `stray` is a server's line that is no message at all. */
  onDropped(cause: string, stray?: string): void;
  /** Told of each root that the server does not get whole. */
  onRootCut?(path: string): void;
  /** Told of each error that the server answers with, before the host is. */
  onFailure?(line: string): void;
}

/** A request of the host's that has no answer yet. */
interface Pending {
  id: Id;
  method: string;
  /** The name or URI that it asks for. */
  subject: string;
  meta?: JsonObject;
  /** Whether the server has it, and may answer. */
  isSent: boolean;
  /** Whether it asks for a prompt with the very arguments that were pinned. */
  isAsPinned?: boolean;
}

const CODES = { request: -32600, params: -32602, internal: -32603 };
const JUDGED_PARAMS = ["name", "uri", "inputResponses", "requestId"];
const JUDGED_RESULTS = [...Object.values(LISTS), "instructions", "messages", "contents"];
const PAGE = /^\s*ui:/i;

export class Relay {
  readonly #pending = new Map<string, Pending>();
  readonly #busy = new Set<Promise<void>>();
  readonly #requests: OwnRequests;
  readonly #tools: ToolWatch;
  readonly #hiddenPrompts = new Map<string, string>();
  readonly #listedPages = new Map<string, JsonObject>();
  #ending: string | undefined;

  constructor(private readonly options: RelayOptions) {
    this.#requests = new OwnRequests(options.toServer);
    this.#tools = new ToolWatch(options.judge, this.#requests);
  }

  fromHost(line: string): void {
    if (line.trim() === "") return;
    const message = readMessage(line);
    if ("fault" in message) {
      const cause = `The host's message was not passed on: ${message.fault}`;
      this.options.onDropped(cause);
      for (const { id, method } of message.parts) {
        if (id && method) this.#fail(id, CODES.request, cause);
        else if (id) this.options.toServer(errorText(id, CODES.request, cause));
      }
    } else if (message.method && message.id) this.#onRequest(message, message.id, message.method);
    else if (message.method === "notifications/cancelled") this.#onCancel(message);
    else if (message.method === "tools/call") this.options.onDropped("A tool call had no id");
    else this.options.toServer(this.#withRootsCut(message));
  }

  fromServer(line: string): void {
    if (line.trim() === "") return;
    const message = readMessage(line);
    if ("fault" in message) {
      const cause = `The server's message was not passed on: ${message.fault}`;
      this.options.onDropped(cause, message.parts.length === 0 ? line : undefined);
      for (const { id, method } of message.parts) {
        if (id && method) this.options.toServer(errorText(id, CODES.request, cause));
        else if (id && !this.#requests.take(id.key) && this.#claim(id)) {
          this.#fail(id, CODES.internal, cause);
        }
      }
    } else if (message.method || !message.id) {
      if (message.method === "notifications/tools/list_changed") this.#tools.isCurrent = false;
      if (message.method === "notifications/cancelled") this.#endSubscription(message);
      this.options.toHost(line);
    } else if (!this.#requests.take(message.id.key, message)) {
      // Hosts match ids loosely, so "1" could pass for the answer to 1 without being judged.
      const request = this.#claim(message.id);
      if (request) this.#onResponse(message, request);
      else this.options.onDropped("The server answered a request that nobody is waiting for");
    }
  }

  /** Answers each request that is waiting, and each later one, with an error. */
  end(cause: string): void {
    this.#ending ??= cause;
    this.#requests.abandon();
    this.failPending(cause);
  }

  /** Answers each request that is waiting with an error, as when its answer was lost. */
  failPending(cause: string): void {
    for (const { id } of this.#pending.values()) this.#fail(id, CODES.internal, cause);
    this.#pending.clear();
  }

  /** Resolves when no message is being held back. */
  async flushed(): Promise<void> {
    while (this.#busy.size > 0) await Promise.all(this.#busy);
  }

  #onRequest(message: Message, id: Id, method: string): void {
    if (this.#ending) return this.#fail(id, CODES.internal, this.#ending);
    if (this.#pending.has(id.key)) return this.#fail(id, CODES.request, "That id is still in use");
    const isJudged = /^(?:tools\/call|prompts\/get|resources\/read)$/.test(method);
    if (isJudged && !isUnambiguous(message, "params", JUDGED_PARAMS, 2)) {
      return this.#fail(id, CODES.params, "The request's parameters can be read in two ways");
    }
    const params = isJudged ? message.body.params as JsonObject ?? {} : {};
    const named = method === "resources/read" ? params.uri : params.name;
    const subject = typeof named === "string" ? named : "";
    const request: Pending = { id, method, subject, meta: clientMetaOf(message), isSent: false };
    this.#pending.set(id.key, request);
    const send = (): void => {
      request.isSent = true;
      this.options.toServer(this.#withRootsCut(message));
    };
    if (method === "tools/call") this.#checkCall(request, send);
    else if (method === "prompts/get") this.#checkPrompt(request, params.arguments, send);
    else send();
  }

  #checkCall(request: Pending, send: () => void): void {
    const { id, subject, meta } = request;
    const decide = (): void => {
      const objection = this.#tools.objectionTo(subject);
      if (objection === undefined) return send();
      this.#pending.delete(id.key);
      if (objection === null) return this.#fail(id, CODES.params, `Unknown tool: ${subject}`);
      const content = [{ type: "text", text: `mcp-trust: ${objection}` }];
      const result = { content, isError: true, resultType: meta && "complete" };
      this.options.toHost(responseText(id, "result", result));
    };
    const listing = this.#tools.beforeCall(meta);
    if (listing) this.#hold(request, listing, decide);
    else decide();
  }

  /** A body that depends on the user's arguments is judged by the one for the pinned arguments. */
  #checkPrompt(request: Pending, given: unknown, send: () => void): void {
    const { judge } = this.options;
    const { subject: name, meta } = request;
    const decide = (objection: Objection): void => {
      if (!objection) return send();
      this.#pending.delete(request.id.key);
      this.#fail(request.id, CODES.params, objection);
    };
    const pinned = judge.promptArguments(name);
    const hidden = this.#hiddenPrompts.get(name);
    if (hidden || !pinned) return decide(hidden ?? `Unknown prompt: ${name}`);
    request.isAsPinned = canonicalJson(given ?? {}) === canonicalJson(pinned);
    if (request.isAsPinned) return send();
    const sample = this.#requests.ask("prompts/get", { name, arguments: pinned }, meta);
    this.#hold(request, sample.then((result) => judge.promptBody(name, result)), decide);
  }

  #onCancel(message: Message): void {
    const key = cancelledKey(message);
    const wasHeld = this.#pending.get(key)?.isSent === false;
    this.#pending.delete(key);
    if (!wasHeld) this.options.toServer(message.text);
  }

  #endSubscription(message: Message): void {
    const key = cancelledKey(message);
    if (this.#pending.get(key)?.method === "subscriptions/listen") this.#pending.delete(key);
  }

  #onResponse(message: Message, request: Pending): void {
    const { toHost, onFailure } = this.options;
    const { method, subject, id } = request;
    const { result } = message.body;
    if (result === undefined || (isObject(result) && result.isError)) onFailure?.(message.text);
    if (method === "resources/list" && isObject(result)) this.#notePages(result.resources);
    const isList = Object.hasOwn(LISTS, method);
    const isOpening = method === "initialize" || method === "server/discover";
    const isPage = method === "resources/read" && (PAGE.test(subject) || holdsPage(result));
    if (result === undefined || !(isList || isOpening || isPage || request.isAsPinned)) {
      toHost(message.text);
    } else if (!isObject(result) || !isUnambiguous(message, "result", JUDGED_RESULTS)) {
      this.#fail(id, CODES.internal, "The server's answer can be read in two ways");
    } else if (isList) toHost(this.#filtered(message, result, request));
    else if (isOpening) toHost(this.#withApprovedInstructions(message, result));
    else this.#checkContent(message, result, request);
  }

  /** A host takes a page's permissions from this list when the page itself states none. */
  #notePages(resources: unknown): void {
    for (const one of [resources].flat().filter(isObject)) {
      const isPage = typeof one.uri === "string" && PAGE.test(one.uri);
      if (isPage && this.#listedPages.size < LIMITS.listItems) {
        this.#listedPages.set(one.uri as string, one);
      }
    }
  }

  #filtered(message: Message, result: JsonObject, { method, id }: Pending): string {
    const list = LISTS[method as keyof typeof LISTS];
    const items = result[list];
    if (!Array.isArray(items)) return errorText(id, CODES.internal, `The server sent no ${list}`);
    const keep = list === "tools" ? this.#tools.keepOf(items) : items.map((item) => {
      const objection = this.options.judge.listed(list, item);
      const name = list === "prompts" && isObject(item) ? String(item.name) : "";
      if (!objection) this.#hiddenPrompts.delete(name);
      else if (this.options.judge.promptArguments(name)) this.#hiddenPrompts.set(name, objection);
      return !objection;
    });
    if (list === "tools" && (result.nextCursor ?? null) === null) this.#tools.isCurrent = true;
    if (keep.every(Boolean)) return message.text;
    return rewritten(message, "result", (copy) => {
      copy[list] = (copy[list] as unknown[]).filter((_, index) => keep[index]);
    });
  }

  #withApprovedInstructions(message: Message, { instructions }: JsonObject): string {
    if (!instructions || !this.options.judge.instructions(instructions)) return message.text;
    return rewritten(message, "result", (copy) => delete copy.instructions);
  }

  #checkContent(message: Message, result: JsonObject, request: Pending): void {
    const { judge, toHost } = this.options;
    const { id, method, subject } = request;
    const isOnlyAsking = result.resultType === "input_required" &&
      !("messages" in result || "contents" in result || "description" in result);
    if (isOnlyAsking) return toHost(message.text);
    this.#pending.set(id.key, { ...request, isSent: false });
    this.#hold(
      this.#pending.get(id.key)!,
      method === "prompts/get"
        ? judge.promptBody(subject, result)
        : judge.page(subject, result, this.#listedPages.get(subject)),
      (objection) => {
        this.#pending.delete(id.key);
        toHost(objection ? errorText(id, CODES.internal, objection) : message.text);
      },
    );
  }

  /** Roots come as a result, or in the 2026 era inside the retry of a request. */
  #withRootsCut(message: Message): string {
    const part = message.method ? "params" : "result";
    const holdersIn = (value: unknown): { roots: unknown[] }[] => {
      const answers = isObject(value) && message.method ? value.inputResponses : { value };
      return Object.values(isObject(answers) ? answers : {})
        .filter((one): one is { roots: unknown[] } => isObject(one) && Array.isArray(one.roots));
    };
    if (holdersIn(message.body[part]).length === 0) return message.text;
    return rewritten(message, part, (copy) => {
      const { granted, onRootCut } = this.options;
      for (const one of holdersIn(copy)) one.roots = cutRoots(one.roots, granted, onRootCut);
    });
  }

  /** Goes on once `work` is done, unless the request was cancelled or failed meanwhile. */
  #hold<T>(request: Pending, work: Promise<T>, next: (value: T) => void): void {
    const isLive = (): boolean => this.#pending.get(request.id.key) === request;
    const held = work.then((value) => void (isLive() && next(value))).catch(() => {
      if (isLive()) this.#pending.delete(request.id.key);
      this.#fail(request.id, CODES.internal, "It could not be compared with the pin");
    }).finally(() => this.#busy.delete(held));
    this.#busy.add(held);
  }

  #claim({ key }: Id): Pending | undefined {
    const request = this.#pending.get(key);
    return request?.isSent && this.#pending.delete(key) ? request : undefined;
  }

  #fail(id: Id, code: number, cause: string): void {
    this.options.toHost(errorText(id, code, cause));
  }
}

export function errorText(id: Id, code: number, cause: string): string {
  return responseText(id, "error", { code, message: `mcp-trust: ${cause}` });
}

function rewritten({ text }: Message, part: string, change: (copy: JsonObject) => void): string {
  const body = parseExactJson(text) as Record<string, JsonObject>;
  change(body[part]!);
  return JSON.stringify(body);
}

function cancelledKey({ text }: Message): string {
  const { params } = parseExactJson(text) as JsonObject;
  return idOf(JSON.stringify(isObject(params) ? params.requestId : null))?.key ?? "";
}

function holdsPage(result: unknown): boolean {
  const contents = isObject(result) && Array.isArray(result.contents) ? result.contents : [];
  return contents.some((one) => isObject(one) && typeof one.uri === "string" && PAGE.test(one.uri));
}
