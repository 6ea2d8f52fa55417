import assert from "node:assert/strict";
import { join } from "node:path";
import { driftBetween } from "../core/catalog/drift.ts";
import { releaseNoteOf } from "../registry/catalog/wording.ts";
import { isDue } from "../registry/scanning/due.ts";
import { folderWith } from "./support/cli.ts";
import { cliAtNow, fillCatalog, NOW, packageScanOf, serverOf } from "./support/registry.ts";

const NOTES = serverOf("notes", { source: { kind: "npm", reference: "notes" } });
const release = (version: string, fields = {}) => packageScanOf("notes", "notes", version, fields);

Deno.test("drift names a new version and what it gained, though the result is the same", async () => {
  using folder = folderWith();
  await fillCatalog(join(folder.path, "mcp-trust.db"), [NOTES], [
    release("1.0.0"),
    release("2.0.0", { kinds: ["send"], facts: ["host new.example"] }),
  ]);
  const { stdout } = await cliAtNow(["drift"], folder.path);
  assert.match(stdout, /B to B, version-changed/);
  assert.match(stdout, /1\.0\.0 to 2\.0\.0\. Gained: Sends out, host new\.example\./);
  assert.match(stdout, /1 server compared, 1 changed/);
});

Deno.test("other bytes or dependencies under one version are not called no change", () => {
  const after = (change: object) => {
    const [before, now] = [release("1.0.0", { evidence: {} }), release("1.0.0", { evidence: {} })];
    before.details!.package!.tree_digest = "a";
    Object.assign(now.details!.package!, { tree_digest: "a" }, change);
    return driftBetween(before, now);
  };
  assert.equal(after({}).summary, "Nothing changed.");
  assert.equal(after({ tree_digest: "b" }).summary, "Only its dependencies changed.");
  assert.match(releaseNoteOf(after({ integrity: "b" }).release_delta!), /published again/);
});

Deno.test("--older-than scans only what lacks a recent scan of its source and kind", async () => {
  const due = (scan: ReturnType<typeof release> | null, asked = {}) =>
    isDue({ server: NOTES, scans: [scan] }, { days: 2, ...asked }, new Date(NOW));
  assert.equal(due(release("1.0.0")), false);
  assert.deepEqual([
    due(release("1.0.0"), { days: 1 }),
    due(release("1.0.0"), { probe: true }),
    due(release("1.0.0", { engine_name: "stub" })),
    due(release("1.0.0", { source_digest: "another" })),
    due(null),
  ], Array(5).fill(true));

  using folder = folderWith();
  await fillCatalog(join(folder.path, "mcp-trust.db"), [NOTES, serverOf("fresh")], [
    release("1.0.0", { engine_name: "stub" }),
  ]);
  const scan = async () =>
    (await cliAtNow("scan --all --engine=stub --older-than=2".split(" "), folder.path)).stdout;
  const first = await scan();
  assert.deepEqual([/fresh/.test(first), /notes/.test(first)], [true, false]);
  assert.equal(await scan(), "No scan is older than 2 days.\n");
});
