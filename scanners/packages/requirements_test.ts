import assert from "node:assert/strict";
import { requirePlain } from "./requirements.ts";

Deno.test("a requirement that is an address is refused without its password", () => {
  assert.throws(() => requirePlain(["git+https://me:hunter2@git.invalid/tool"]), {
    message: 'The dependency "git+https" does not come from a registry',
  });
});
