// Kills each writing command at a random one of its changes. Every file must then be in its old
// state or its new one, and the next run must work. KILL_ROUNDS and KILL_SEED widen the search, and
// KILL_ONLY, a regular expression, picks commands.
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { cpSync, existsSync } from "node:fs";
import { join, relative } from "node:path";
import { isDeepStrictEqual } from "node:util";
import pLimit from "p-limit";
import { openStore } from "../../registry/store/open.ts";
import { removeTree, walk } from "../../scanners/system/files.ts";
import { CLI, deno, folderWith, ROOT, spawnCli } from "../support/cli.ts";
import { FILES, type Scene, SCENES } from "../support/kill_scenes.ts";
import { homeWith } from "../support/machine.ts";
import { git } from "../support/shop.ts";

const ROUNDS = Number(Deno.env.get("KILL_ROUNDS") ?? 6);
const SEED = Deno.env.get("KILL_SEED") ?? "1";
const ONLY = new RegExp(Deno.env.get("KILL_ONLY") ?? "");
const random = (below: number, ...key: unknown[]) =>
  createHash("sha256").update(`${SEED} ${key}`).digest().readUInt32BE() % below;

const DRAFT = /mcp-trust-draft-|\.[0-9a-f]{8}-[0-9a-f-]{27}$/;
/** Judged by the next run alone, or by asking git and SQLite. */
const UNREAD = /^\.(?:cache|npm|git)$|-journal$|\.json\.lock$/;
const TIME = /\d{4}-\d\d-\d\d[\w:.]*|"scan_age_days": [\d.e-]+/g;

/** What the user's files and branches hold, without times. */
async function stateOf(home: string, { varies }: Scene) {
  const state: Record<string, string> = {};
  const steady = (text: string) => varies ? text.replace(varies, "") : text;
  for (
    const { path, isFile } of [...walk(home, ({ name }) => !DRAFT.test(name) && !UNREAD.test(name))]
  ) {
    const text = !isFile
      ? branchesIn(path)
      : path.endsWith(".db")
      ? await serversIn(path)
      : Deno.readTextFileSync(path);
    if (text !== undefined) state[steady(relative(home, path))] = steady(text.replace(TIME, ""));
  }
  return state;
}

function branchesIn(folder: string) {
  if (!existsSync(join(folder, ".git/objects"))) return undefined;
  git(folder, "fsck", "--no-dangling");
  return git(folder, "for-each-ref", "--format=%(refname) %(tree)");
}

async function serversIn(database: string) {
  try {
    await using store = await openStore(database, "read");
    const entries = await Array.fromAsync(store.entries());
    return entries.map(({ server, scans }) => `${server.slug} ${scans.length}`).join() || undefined;
  } catch (error) {
    assert.match(String(error), /There is no catalog/);
  }
}

