import assert from "node:assert/strict";
import { serve } from "../../tests/support/cli.ts";
import { areUnchanged, stampsOf } from "./npm_packuments.ts";

Deno.test("areUnchanged() asks once for each command, and sees a new release in the next", async () => {
  let [body, requests] = ['{"versions":{"1.0.0":{}}}', 0];
  await using registry = serve(() => (requests++, new Response(body)));
  const { signal } = new AbortController();
  const stamps = (await stampsOf(new Map([[`${registry.url}/a`, true]]), new Date(), signal))!;

  const shared = new Map();
  const answers = [1, 2, 3].map(() => areUnchanged(stamps, signal, shared));
  assert.deepEqual([await Promise.all(answers), requests], [[true, true, true], 2]);

  body = '{"versions":{"1.0.0":{},"1.0.1":{}}}';
  assert.equal(await areUnchanged(stamps, signal, new Map()), false);
  assert.equal(await areUnchanged(stamps, signal), false);
});
