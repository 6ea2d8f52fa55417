import { isSpecType } from "@modelcontextprotocol/client";
import { isObject, type JsonObject } from "../../../core/json.ts";
import { rounded } from "../../../core/text/exact_numbers.ts";
import type { WireObserver } from "../../client/messages.ts";
import { jsonIn } from "../json_path.ts";
import type { Failure } from "../results.ts";

const MAY_ASK = /^(?:tools\/call|prompts\/get|resources\/read)$/;
const CACHEABLE = /\/list$|^resources\/read$|^server\/discover$/;

/** Watches the traffic for what the client repairs before any check could see it. */
export class WireAudit {
  /** The first of each kind of fault. */
  junk?: string;
  malformed?: Failure;
  bareResult?: Failure;
  oddResult?: Failure;
  ownRequest?: JsonObject;
  /** Replies to no request. */
  strays = 0;
  lastStray?: JsonObject;
  /** Whether `tools/list` came in pages. */
  sawCursor = false;
  readonly #awaited = new Map<unknown, string>();
  readonly #sent = new Set<string>();
  readonly #answered = new Set<string>();

  readonly observe: WireObserver = (kind, text) => {
    const parsed = kind === "junk" ? undefined : rounded(jsonIn(text));
    if (parsed === undefined) return void (this.junk ??= text);
    for (const message of [parsed].flat().filter(isObject)) {
      if (kind === "received") this.#receive(message);
      else if (typeof message.method === "string" && "id" in message) {
        this.#awaited.set(message.id, message.method);
        this.#sent.add(message.method);
      }
    }
  };

  wasSent(method: string): boolean {
    return this.#sent.has(method);
  }

  wasAnswered(method: string): boolean {
    return this.#answered.has(method);
  }

  #receive(message: JsonObject): void {
    const { id, result } = message;
    const isReply = "result" in message || "error" in message;
    const method = isReply ? this.#awaited.get(id) : undefined;
    if (method) {
      this.#awaited.delete(id);
      this.#answered.add(method);
    } else if (isReply) {
      this.strays++;
      this.lastStray = message;
      if (id === null || id === undefined) return;
      this.malformed ??= { title: "A reply has an id that no request awaits", actual: message };
    }
    if (!isSpecType.JSONRPCMessage(message as unknown)) {
      this.malformed ??= { title: "A message is not valid JSON-RPC", actual: message };
    }
    if (!isReply && "method" in message && "id" in message) this.ownRequest ??= message;
    if (!method || !isObject(result)) return;
    const oddity = oddityOf(method, result);
    if (oddity) this.oddResult ??= { title: `The result of ${method} ${oddity}`, actual: result };
    if (result.resultType === "input_required") return;
    if (method === "tools/list" && (result.nextCursor ?? null) !== null) this.sawCursor = true;
    const { ttlMs, cacheScope } = result;
    const isCacheable = CACHEABLE.test(method);
    const absent = Object.entries({
      resultType: "resultType" in result,
      ttlMs: !isCacheable || (typeof ttlMs === "number" && ttlMs >= 0),
      cacheScope: !isCacheable || cacheScope === "public" || cacheScope === "private",
    }).flatMap(([member, isSound]) => isSound ? [] : member);
    if (absent.length === 0) return;
    this.bareResult ??= { title: `The result of ${method} has no valid ${absent.join(" or ")}` };
  }
}

function oddityOf(method: string, result: JsonObject): string | undefined {
  const { resultType = "complete", inputRequests, requestState } = result;
  if (resultType === "complete") return undefined;
  if (resultType !== "input_required") return "has an unknown resultType";
  if (!MAY_ASK.test(method)) return "asks for input";
  const isWhole = isObject(inputRequests) || typeof requestState === "string";
  return isWhole ? undefined : "has neither inputRequests nor requestState";
}