async function killRepeatedly(scene: Scene, rounds: number[]) {
  await using stack = new AsyncDisposableStack();
  const spare = stack.use(folderWith({ "tmp/.keep": "" }));
  const home = stack.use(homeWith(FILES, { XDG_DATA_HOME: "", TMPDIR: join(spare.path, "tmp") }));
  const work = join(home.path, "work");
  const { env, words = {} } = await scene.setUp?.(stack, work) ?? {};
  const run = (line: string, killAt = 0) => {
    const preload = `--preload=${join(ROOT, "tests/support/kill_point.ts")}`;
    const args = line.split(" ").flatMap((word) => words[word]?.() ?? word);
    return deno([...CLI.toSpliced(1, 0, preload), ...args], {
      env: { ...home.env, ...env, KILL_AT: String(killAt) },
      cwd: work,
    });
  };
  const succeed = async (line: string, where = line) => {
    const { code, stdout, stderr } = await run(line);
    assert.equal(code, 0, `${where}: ${stdout}${stderr}`);
    return Number(stderr.match(/changes: (\d+)/)![1]);
  };
  const line = scene.lines.at(-1)!;
  for (const earlier of scene.lines.slice(0, -1)) await succeed(earlier);
  const saved = join(spare.path, "saved");
  cpSync(home.path, saved, { recursive: true, verbatimSymlinks: true });
  const before = await stateOf(home.path, scene);
  const changes = await succeed(line);
  const after = await stateOf(home.path, scene);

  // No change is tried twice before each has been tried.
  const points = Array.from({ length: changes }, (_, at) => at + 1)
    .sort((a, b) => random(1e9, line, a) - random(1e9, line, b));
  for (const turn of rounds.keys()) {
    removeTree(home.path);
    cpSync(saved, home.path, { recursive: true, verbatimSymlinks: true });
    const killAt = points[turn % changes]!;
    const where = `${line}, killed at change ${killAt} of ${changes}`;
    const killed = await run(line, killAt);
    assert.equal(killed.code, 137, `${where}: ${killed.stderr}`);
    const left = await stateOf(home.path, scene);
    for (const name of Object.keys({ ...before, ...after, ...left })) {
      // A site's few top folders are swapped one after another.
      if (name.startsWith("work/site/") && !(name in left)) continue;
      assert([before[name], after[name]].includes(left[name]), `${where}: ${name}`);
    }
    if (scene.once && isDeepStrictEqual(left, after)) continue;
    if (scene.refusesWith && scene.refusesWith in left) continue;
    await succeed(line, where);
    assert.deepEqual(await stateOf(home.path, scene), after, where);
    const drafts = walk(home.path, ({ name }) => !UNREAD.test(name))
      .filter(({ name }) => (scene.writesSecrets ? DRAFT : /-draft-/).test(name));
    assert.deepEqual([...drafts], [], where);
  }
}

Deno.test(`a killed command leaves the old state or the new (${ROUNDS} rounds)`, async () => {
  const scenes = SCENES.filter(({ lines }) => ONLY.test(lines.at(-1)!))
    .sort((a, b) => random(1e9, a.lines) - random(1e9, b.lines));
  const all = Array.from({ length: ROUNDS }, (_, round) => round);
  const failures = await pLimit(2).map(
    Map.groupBy(all, (round) => scenes[round % scenes.length]!),
    ([scene, rounds]) => killRepeatedly(scene, rounds).then(() => [], (error) => [String(error)]),
  );
  assert.equal(failures.flat().join("\n\n"), "");
});

Deno.test("a reader undoes the half-written transaction of a killed writer", async () => {
  using home = homeWith();
  await home.run("register", "npm:a", "--slug", "a");
  const database = join(home.path, "work/mcp-trust.db");
  // A cache this small makes SQLite write to the file before the commit.
  const sql = `pragma cache_size = 1; begin; delete from servers;
    create table filler as select randomblob(500000)`;
  const writer = `new (await import("node:sqlite")).DatabaseSync(Deno.args[0]).exec(Deno.args[1]);
    Deno.kill(Deno.pid, "SIGKILL")`;
  await deno(["eval", "--no-config", writer, database, sql]);
  assert(existsSync(`${database}-journal`));
  const { stdout, stderr } = await home.run("history", "a", "--json");
  assert.match(stdout, /"server_slug": "a"/, stderr);
  assert(!existsSync(`${database}-journal`));
});

Deno.test("build-site stops at Ctrl-C, and leaves nothing", async () => {
  using home = homeWith({ "work/site/CNAME": "" });
  await home.run("seed");
  const site = join(home.path, "work/site");
  using watcher = Deno.watchFs(site, { recursive: false });
  const child = spawnCli(["build-site"], { env: home.env, cwd: join(home.path, "work") });
  await watcher[Symbol.asyncIterator]().next();
  child.kill("SIGINT");
  assert.equal((await child.output()).code, 130);
  assert.deepEqual([...Deno.readDirSync(site)].map(({ name }) => name), ["CNAME"]);
});
