import { gunzipSync, gzipSync } from "fflate";
import type { Context } from "hono";
import { sha256Hex } from "../../core/digest.ts";
import { CONTENT_POLICY } from "../pages/layout.tsx";

/** A body with its type and tag, which can be sent many times. */
export interface Reply {
  body: Uint8Array<ArrayBuffer>;
  type: string;
  etag: string;
  isGzipped?: boolean;
}

const JSON_TYPE = "application/json";
const WORTH_PACKING = 512;
const TAKES_GZIP = /\bgzip\b(?!\s*;\s*q=0(?:\.0*)?(?![\d.]))/i;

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

/** For a reply that is kept: a fifth of the memory, and most clients take it as it is. */
export function packed(reply: Reply): Reply {
  if (reply.body.length < WORTH_PACKING) return reply;
  // Not node:zlib, whose native state for each call stays until the next full collection.
  return { ...reply, body: gzipSync(reply.body, { mtime: 0 }) as Reply["body"], isGzipped: true };
}

export function send(
  context: Context,
  { body, type, etag, isGzipped }: Reply,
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
  if (isGzipped) {
    headers.vary = "accept-encoding";
    if (TAKES_GZIP.test(context.req.header("accept-encoding") ?? "")) {
      headers["content-encoding"] = "gzip";
    } else body = gunzipSync(body) as Reply["body"];
  }
  if (status !== 200 || context.req.method === "POST") {
    return new Response(body, { status, headers });
  }
  headers.etag = isGzipped ? `W/${etag}` : etag;
  const held = context.req.header("if-none-match");
  const isHeld = held === "*" || held?.includes(etag);
  return new Response(isHeld ? null : body, { status: isHeld ? 304 : 200, headers });
}
