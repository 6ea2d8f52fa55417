import assert from "node:assert/strict";
import { join } from "node:path";
import { openStore } from "../registry/store/open.ts";
import { sync } from "../registry/sync/sync.ts";
import { cli, folderWith, spawnCli } from "./support/cli.ts";
import { mcpRegistry } from "./support/mcp_registry.ts";
import { scanOf, serverOf } from "./support/registry.ts";

const LONG_AGO = "2020-01-01T00:00:00Z";
/** `deno test -A tests/sync_test.ts -- 30000` runs it at a whole Registry's size. */
const SIZE = Number(Deno.args[0] ?? 450);

Deno.test("sync is killed, resumes, loses nothing, then asks only for changes", async () => {
  await using registry = mcpRegistry();
  for (let at = 0; at < SIZE; at++) registry.publish(`com.example/p${at}`, "1.0.0", {}, LONG_AGO);
  using folder = folderWith();
  const options = { cwd: folder.path };
  const pages = Math.floor(SIZE / 100) + 1;
  const killed = spawnCli(["sync", registry.url], options);
  registry.before = () => {
    if (registry.requests.length === Math.ceil(pages / 2)) killed.kill("SIGKILL");
  };
  assert.equal((await killed.output()).signal, "SIGKILL");
  // This lies behind the cursor, so only the next pass can find it.
  registry.publish("com.example/p0", "2.0.0");
  const resumed = await cli(["sync"], options);
  assert.equal(resumed.code, 0, resumed.stderr);
  assert.equal(registry.requests.length, pages + 1);

  const { rows, updated } = JSON.parse((await cli(["sync", "--json"], options)).stdout);
  assert.deepEqual([rows, updated, registry.requests.length], [1, 1, pages + 2]);
  await using store = await openStore(join(folder.path, "mcp-trust.db"), "read");
  assert.deepEqual(
    new Set((await store.servers()).map(({ source }) => source.reference)),
    new Set(Array.from({ length: SIZE }, (_, at) => `p${at}@${at ? 1 : 2}.0.0`)),
  );
});

Deno.test("a kind that earlier passes skipped is caught up with", async () => {
  await using registry = mcpRegistry();
  using folder = folderWith();
  await using store = await openStore(join(folder.path, "a.db"), "create");
  const publish = (version: string) => {
    const remotes = [{ url: `https://far.example/${version}` }];
    registry.publish("a.b/far", version, { packages: [], remotes }, LONG_AGO);
  };
  const run = async (...include: "remote"[]) => {
    const { rows } = await sync(store, registry.url, { full: false, include });
    return [rows, (await store.entry("a-b-far"))?.server.source.reference];
  };
  publish("1");
  assert.deepEqual(await run(), [1, undefined]);
  assert.deepEqual(await run("remote"), [1, "https://far.example/1"]);
  assert.deepEqual(await run("remote"), [0, "https://far.example/1"]);
  publish("2");
  await run();
  assert.deepEqual(await run("remote"), [1, "https://far.example/2"]);
});

Deno.test("sync follows versions and deletions, and takes no slug that is in use", async () => {
  await using registry = mcpRegistry();
  using folder = folderWith();
  await using store = await openStore(join(folder.path, "a.db"), "create");
  const run = async () => {
    const queued: string[] = [];
    const enqueue = (servers: { source: { reference: string } }[]) =>
      Promise.resolve(queued.push(...servers.map(({ source }) => source.reference)));
    await sync(store, registry.url, { full: false, include: [], enqueue });
    return queued.sort();
  };
  const notes = async () => {
    const { source, status } = (await store.entry("a-b-notes"))!.server;
    return [source.reference, status];
  };
  await store.putServers([serverOf("a-b-mine")]);
  registry.publish("a.b/notes", "1.0.0");
  registry.publish("a.b/mine", "1.0.0", {}, LONG_AGO);
  registry.publish("a-b/mine", "3.0.0", {}, LONG_AGO);
  registry.publish("a.b/far", "1", { packages: [], remotes: [{ url: "https://far.example/mcp" }] });
  registry.publish("a.b/bad", "1", {
    packages: [{ registryType: "npm", identifier: "../x", version: "1" }],
  });
  registry.publish("../..", "1");
  registry.before = () =>
    registry.requests.length === 1 ? new Response("", { status: 503 }) : undefined;
  assert.deepEqual(await run(), ["mine@1.0.0", "mine@3.0.0", "notes@1.0.0"]);
  assert.equal((await store.entry("a-b-mine"))!.server.source.reference, "a-b-mine-package");
  assert.equal((await store.slugs()).length, 4);

  await store.addScans([scanOf("a-b-notes")]);
  assert.deepEqual(await run(), []);
  registry.publish("a.b/notes", "2.0.0");
  assert.deepEqual(await run(), ["notes@2.0.0"]);
  registry.setStatus("a.b/notes", "2.0.0", "deprecated");
  await run();
  assert.deepEqual(await notes(), ["notes@2.0.0", "deprecated"]);
  registry.setStatus("a.b/notes", "2.0.0", "deleted");
  await run();
  assert.deepEqual(await notes(), ["notes@1.0.0", undefined]);
  registry.setStatus("a.b/notes", "1.0.0", "deleted");
  assert.deepEqual([await run(), await notes()], [[], ["notes@1.0.0", "deleted"]]);

  // A server that was seeded under its Registry name is followed, and not added a second time.
  await store.putServers([serverOf("seeded", { registry_name: "a.b/known" })]);
  registry.publish("a.b/known", "1.0.0");
  assert.deepEqual(await run(), ["known@1.0.0"]);
  assert.deepEqual(await store.slugsUnder(["npm:known"]), ["seeded"]);
  registry.setStatus("a.b/known", "1.0.0", "deleted");
  await run();
  assert.equal((await store.entry("seeded"))!.server.status, "deleted");

  registry.before = () => Response.json({ servers: [], metadata: { nextCursor: "same" } });
  await assert.rejects(run(), /circle/);
});
