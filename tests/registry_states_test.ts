import assert from "node:assert/strict";
import { join } from "node:path";
import { folderWith } from "./support/cli.ts";
import {
  cliAtNow,
  fillCatalog,
  listening,
  runSql,
  scanOf,
  serverOf,
  spawnAtNow,
} from "./support/registry.ts";

const OLD = { grade: "A", scanned_at: "2029-01-01T00:00:00Z" };

/** Each state: its scans, then the label, freshness, verdict and exit code that it must show. */
const STATES: Record<string, [scans: object[], string, string, string | null, number]> = {
  "fresh": [[{ scanned_at: "2029-12-02T12:00:00Z" }], "B", "FRESH", "clear", 0],
  "stale": [[{ scanned_at: "2029-12-02T11:59:59.999999Z" }], "B (stale)", "STALE", "clear", 0],
  "blocked": [[{ verdict: "block" }], "B (block)", "FRESH", "block", 0],
  "demo": [[{ engine_name: "stub", verdict: null }], "B (demo)", "FRESH", null, 0],
  "future": [[OLD, { scanned_at: "2030-03-02T12:00:00.000001Z" }], "unknown", "UNKNOWN", null, 3],
  "undated": [[OLD, { id: "undated" }], "unknown", "UNKNOWN", null, 3],
  "damaged": [[OLD, { id: "damaged" }], "unknown", "UNKNOWN", null, 3],
  "damaged-past": [[{ ...OLD, id: "damaged-past" }, {}], "B", "FRESH", "clear", 0],
  "unscanned": [[], "unscanned", "NOT_APPLICABLE", null, 1],
  "masked": [[OLD, { verdict: "block" }], "under review", "FRESH", null, 0],
  "masked-unscanned": [[], "unscanned", "NOT_APPLICABLE", null, 1],
};

Deno.test("each state is the same in the CLI, the API, the pages, the badges and the static site", async (t) => {
  using folder = folderWith({ "masks.json": '\ufeff["Masked", "masked-unscanned",]\r\n' });
  const [cwd, env] = [folder.path, { MCP_TRUST_MASKED_GRADES: "masks.json" }];
  const states = Object.entries(STATES);
  await fillCatalog(
    join(cwd, "mcp-trust.db"),
    states.map(([slug]) => serverOf(slug)),
    states.flatMap(([slug, [scans]]) => scans.map((fields) => scanOf(slug, fields))),
  );
  runSql(
    join(cwd, "mcp-trust.db"),
    `update scans set risk_json = '{' where id like 'damaged%';
     update scans set scanned_at = '' where id = 'undated'`,
  );
  assert.equal((await cliAtNow(["build-site"], cwd, env)).code, 0);
  await using server = await listening(spawnAtNow(["serve", "--port=0"], cwd, env));
  const served = async (path: string) => await (await fetch(server.url + path)).text();
  const built = (path: string) => Deno.readTextFileSync(join(cwd, "site", path));

  for (const [slug, [, label, freshness, verdict, exit]] of states) {
    await t.step(slug, async () => {
      const check = await cliAtNow(["check", slug], cwd, env);
      assert.deepEqual([check.stdout.split("\n")[0], check.code], [`${slug}: ${label}`, exit]);
      assert.match(check.stdout, new RegExp(`Freshness +${freshness}`));

      const detail = await served(`/servers/${slug}`);
      const row = JSON.parse(await served("/servers")).find((row: { slug: string }) =>
        row.slug === slug
      );
      for (const one of [JSON.parse(detail), row]) {
        assert.deepEqual([one.grade, one.freshness, one.verdict], [
          label.split(" (")[0],
          freshness,
          verdict,
        ]);
      }
      const pages = [await served(`/ui/servers/${slug}`), built(`ui/servers/${slug}/index.html`)];
      for (const page of [...pages, await served("/"), built("index.html")]) {
        assert(
          page.includes(`data-slug="${slug}" data-claim="${label}" data-freshness="${freshness}"`),
        );
      }
      for (const read of [served, built]) {
        assert.equal(JSON.parse(await read(`/servers/${slug}/badge.json`)).message, label);
        assert((await read(`/servers/${slug}/badge.svg`)).includes(`>${label}</text>`));
      }
      for (const text of [check.stdout, ...pages]) {
        assert.equal(text.includes("DEMO DATA"), slug === "demo");
        assert.equal(/UNKNOWN: an older scan/.test(text), slug === "damaged-past");
      }
      for (const text of [detail, ...pages]) {
        assert.equal(text.includes(`About ${slug}.`), !slug.startsWith("masked"));
        if (label.length > 1 && !label.includes("(")) {
          assert.doesNotMatch(text, /Grade [A-F]|grade":"[A-F]"|block/);
        }
      }
    });
  }

  await t.step("history, drift, scan and filters keep a mask", async () => {
    const runs = await Promise.all(
      [["history", "masked", "--json"], ["drift", "masked", "--json"]].map((args) =>
        cliAtNow(args, cwd, env)
      ),
    );
    runs.push(await cliAtNow(["scan", "masked", "--engine=stub", "--format=json"], cwd, env));
    assert.deepEqual(runs.map(({ code }) => code), [0, 1, 0]);
    for (const { stdout } of runs) assert.doesNotMatch(stdout, /grade": "[A-F]"|block/);
    assert.doesNotMatch(await served("/servers?verdict=block"), /"masked",/);
    assert.equal(await served("/servers?q=about+masked"), "[]");
  });
});
