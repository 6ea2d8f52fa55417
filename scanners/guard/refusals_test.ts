import assert from "node:assert/strict";
import { createScratch } from "../system/scratch.ts";
import { refusedHosts } from "./refusals.ts";

Deno.test("a refused host is found however much Deno has logged before", async () => {
  using scratch = createScratch();
  const log = `${scratch.path}/attempts.log`;
  Deno.writeTextFileSync(log, "\0".repeat(5e6) + '{"permission":"net","value":"a.invalid:443"}\n');
  assert.deepEqual((await refusedHosts(log, [])).map(({ what }) => what), ["a.invalid"]);
});
