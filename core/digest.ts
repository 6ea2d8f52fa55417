import { sha256 } from "@noble/hashes/sha2.js";
import { Buffer } from "node:buffer";
import { canonicalJson } from "./json.ts";

/** Loading node:crypto takes as long as hashing this much in JavaScript. */
const NATIVE_FROM = 256 * 1024;

export function sha256Hex(data: string | Uint8Array): string {
  if (data.length < NATIVE_FROM) return sha256(Buffer.from(data)).toHex();
  return process.getBuiltinModule("node:crypto").createHash("sha256").update(data).digest("hex");
}

/** The same for long data, worked out on another thread. */
export async function longSha256Hex(data: BufferSource): Promise<string> {
  return new Uint8Array(await crypto.subtle.digest("SHA-256", data)).toHex();
}

/** `sha256:<hex>` of a JSON value, whatever its key order. */
export function digestOf(value: unknown): string {
  return `sha256:${sha256Hex(canonicalJson(value))}`;
}
