// Kills each writing command at a random one of its changes. Every file must then be in its old
// state or its new one, and the next run must work. KILL_ROUNDS and KILL_SEED widen the search.
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { cpSync, existsSync } from "node:fs";
import { join, relative } from "node:path";
import { openStore } from "../../registry/store/open.ts";
import { removeTree, walk } from "../../scanners/system/files.ts";
import { CLI, deno, fixture, folderWith, ROOT, spawnCli } from "../support/cli.ts";
import { config, homeWith, node, serverFiles } from "../support/machine.ts";
import { npmRegistry } from "../support/npm_registry.ts";

const ROUNDS = Number(Deno.env.get("KILL_ROUNDS") ?? 5);
const SEED = Deno.env.get("KILL_SEED") ?? "1";
const random = (below: number, ...key: unknown[]) =>
  createHash("sha256").update(`${SEED} ${key}`).digest().readUInt32BE() % below;

const PIN = "pin .mcp.json --sandbox deno";
const PROTECT = "protect .mcp.json --sandbox deno --write";
const SCAN = "scan npm:plain@1.0.0 --sandbox deno";
const SITE = "build-site --now 2030-01-01T00:00:00Z --base-url";
/** The last line of each is killed, and those before it set the scene. */
const COMMANDS = [
  ["seed"],
  ["register npm:a --slug a", `${SITE} https://a.example`, `${SITE} https://b.example`],
  [PIN],
  [PROTECT],
  [SCAN],
  [SCAN, "cache --clear"],
  [PIN, "unpin one"],
  [PROTECT, "unprotect .mcp.json --write"],
  ["waive one --unscannable --reason test --policy policy.yaml"],
  ["register npm:a --slug a", "register npm:b --slug b"],
  ["tester init --host claude-code"],
  ["e2e suite.yaml --update"],
];
const FILES = {
  ...serverFiles("work/one"),
  "work/.mcp.json": config({ one: node("one") }),
  "work/suite.yaml": JSON.stringify({
    version: 1,
    servers: { one: { type: "stdio", cmd: "node", args: ["one/server.js"] } },
    tests: [{ name: "lists", server: "one", method: "tools/list", expect: { snapshot: true } }],
  }),
};
const DRAFT = /mcp-trust-draft-|\.[0-9a-f]{8}-[0-9a-f-]{27}$/;

/** What the user's files hold, without times. The cache is judged by the next run alone. */
async function stateOf(home: string) {
  const state: Record<string, string> = {};
  const files = [...walk(home, ({ name }) => !DRAFT.test(name) && !/^\.cache$|^\.npm$/.test(name))];
  for (const { path } of files.filter(({ isFile, name }) => isFile && !/-journal$/.test(name))) {
    const text = path.endsWith(".db") ? await slugsIn(path) : Deno.readTextFileSync(path);
    if (text !== undefined) {
      state[relative(home, path)] = text.replace(/\d{4}-\d\d-\d\d[\w:.]*/g, "");
    }
  }
  return state;
}

async function slugsIn(database: string) {
  try {
    await using store = await openStore(database, "read");
    return (await store.slugs()).join() || undefined;
  } catch (error) {
    assert.match(String(error), /There is no catalog/);
  }
}

async function killRepeatedly(lines: string[], rounds: number[]) {
  await using registry = npmRegistry();
  registry.publish(fixture("servers/plain"), { version: "1.0.0" });
  using spare = folderWith({ "tmp/.keep": "" });
  using home = homeWith(FILES, {
    MCP_TRUST_NPM_REGISTRY: registry.url,
    XDG_DATA_HOME: "",
    TMPDIR: join(spare.path, "tmp"),
  });
  const run = (line: string, killAt = 0) => {
    const preload = `--preload=${join(ROOT, "tests/support/kill_point.ts")}`;
    return deno([...CLI.toSpliced(1, 0, preload), ...line.split(" ")], {
      env: { ...home.env, KILL_AT: String(killAt) },
      cwd: join(home.path, "work"),
    });
  };
  const succeed = async (line: string) => {
    const { code, stdout, stderr } = await run(line);
    assert.equal(code, 0, `${line}: ${stdout}${stderr}`);
    return Number(stderr.match(/changes: (\d+)/)![1]);
  };
  const line = lines.at(-1)!;
  for (const earlier of lines.slice(0, -1)) await succeed(earlier);
  const saved = join(spare.path, "saved");
  cpSync(home.path, saved, { recursive: true, verbatimSymlinks: true });
  const before = await stateOf(home.path);
  const changes = await succeed(line);
  const after = await stateOf(home.path);

  for (const round of rounds) {
    removeTree(home.path);
    cpSync(saved, home.path, { recursive: true, verbatimSymlinks: true });
    const killAt = 1 + random(changes, round);
    const where = `${line}, killed at change ${killAt} of ${changes}`;
    const killed = await run(line, killAt);
    assert.equal(killed.code, 137, `${where}: ${killed.stderr}`);
    const left = await stateOf(home.path);
    for (const name of Object.keys({ ...before, ...after, ...left })) {
      // A site's few top folders are swapped one after another.
      if (name.startsWith("work/site/") && !(name in left)) continue;
      assert([before[name], after[name]].includes(left[name]), `${where}: ${name}`);
    }
    // Some commands refuse to do what is done already.
    const isDone = /^(?:unpin|register) /.test(line) &&
      JSON.stringify(left) === JSON.stringify(after);
    if (!isDone) await succeed(line);
    assert.deepEqual(await stateOf(home.path), after, where);
    const drafts = walk(join(home.path, "work")).filter(({ name }) => /-draft-/.test(name));
    assert.deepEqual([...drafts], [], where);
  }
}

Deno.test(`a killed command leaves the old state or the new (${ROUNDS} rounds)`, async () => {
  const all = Array.from({ length: ROUNDS }, (_, round) => round);
  const outcomes = await Promise.allSettled(
    [...Map.groupBy(all, (round) => COMMANDS[round % COMMANDS.length])]
      .map(([lines, rounds]) => killRepeatedly(lines, rounds)),
  );
  assert.deepEqual(outcomes.flatMap((one) => "reason" in one ? String(one.reason) : []), []);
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
