import { specTypeSchemas } from "@modelcontextprotocol/client";
import { isObject, type JsonObject } from "../../../core/json.ts";
import { type ListName, LISTS } from "../../client/lists.ts";
import type { Reply } from "../expectations/expectations.ts";
import { showRoute } from "../json_path.ts";
import type { Failure } from "../results.ts";
import type { Session } from "../running/session.ts";
import type { ServerSpec } from "../suites/suite_schema.ts";
import type { WireAudit } from "./wire_audit.ts";

/** The server under test. Asking throws a `Breach` if no reply comes. */
export interface Subject {
  session: Session;
  spec: ServerSpec;
  wire: WireAudit;
  timeoutMs: number;
  ask(method: string, params?: JsonObject): Promise<Reply>;
  /** Every page of a list, asked for only once. */
  list(method: string): Promise<Reply>;
}

/** One value, or one for each era. */
type ByEra<T> = T | { legacy: T; modern: T };

export interface Check {
  name: string;
  method: string;
  /** Breaking a `must` fails the run; breaking a `should` is a warning. */
  level: ByEra<"must" | "should">;
  /** What the specification asks. */
  rule: string;
  /** Where it asks that: a section of the era's newest revision, or a whole address. */
  clause: ByEra<string>;
  /** Skipped unless the server declares this. */
  needs?: "tools" | "prompts" | "resources" | "logging" | "completions";
  era?: "legacy" | "modern";
  transport?: "HTTP" | "stdio";
  /** Throws a `Breach`, or returns the reason why there was nothing to check. */
  run(subject: Subject): Promise<string | void> | string | void;
}

export const SPECIFICATION = "https://modelcontextprotocol.io/specification";
/** MCP takes these rules over from JSON-RPC. */
export const JSON_RPC = "https://www.jsonrpc.org/specification";

/** What the checks of the HTTP rules of 2026-07-28 share. */
export const MODERN_HTTP = { level: "must", era: "modern", transport: "HTTP" } as const;

export class Breach extends Error {
  constructor(readonly failure: Failure) {
    super(failure.title);
  }
}

/** No server has a tool, a prompt or a cursor of this name. */
export const NO_SUCH_THING = "mcp_trust_no_such_thing";

export function resultOf({ result, error }: Reply): JsonObject {
  if (result) return result;
  throw new Breach({ title: `It answered with error ${error.code}`, actual: error });
}

/** The reply must be a JSON-RPC error with one of these codes. */
export function refusal({ result, error }: Reply, ...codes: number[]): void {
  if (!error) throw new Breach({ title: "It answered with a result", actual: result });
  if (codes.includes(error.code)) return;
  const title = `It answered with error ${error.code}, not ${codes.join(" or ")}`;
  throw new Breach({ title, actual: error });
}

/** The value must fit the specification's own schema for its type. */
export function shaped(type: keyof typeof specTypeSchemas, value: JsonObject): void {
  const [issue] = specTypeSchemas[type]["~standard"].validate(value).issues ?? [];
  if (!issue) return;
  const route = (issue.path ?? []) as (string | number)[];
  const around = route.slice(0, -1).reduce((at, key) => at?.[key] as JsonObject, value);
  const label = `${showRoute(route)}: ${issue.message}`;
  throw new Breach({ title: `It is not a valid ${type}`, label, actual: around });
}

/** The items of a list. Where listing fails, which has its own check, there are none. */
export async function itemsOf(subject: Subject, list: ListName): Promise<JsonObject[]> {
  const reply = await subject.list(LISTS[list]).catch(() => undefined);
  return (reply?.result?.[list] as unknown[] ?? []).filter(isObject);
}
