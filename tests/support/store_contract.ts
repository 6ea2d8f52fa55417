import assert from "node:assert/strict";
import { openStore } from "../../registry/store/open.ts";
import { appOn, fillCatalog, scanOf, serverOf } from "./registry.ts";

/** What every database must do. `run` changes it as another program would. */
export async function storeContract(
  t: Deno.TestContext,
  location: string,
  run: (sql: string) => unknown,
) {
  await t.step("reading never starts a catalog", async () => {
    await assert.rejects(openStore(location, "read"), /no catalog/);
    await assert.rejects(openStore(location, "write"), /no catalog/);
  });

  const slugs = ["a-b", "a0", "ab"];
  await fillCatalog(location, slugs.toReversed().map((slug) => serverOf(slug)));
  await using store = await openStore(location, "write");
  const grades = async (slug: string, depth?: number) =>
    (await store.entry(slug, depth))!.scans.map((scan) => scan?.grade ?? null);

  await t.step("servers come in code point order, and scans newest first", async () => {
    const newest = scanOf("ab", { grade: "C", scanned_at: "2030-03-01T00:00:00.000001Z" });
    await store.addScans([newest, scanOf("ab", { grade: "A" }), scanOf("ab", { grade: "B" })]);
    assert.deepEqual(await store.slugs(), slugs);
    assert.deepEqual(
      (await store.nameLines()).sort(),
      slugs.map((one) => `${one} npm:${one}-package`),
    );
    assert.deepEqual(await grades("ab"), ["C", "B", "A"]);
    assert.deepEqual((await store.entry("ab", 1))!.scans, [newest]);
  });

  await t.step("history survives a new registration and a repeated id", async () => {
    const [newest] = (await store.entry("ab"))!.scans;
    await store.putServers([serverOf("ab", { name: "'; drop table scans; --" })]);
    assert.equal(await store.addScans([{ ...newest!, grade: "F" }]), 0);
    assert.deepEqual(await grades("ab"), ["C", "B", "A"]);
    assert.equal((await store.entry("ab"))!.server.name, "'; drop table scans; --");
  });

  await t.step("a batch with a bad scan stores nothing", async () => {
    const finding = { rule_id: "r", title: "t", severity: "low", category: "c" };
    const huge = scanOf("a0", { findings: [{ ...finding, detail: "x".repeat(2 ** 20) }] });
    await assert.rejects(store.addScans([scanOf("a0"), huge]), /over the limit of 1 MiB/);
    await assert.rejects(store.addScans([scanOf("a0"), scanOf("absent")]), /foreign key/);
    assert.deepEqual(await grades("a0"), []);
  });

  await t.step(
    "any damage to the newest row shows at once, and no older row stands in",
    async () => {
      const { json } = appOn(store);
      const shown =
        async () => [(await json("/servers/a0")).grade, (await json("/servers"))[1].grade];
      await store.addScans([scanOf("a0", { grade: "A", scanned_at: "2030-01-01T00:00:00Z" })]);
      for (
        const damage of [
          "risk_json = '{'",
          "findings_json = 'null'",
          "grade = 'Z'",
          "verdict = 'fine'",
          "scanned_at = ''",
          "scanned_at = '2030-02-30T00:00:00+00:00'",
          "scanned_at = '2031-01-01T00:00:00+00:00'",
          `evidence_json = '{${" ".repeat(2 ** 20)}}'`,
        ]
      ) {
        await store.addScans([scanOf("a0", { id: "newest", grade: "F" })]);
        assert.deepEqual(await shown(), ["F", "F"]);
        await run(`update scans set ${damage} where id = 'newest'`);
        assert.deepEqual(await shown(), ["unknown", "unknown"], damage.slice(0, 50));
        await run("delete from scans where id = 'newest'");
      }
    },
  );

  await t.step("a damaged server is skipped", async () => {
    await run("update servers set source_json = '[]' where slug = 'a-b'");
    assert.deepEqual((await store.servers()).map(({ slug }) => slug), ["a0", "ab"]);
  });

  await t.step("a format from a later release is refused", async () => {
    await run("insert into kysely_migration values ('9999_later', '2031')");
    await assert.rejects(openStore(location, "read"), /9999_later is too new/);
  });
}
