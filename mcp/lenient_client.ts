import { Client, type RequestOptions, type Transport } from "@modelcontextprotocol/client";
import { z } from "zod";
import { isObject, type JsonObject } from "../core/json.ts";
import { textOf } from "../core/surface.ts";
import { LISTS } from "./lists.ts";

const anyResult = z.custom<JsonObject>(isObject);
const handshake = z.looseObject({
  protocolVersion: z.string(),
  capabilities: z.looseObject({}).catch({}),
  instructions: z.unknown().optional().transform((value) => textOf(value) || undefined),
});
const VERBATIM = "mcp-trust/verbatim";

/**
 * The SDK's client, without its checks on what a server lists: one malformed tool would make the
 * SDK reject the whole list, and that tool is the one a scanner most needs to see.
 */
export class LenientClient extends Client {
  /** Sends any request and returns the result as the server wrote it. */
  async call(method: string, params?: JsonObject, options?: RequestOptions): Promise<JsonObject> {
    const result = await super.request({ method, params }, anyResult, options);
    const verbatim = Object.getOwnPropertyDescriptor(result, VERBATIM)?.value;
    return verbatim instanceof Verbatim ? verbatim.result : result;
  }

  override request =
    ((request: { method: string }, ...rest: [never, never]) =>
      request.method === "initialize"
        ? super.request(request, handshake, rest[0])
        : super.request(request, ...rest)) as Client["request"];

  override async connect(transport: Transport, options?: RequestOptions): Promise<void> {
    await super.connect(transport, options);
    if (this.getProtocolEra() === "modern") shieldLists(transport);
  }
}

/** A class, so that no server can forge one in JSON. */
class Verbatim {
  constructor(readonly result: JsonObject) {}
}

/** From 2026-07-28 the SDK checks lists whatever schema it is given, so it is shown empty ones. */
function shieldLists(transport: Transport): void {
  const awaited = new Map<unknown, string>();
  const send = transport.send.bind(transport);
  const deliver = transport.onmessage;
  transport.send = (message, options) => {
    if ("method" in message && "id" in message) {
      const list = Object.entries(LISTS).find(([, method]) => method === message.method);
      if (list) awaited.set(message.id, list[0]);
    }
    return send(message, options);
  };
  transport.onmessage = (message, extra) => {
    if (!("result" in message) || !awaited.has(message.id)) return deliver?.(message, extra);
    const empty = { [awaited.get(message.id)!]: [], ttlMs: 0, cacheScope: "private" };
    awaited.delete(message.id);
    const result = { ...empty, resultType: "complete", [VERBATIM]: new Verbatim(message.result) };
    deliver?.({ ...message, result }, extra);
  };
}
