import type { Context } from "hono";
import { sha256Hex } from "../../core/digest.ts";
import { CONTENT_POLICY } from "../pages/layout.tsx";

/** A body with its type and tag, which can be sent many times. */
export interface Reply {
  body: Uint8Array<ArrayBuffer>;
  type: string;
  etag: string;
}

const JSON_TYPE = "application/json";

export function replyOf(text: string, type: string): Reply {
  const body = new TextEncoder().encode(text);
  return { body, type, etag: `"${sha256Hex(body).slice(0, 32)}"` };
}

export function json(value: unknown): Reply {
  return replyOf(JSON.stringify(value), JSON_TYPE);
}

export function html(page: string): Reply {
  return replyOf(page, "text/html; charset=utf-8");
}

export function send(
  context: Context,
  { body, type, etag }: Reply,
  status: number = 200,
  more?: Record<string, string>,
): Response {
  const headers: Record<string, string> = {
    "content-type": type,
    // A cache must ask each time, or it could go on showing a grade that was withdrawn.
    "cache-control": "no-cache",
    "x-content-type-options": "nosniff",
    ...more,
  };
  if (type !== JSON_TYPE) {
    headers["content-security-policy"] = `${CONTENT_POLICY}; frame-ancestors 'none'`;
  }
  if (status !== 200 || context.req.method === "POST") {
    return new Response(body, { status, headers });
  }
  headers.etag = etag;
  const held = context.req.header("if-none-match");
  const isHeld = held === "*" || held?.includes(etag);
  return new Response(isHeld ? null : body, { status: isHeld ? 304 : 200, headers });
}
