// Requests that the SDK would refuse to make, because they break the rules on purpose.
import { createParser } from "eventsource-parser";
import { messageOf } from "../../../core/errors.ts";
import { isObject, type JsonObject } from "../../../core/json.ts";
import { LIMITS } from "../../../core/limits.ts";
import { addressOf } from "../../client/remote_transport.ts";
import { jsonIn } from "../json_path.ts";
import { Breach, type Subject } from "./check.ts";

export const META = "io.modelcontextprotocol/";
export const REQUEST_ID = "mcp-trust-1";

/** Null leaves a header out. */
export type HeaderChanges = Record<string, string | null>;

export interface RawReply {
  status: number;
  /** The body, or the first message of a stream that `isWanted`. */
  message?: JsonObject;
}

/** A POST of a message, or a bare GET or DELETE, with the user's headers and login. */
export function send(
  { spec, session, timeoutMs }: Subject,
  changes: HeaderChanges,
  request: JsonObject | "GET" | "DELETE",
): Promise<Response> {
  const { url, headers } = addressOf({
    kind: "remote",
    url: spec.url!,
    headers: spec.headers ?? {},
  });
  headers.set("accept", "application/json, text/event-stream");
  headers.set("content-type", "application/json");
  for (const [name, value] of Object.entries(changes)) {
    if (value === null) headers.delete(name);
    else headers.set(name, value);
  }
  return (session.access ?? globalThis).fetch(url, {
    ...typeof request === "string"
      ? { method: request }
      : { method: "POST", body: JSON.stringify(request) },
    headers,
    redirect: "manual",
    signal: AbortSignal.timeout(timeoutMs),
  }).catch(failed);
}

/** A header's value in the form that carries any text. */
export function encoded(value: string): string {
  return `=?base64?${new TextEncoder().encode(value).toBase64()}?=`;
}

export function headerValue(value: string): string {
  return /^(?!=\?)[!-~]+$/.test(value) ? value : encoded(value);
}

/** Sends a request that is right in all but `headers` and `params._meta`. */
export async function post(
  subject: Subject,
  method: string,
  params: JsonObject = {},
  headers: HeaderChanges = {},
  isWanted: (message: JsonObject) => boolean = (message) => !("method" in message),
): Promise<RawReply> {
  const revision = subject.session.connection!.client.getNegotiatedProtocolVersion()!;
  const _meta = {
    [`${META}protocolVersion`]: revision,
    [`${META}clientCapabilities`]: {},
    ...params._meta as JsonObject | undefined,
  };
  const name = params.name ?? params.uri;
  const response = await send(subject, {
    "mcp-protocol-version": revision,
    "mcp-method": method,
    ...name !== undefined && { "mcp-name": headerValue(String(name)) },
    ...headers,
  }, { jsonrpc: "2.0", id: REQUEST_ID, method, params: { ...params, _meta } });
  const redact = (text: string): string => subject.session.access?.redact(text) ?? text;
  const message = await firstMessage(response, redact, isWanted).catch(failed);
  return { status: response.status, message };
}

export function errorCodeOf({ message }: RawReply): unknown {
  return isObject(message?.error) ? message.error.code : undefined;
}

/** @param what The request, as in "With no Mcp-Method". */
export function requireRefusal(what: string, reply: RawReply, status: number, code: number): void {
  const found = errorCodeOf(reply);
  if (reply.status === status && found === code) return;
  const said = `HTTP ${reply.status}${typeof found === "number" ? ` and error ${found}` : ""}`;
  const title = `${what} it answered ${said}, not ${status} and ${code}`;
  throw new Breach({ title, actual: reply.message });
}

async function firstMessage(
  response: Response,
  redact: (text: string) => string,
  isWanted: (message: JsonObject) => boolean,
): Promise<JsonObject | undefined> {
  const isStream = /^text\/event-stream/i.test(response.headers.get("content-type") ?? "");
  const events: string[] = [];
  const parser = createParser({ onEvent: ({ data }) => events.push(data) });
  const messagesIn = (texts: string[]): JsonObject[] =>
    texts.map(redact).map(jsonIn).filter(isObject);
  let text = "";
  for await (const chunk of response.body?.pipeThrough(new TextDecoderStream()) ?? []) {
    if ((text += chunk).length > LIMITS.outputBytes) throw new Error("The reply is too long");
    if (isStream) parser.feed(chunk);
    const found = messagesIn(events.splice(0)).find(isWanted);
    if (found) return found;
  }
  if (isStream) parser.feed("\n\n");
  return isStream ? messagesIn(events).find(isWanted) : messagesIn([text])[0];
}

function failed(error: unknown): never {
  throw new Breach({ title: "The request failed", label: messageOf(error).split(" for url")[0] });
}
