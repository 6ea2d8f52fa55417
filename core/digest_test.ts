import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { sha256Hex } from "./digest.ts";

Deno.test("sha256Hex() is the same for short and long input, as text or bytes", () => {
  for (const text of ["", "é😀\ud800", "é😀\ud800".repeat(100_000)]) {
    const expected = createHash("sha256").update(text).digest("hex");
    assert.equal(sha256Hex(text), expected);
    assert.equal(sha256Hex(new TextEncoder().encode(text)), expected);
  }
});
