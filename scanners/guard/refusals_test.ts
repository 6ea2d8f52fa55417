import assert from "node:assert/strict";
import { createScratch } from "../system/scratch.ts";
import { refusedHosts, refusedPaths } from "./refusals.ts";

Deno.test("a refused host is found however much Deno has logged before", async () => {
  using scratch = createScratch();
  const log = `${scratch.path}/attempts.log`;
  Deno.writeTextFileSync(log, "\0".repeat(5e6) + '{"permission":"net","value":"a.invalid:443"}\n');
  assert.deepEqual((await refusedHosts(log, [])).map(({ what }) => what), ["a.invalid"]);
});

Deno.test("an error that is only a hidden path gives the flag that shows it", () => {
  using scratch = createScratch();
  const reach = { readable: [], writable: [], installed: [], own: [], protectedPaths: [] };
  const flagsFor = (text: string) => refusedPaths(text, "/", reach).map(({ flag }) => flag);
  assert.deepEqual(flagsFor(`Error executing tool status: ${scratch.path}`), [[
    "--mount",
    scratch.path,
  ]]);
  assert.deepEqual(flagsFor(`Access denied: ${scratch.path} not in /srv`), []);
});
