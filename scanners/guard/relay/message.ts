import { isObject, type JsonObject, nestsTooDeeply } from "../../../core/json.ts";
import { parseExactJson } from "../../../core/text/exact_numbers.ts";

/** A request's id. `source` is its spelling, since a 64-bit number does not survive parsing. */
export interface Id {
  source: string;
  /** The same for two spellings of one id. */
  key: string;
}

/** One line of JSON-RPC whose envelope has a single reading. */
export interface Message {
  text: string;
  body: JsonObject;
  /** Absent in a notification, and in an error about a line that could not be read. */
  id?: Id;
  /** Absent in a response. */
  method?: string;
}

/** A line that must not be passed on. */
export interface Unreadable {
  fault: string;
  /** What it seems to hold, so that nobody is left waiting. Empty if it is no JSON-RPC at all. */
  parts: Pick<Message, "id" | "method">[];
}

const ENVELOPE = ["jsonrpc", "id", "method", "params", "result", "error"];

/** Reads a line, and refuses one that another JSON-RPC library could read differently. */
export function readMessage(text: string): Message | Unreadable {
  let body: unknown;
  try {
    body = JSON.parse(text);
  } catch {
    return { fault: "it is not JSON", parts: [] };
  }
  if (Array.isArray(body)) {
    const parts = (parseExactJson(text) as unknown[]).filter(isObject).map(({ id, method }) => ({
      id: idOf(JSON.stringify(id)),
      method: typeof method === "string" ? method : undefined,
    }));
    return { fault: "it is a batch", parts };
  }
  if (!isObject(body)) return { fault: "it is not an object", parts: [] };
  const { repeats, idSource } = scanKeys(text, 1);
  const method = typeof body.method === "string" ? body.method : undefined;
  const message = { text, body, id: idOf(idSource), method };
  const kinds = ["method", "result", "error"].filter((key) => key in body);
  const isIdValid = message.id || (method ? !("id" in body) : "error" in body);
  const fault = repeats || misspells(body, ENVELOPE)
    ? "a key is repeated or misspelt"
    // Readers that end a line there would find further messages inside this one.
    : text.trim().includes("\r")
    ? "it holds a carriage return"
    : kinds.length !== 1 || ("method" in body && !method)
    ? "it is not exactly one of a request, a result and an error"
    : !isIdValid
    ? "its id is neither a string nor a number"
    : undefined;
  return fault ? { fault, parts: message.id ? [message] : [] } : message;
}

/**
 * Whether the part of a message that is about to be judged has a single reading.
 *
 * @param keys The members of `part` that the judgement reads.
 * @param depth How far down the message keys must be unique.
 */
export function isUnambiguous(
  { text, body }: Message,
  part: "params" | "result",
  keys: readonly string[],
  depth: number = Infinity,
): boolean {
  const value = body[part] ?? {};
  return isObject(value) && !misspells(value, keys) && !scanKeys(text, depth).repeats &&
    (depth < Infinity || !nestsTooDeeply(value));
}

export function idOf(source: string | undefined): Id | undefined {
  if (!source || !/^["\d-]/.test(source)) return undefined;
  const value: unknown = JSON.parse(source);
  const isExact = typeof value === "string" || Number.isSafeInteger(value);
  return { source, key: isExact ? JSON.stringify(value) : source };
}

export function responseText(id: Id | undefined, kind: "result" | "error", value: unknown): string {
  return `{"jsonrpc":"2.0","id":${id?.source ?? "null"},"${kind}":${JSON.stringify(value)}}`;
}

/** Go's decoder, among others, takes `Result` or `reſult` for `result`. */
function misspells(object: JsonObject, names: readonly string[]): boolean {
  const fold = (key: string): string => key.toLowerCase().toUpperCase().replace(/[-_]/g, "");
  return Object.keys(object)
    .some((key) => !names.includes(key) && names.some((name) => fold(name) === fold(key)));
}

/** Walks valid JSON once, for what `JSON.parse` hides: repeated keys and the id's spelling. */
function scanKeys(text: string, depth: number): { repeats: boolean; idSource?: string } {
  const open: (Set<string> | undefined)[] = [];
  const token = /["{}[\]]/g;
  const colon = /\s*:\s*(-?[\d.eE+-]*)/y;
  let repeats = false;
  let idSource: string | undefined;
  for (let found; (found = token.exec(text));) {
    const [mark] = found;
    if (mark === "}" || mark === "]") open.pop();
    else if (mark !== '"') open.push(mark === "{" && open.length < depth ? new Set() : undefined);
    else {
      const end = colon.lastIndex = token.lastIndex = endOfString(text, found.index);
      const keys = open.at(-1);
      const number = keys && colon.exec(text)?.[1];
      if (!keys || number === undefined) continue;
      const key: string = JSON.parse(text.slice(found.index, end));
      repeats ||= keys.has(key);
      keys.add(key);
      if (key !== "id" || open.length > 1) continue;
      const at = colon.lastIndex;
      idSource = text[at] === '"' ? text.slice(at, endOfString(text, at)) : number;
    }
  }
  return { repeats, idSource };
}

function endOfString(text: string, start: number): number {
  for (let quote = text.indexOf('"', start + 1);; quote = text.indexOf('"', quote + 1)) {
    let escapes = 0;
    while (text[quote - 1 - escapes] === "\\") escapes++;
    if (escapes % 2 === 0) return quote + 1;
  }
}
