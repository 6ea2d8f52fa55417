// A catalog of 30,000 servers and 60,000 scans beside one of 100 and 200, over real HTTP.
// `deno run -A tests/bench/registry.ts [SERVERS]`. Every cost is processor time, from /proc, so it needs Linux.
import { join } from "node:path";
import { NOT_LAUNCHED } from "../../core/evidence.ts";
import { parseSavedSurface } from "../../core/grading/saved_surface.ts";
import type { GradedResult } from "../../core/model.ts";
import { scanRecordOf } from "../../registry/scanning/scan_record.ts";
import { SCAN_COLUMNS } from "../../registry/store/rows.ts";
import { gradedResultOf } from "../../scanners/scan/results.ts";
import { folderWith, ROOT, spawnProgram } from "../support/cli.ts";
import { fillCatalog, listening, runSql, serverOf } from "../support/registry.ts";
import { bundleInto } from "../support/shipped.ts";
import { execute, report } from "./measure.ts";

const [SMALL, LARGE] = [100, Number(Deno.args[0] ?? 30_000)];
const [SCANS_EACH, CONNECTIONS, LOOK_UPS, PAGES, ROUNDS, CHECKS] = [2, 32, 4000, 100, 3, 7];
const TOPICS = "notes files mail charts tickets builds maps invoices logs photos".split(" ");
const BARE = `import { Hono } from "hono";
  const app = new Hono().get("/servers/:slug", (c) => c.json({ slug: c.req.param("slug") }));
  Deno.serve({ hostname: "127.0.0.1", port: 0,
    onListen: ({ port }) => console.log("http://127.0.0.1:" + port) }, app.fetch);`;

/** A real analysis of twelve tools, which is the size of a typical server. */
async function typicalScan() {
  const tool = (name: string, parameter: string) => ({
    name,
    description: `Can ${name.replace("_", " ")} for the user, and returns the result as text.`,
    inputSchema: { type: "object", properties: { [parameter]: { type: "string" } } },
  });
  const tools = [
    ...["read_file", "write_file", "delete_file"].map((name) => tool(name, "path")),
    tool("fetch_page", "url"),
    ...Array.from({ length: 8 }, (_, index) => tool(`get_item${index}`, "id")),
  ];
  const surface = parseSavedSurface({ tools }, "tools");
  const result = await gradedResultOf(
    "a",
    { surface, problems: [], sandbox: NOT_LAUNCHED, package: null },
    new Date(),
  );
  // With no source of its own, it can be copied to every server.
  const record = scanRecordOf(serverOf("a"), "a", result as GradedResult, surface);
  return { ...record, source_digest: undefined };
}

/** Stores one server's history, then copies it to the others in SQL, which is far quicker. */
async function fill(path: string, size: number) {
  const scan = await typicalScan();
  await fillCatalog(
    path,
    Array.from({ length: size }, (_, index) =>
      serverOf(`server-${index}`, {
        description: `Reads and changes the ${TOPICS[index % TOPICS.length]} of product${index}.`,
      })),
    Array.from({ length: SCANS_EACH }, (_, index) => ({
      ...scan,
      id: `scan-${index}`,
      server_slug: "server-0",
      scanned_at: new Date(Date.now() - (SCANS_EACH - index) * 86_400_000).toISOString(),
    })),
  );
  runSql(
    path,
    `insert into scans(${SCAN_COLUMNS}) select id || '-' || slug, slug, ${SCAN_COLUMNS.slice(2)}
     from scans cross join servers where slug != 'server-0'`,
  );
}

/** Linux's own account of a process. */
const procFile = (pid: number, name: string) => Deno.readTextFileSync(`/proc/${pid}/${name}`);

function cpuMilliseconds(pid: number) {
  return [...Deno.readDirSync(`/proc/${pid}/task`)]
    .reduce((sum, { name }) => sum + parseInt(procFile(pid, `task/${name}/schedstat`)) / 1e6, 0);
}

