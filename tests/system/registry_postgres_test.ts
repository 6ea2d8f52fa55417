import assert from "node:assert/strict";
import { BUILT_IN_CATALOG } from "../../registry/catalog/built_in_catalog.ts";
import { openQueue } from "../../registry/queue/queue.ts";
import {
  cli,
  eventually,
  folderWith,
  runProgram,
  SCRIPTED,
  serve,
  spawnCli,
} from "../support/cli.ts";
import { mcpRegistry } from "../support/mcp_registry.ts";
import { npmRegistry } from "../support/npm_registry.ts";
import { fillCatalog, serverOf } from "../support/registry.ts";
import { shippedProgram } from "../support/shipped.ts";
import { storeContract } from "../support/store_contract.ts";
import { startPostgres } from "./postgres.ts";

Deno.test("the store on PostgreSQL", async (t) => {
  await using postgres = await startPostgres();
  await storeContract(t, postgres.url, postgres.query);
  const refused = await cli(["drift", "--db", postgres.url.replace("trust@", "nobody:hunter2@")]);
  assert.match(refused.stderr, /Cannot use the database "postgres:\/\/127/);
  assert.doesNotMatch(refused.stderr, /hunter2/);
});

Deno.test("three workers drain 200 jobs, with one killed midway and one scan retried", async () => {
  // Endpoints on loopback make real scans, and let the test hold a worker in the middle of one.
  const holding = Promise.withResolvers<void>();
  const asked = new Set<string>();
  let [isHeld, isFlakyDown] = [false, true];
  await using endpoints = serve(async (request) => {
    if (request.method !== "POST") return new Response(null, { status: 405 });
    const { id, method, params } = await request.json();
    const { pathname } = new URL(request.url);
    if (pathname === "/s-7" && isFlakyDown) return new Response(null, { status: 500 });
    if (id === undefined) return new Response(null, { status: 202 });
    if (method === "tools/list") asked.add(pathname);
    if (asked.size >= 100 && method === "tools/list") {
      isHeld = true;
      await holding.promise;
    }
    const result = method === "initialize"
      ? {
        protocolVersion: params.protocolVersion,
        capabilities: { tools: {} },
        serverInfo: { name: "s", version: "1" },
      }
      : method === "tools/list" && { tools: [{ name: "add", inputSchema: { type: "object" } }] };
    return Response.json({
      jsonrpc: "2.0",
      id,
      ...result ? { result } : { error: { code: -32601, message: "No" } },
    });
  });
  await using postgres = await startPostgres();
  const db = `--db=${postgres.url}`;
  const slugs = Array.from({ length: 200 }, (_, index) => `s-${index}`);
  await fillCatalog(
    postgres.url,
    slugs.map((slug) =>
      serverOf(slug, { source: { kind: "remote", reference: `${endpoints.url}/${slug}` } })
    ),
  );
  const enqueue = async () =>
    JSON.parse((await cli(["scan", "--all", "--queue", "--format=json", db])).stdout).queued;
  assert.deepEqual([await enqueue(), await enqueue()], [200, 0]);

  await using running = new AsyncDisposableStack();
  running.defer(holding.resolve);
  const workers = [1, 2, 3].map(() =>
    running.use(spawnCli(["worker", "--drain", "--timeout=2m", db]))
  );
  const outputs = workers.map((worker) => worker.output());
  const count = async (from: string) =>
    Number((await postgres.query(`select count(*) from ${from}`))[0].count);
  await eventually(async () => {
    if (
      await count("pgboss.job where data->>'slug' = 's-7' and (retry_count > 0 or state = 'retry')")
    ) isFlakyDown = false;
    return isHeld && await count("pgboss.job where state = 'active'") === 6;
  }, "all three workers to be in the middle of their scans");
  workers[0]!.kill("SIGKILL");
  isFlakyDown = false;
  holding.resolve();

  const [, ...survivors] = await Promise.all(outputs);
  for (const { code, stderr } of survivors) assert.equal(code, 0, new TextDecoder().decode(stderr));
  assert.deepEqual([
    await count("scans"),
    await count("(select distinct server_slug from scans) s"),
  ], [200, 200]);
  assert(await count("pgboss.job where retry_count > 0") >= 2);

  // As if a worker had died between storing a scan and reporting its job as done.
  await postgres.query(
    "update pgboss.job set state = 'retry', completed_on = null where data->>'slug' = 's-1'",
  );
  assert.deepEqual(JSON.parse((await cli(["worker", "--drain", "--json", db])).stdout), {
    stored: 0,
    failed: 0,
  });
  assert.equal(await count("scans"), 200);
});

Deno.test("the shipped program drains a queue with the binary's permissions", async () => {
  await using postgres = await startPostgres();
  using folder = folderWith();
  const { argv, env } = await shippedProgram(folder.path);
  for (const line of ["seed", "scan --all --queue --engine stub", "worker --drain"]) {
    const words = [...line.split(" "), `--db=${postgres.url}`];
    const { code, stderr } = await runProgram([...argv, ...words], { cwd: folder.path, env });
    assert.equal(code, 0, stderr);
    assert.doesNotMatch(stderr, /Requires \w+ access/);
  }
  assert.equal((await postgres.query("select id from scans")).length, BUILT_IN_CATALOG.length);
});

/** `deno test -A FILE --filter synced -- 500` runs it at full size. */
const PACKAGES = Number(Deno.args[0] ?? 2);

Deno.test("two workers drain what was synced, and count the job that they gave up on", async () => {
  await using postgres = await startPostgres();
  await using registry = mcpRegistry();
  await using npm = npmRegistry();
  for (let at = 0; at < PACKAGES; at++) {
    npm.publish(SCRIPTED, { name: `p${at}`, version: "1.0.0" });
    registry.publish(`com.example/p${at}`, "1.0.0");
  }
  const run = async (...args: string[]) => {
    const { stdout, stderr } = await cli([...args, "--json", `--db=${postgres.url}`], {
      env: npm.env,
    });
    assert(stdout, stderr);
    return JSON.parse(stdout);
  };
  assert.equal((await run("sync", registry.url)).queued, PACKAGES);
  const again = await cli(["scan", "--all", "--queue", "--format=json", `--db=${postgres.url}`]);
  assert.deepEqual(JSON.parse(again.stdout), { queued: 0, already_queued: PACKAGES });

  await fillCatalog(postgres.url, [serverOf("git", { source: { kind: "git", reference: "a" } })]);
  {
    await using queue = await openQueue(postgres.url);
    const job = { version: 1, slug: "git", engine: "native", probe: false } as const;
    const added = [
      await queue.add([job]),
      await queue.add([job]),
      await queue.add([{ ...job, probe: true }]),
    ];
    assert.deepEqual(added, [1, 0, 1]);
  }
  const [one, two] = await Promise.all([1, 2].map(() => run("worker", "--drain", "--timeout=2m")));
  assert.deepEqual([one.stored + two.stored, one.failed + two.failed], [PACKAGES, 2]);
  assert.equal((await run("check", "com.example/p0@1.0.0")).match.same_version, true);
});

Deno.test("a last try whose worker fell silent is counted", async () => {
  await using postgres = await startPostgres();
  await fillCatalog(postgres.url, [serverOf("a")]);
  const db = `--db=${postgres.url}`;
  await cli(["scan", "a", "--queue", db]);
  await postgres.query(
    `update pgboss.job set state = 'active', retry_count = retry_limit,
     started_on = now(), heartbeat_on = now() - interval '1 minute'`,
  );
  const { code, stdout } = await cli(["worker", "--drain", "--json", db]);
  assert.deepEqual([code, JSON.parse(stdout)], [3, { stored: 0, failed: 1 }]);

  // A dump is indexed before any job is taken, so even an idle worker finds this one broken.
  using folder = folderWith({ "broken.json": "{" });
  assert.match(
    (await cli(["worker", "--drain", "--osv-db", folder.path, db])).stderr,
    /broken\.json/,
  );
});