/** The high-water mark. */
const megabytes = (pid: number) =>
  Number(procFile(pid, "status").match(/VmHWM:\s*(\d+)/)![1]) * 1024 / 1e6;

async function ask(count: number, urlOf: (index: number) => string) {
  let next = 0;
  await Promise.all(Array.from({ length: CONNECTIONS }, async () => {
    while (next < count) {
      const response = await fetch(urlOf(next++));
      await response.arrayBuffer();
      if (!response.ok) throw new Error(`${response.url} gave ${response.status}`);
    }
  }));
}

/** The processor time of the commands that `work` runs to their end. */
async function milliseconds(work: () => Promise<unknown>) {
  const ofChildren = () => {
    const [user, system] = procFile(Deno.pid, "stat").split(") ")[1]!.split(" ").slice(13, 15);
    return (Number(user) + Number(system)) * 10;
  };
  const start = ofChildren();
  await work();
  return ofChildren() - start;
}

function compare(what: string, cost: { small: number; large: number }) {
  report(`${what}, among ${LARGE}`, cost.large, "ms");
  report(`  against its cost among ${SMALL}`, cost.large / cost.small, "x", { atMost: 1.5 });
}

using folder = folderWith({ "bare.ts": BARE });
const bundle = Deno.env.get("MCP_TRUST_TEST_BUNDLE") ?? await bundleInto(folder.path);
const program = [Deno.execPath(), "run", "-A", "--no-config", bundle];
const db = (size: number) => join(folder.path, `${size}.db`);
const serve = (size: number, ...more: string[]) =>
  listening(spawnProgram([...program, "serve", "--port=0", "--db", db(size), ...more]));
for (const size of new Set([SMALL, LARGE / 100, LARGE / 10, LARGE])) await fill(db(size), size);

{
  await using small = await serve(SMALL);
  await using large = await serve(LARGE);
  report(`serve, until it listens with ${LARGE}`, cpuMilliseconds(large.pid) / 1000, "s");
  const config = `--config=${join(ROOT, "deno.json")}`;
  await using bare = await listening(
    spawnProgram([Deno.execPath(), "run", "-A", config, join(folder.path, "bare.ts")]),
  );
  const servers = { small, large, bare };
  const sizes = { small: SMALL, large: LARGE, bare: LARGE };

  /** Each server's processor time for a request: the client shares the cores, and would hide it. */
  const costs = async (
    count: number,
    pathOf: (index: number, size: number) => string,
    { withBare = false, before = async (_url: string, _size: number) => {} } = {},
  ) => {
    const spent = { small: [] as number[], large: [] as number[], bare: [] as number[] };
    for (let round = 0; round <= ROUNDS; round++) {
      for (const name of ["small", "large", ...withBare ? ["bare" as const] : []] as const) {
        const [{ url, pid }, size] = [servers[name], sizes[name]];
        await before(url, size);
        const start = cpuMilliseconds(pid);
        await ask(count, (index) => url + pathOf(round * count + index, size));
        if (round > 0) spent[name].push((cpuMilliseconds(pid) - start) / count);
      }
    }
    const median = (times: number[]) => times.sort((a, b) => a - b)[ROUNDS >> 1]!;
    return { small: median(spent.small), large: median(spent.large), bare: median(spent.bare) };
  };
  /** The same number of servers in either catalog, spread evenly through it. */
  const slugAt = (index: number, size: number) => `server-${index % SMALL * size / SMALL}`;
  const lookUp = (index: number, size: number) => `/servers/${slugAt(index, size)}`;
  /** As a stored scan does, this makes `serve` drop what it kept of those servers. */
  const touch = (size: number, count: number) => {
    const slugs = Array.from({ length: count }, (_, index) => `'${slugAt(index, size)}'`);
    runSql(db(size), `update servers set name = name where slug in (${slugs})`);
  };

  const repeated = await costs(LOOK_UPS, lookUp, { withBare: true });
  compare("a repeated look-up", repeated);
  report("  against the rate of a bare Hono route", repeated.bare / repeated.large, "x", {
    atLeast: 0.5,
  });
  const forget = async (url: string, size: number) => {
    touch(size, SMALL);
    await ask(1, () => `${url}/servers/server-0/badge.json`);
  };
  compare("a first look-up", await costs(SMALL, lookUp, { before: forget }));
  const pages: Record<string, Parameters<typeof costs>[1]> = {
    "a server's page": (index, size) => `/ui/servers/${slugAt(index, size)}`,
    "the catalog page": () => "/",
    "a search that every server matches": () => "/?q=server+reads&sort=-grade",
    "a search for a launch line": (index, size) => `/?q=npx+-y+${slugAt(index, size)}-package`,
  };
  for (const [name, pathOf] of Object.entries(pages)) compare(name, await costs(PAGES, pathOf));
  const afterWrite = await costs(1, () => "/?q=server", {
    before: (_, size) => Promise.resolve(touch(size, 1)),
  });
  report(`the first page after a write, among ${LARGE}`, afterWrite.large, "ms");
  await ask(3, () => `${large.url}/servers`);
  report("peak memory of the server", megabytes(large.pid), "MB", { atMost: 300 });
}

/** Publishes a catalog in version 3 and pulls it, as its users would. Returns their variables. */
async function pulled(size: number) {
  const cwd = join(folder.path, `pulled-${size}`);
  Deno.mkdirSync(cwd);
  const env = { XDG_CONFIG_HOME: cwd };
  const run = (line: string, ...more: string[]) =>
    execute([...program, "snapshot", ...line.split(" "), ...more], { cwd, env });
  const building = await milliseconds(() =>
    run("build --schema-version 3 --out snapshot-1.json --db", db(size))
  );
  for (const key of ["a", "r"]) await run(`keygen ${key} --test`);
  const root = await run(
    "root --publisher example.test --snapshot-key a.pub --recovery-key r.pub --out root.json",
  );
  await run("sign snapshot-1.json --key a --trust-root root.json --statement statement-1.json");
  await using server = await serve(SMALL, "--snapshots", cwd);
  const pin = root.match(/[0-9a-f]{64}/)![0];
  const pulling = await milliseconds(() => run(`pull ${server.url} --trust-root-sha256 ${pin}`));
  if (size === LARGE) {
    report(`snapshot build of ${size}`, building / 1000, "s");
    report("  its size", Deno.statSync(join(cwd, "snapshot-1.json")).size / 1e6, "MB");
    report(`snapshot pull of ${size}`, pulling / 1000, "s");
  }
  return env;
}

const users = new Map([[SMALL, await pulled(SMALL)], [LARGE, await pulled(LARGE)]]);
for (const from of ["a snapshot", "a database"]) {
  for (
    const [what, name, exit] of [["check", "server-73-package", 0], [
      "a miss",
      "other-tool",
      1,
    ]] as const
  ) {
    const check = (size: number) => () =>
      execute([
        ...program,
        "check",
        `npm:${name}`,
        ...from === "a database" ? ["--db", db(size)] : [],
      ], {
        env: users.get(size),
        cwd: folder.path,
        accept: [exit],
      });
    const cost = { small: 0, large: 0 };
    for (let run = 0; run < CHECKS; run++) {
      cost.small += await milliseconds(check(SMALL)) / CHECKS;
      cost.large += await milliseconds(check(LARGE)) / CHECKS;
    }
    compare(`${what} in ${from}`, cost);
  }
}

const buildEach = async (size: number) =>
  await milliseconds(() =>
    execute([...program, "build-site", "--db", db(size), "--out", `${db(size)}.site`])
  ) / size;
const [few, many] = [await buildEach(LARGE / 100), await buildEach(LARGE / 10)];
report(`build-site, for each of ${LARGE / 10} servers`, many, "ms");
report(`  against its cost for each of ${LARGE / 100}`, many / few, "x", { atMost: 1.2 });
