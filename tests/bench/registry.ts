// A catalog of 10,000 servers and 100,000 scans beside one of 100 and 1,000, over real HTTP.
// `deno run -A tests/bench/registry.ts [SERVERS]`. Memory is read from /proc, so it needs Linux.
import { join } from "node:path";
import { sha256Hex } from "../../core/digest.ts";
import { scanRecordOf } from "../../core/registry/scan_record.ts";
import type { GradedResult } from "../../core/model.ts";
import { NOT_LAUNCHED, resultOf } from "../../core/results.ts";
import { parseSavedSurface } from "../../core/saved_surface.ts";
import { openStore } from "../../registry/store/open.ts";
import { cli, folderWith, ROOT, spawnCli } from "../support/cli.ts";
import { listening, serverOf } from "../support/registry.ts";
import { race, report } from "./measure.ts";

const [SMALL, LARGE] = [100, Number(Deno.args[0] ?? 10_000)];
const [SCANS_EACH, CONNECTIONS, LOOK_UPS, PAGES] = [10, 32, 10_000, 200];
const BARE = `import { Hono } from "hono";
  const app = new Hono().get("/servers/:slug", (c) => c.json({ slug: c.req.param("slug") }));
  Deno.serve({ hostname: "127.0.0.1", port: 0,
    onListen: ({ port }) => console.log("http://127.0.0.1:" + port) }, app.fetch);`;

/** A real analysis of twelve tools, which is the size of a typical server. */
function typicalScan() {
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
  const result = resultOf(
    "a",
    { surface, problems: [], sandbox: NOT_LAUNCHED, package: null },
    new Date(),
  );
  return scanRecordOf(serverOf("a"), "a", result as GradedResult, surface);
}

async function fill(path: string, size: number) {
  const scan = typicalScan();
  await using store = await openStore(path, "create");
  const slugs = Array.from({ length: size }, (_, index) => `server-${index}`);
  await store.putServers(slugs.map((slug) => serverOf(slug)));
  for (let age = SCANS_EACH; age > 0; age--) {
    const scanned_at = new Date(Date.now() - age * 86_400_000).toISOString();
    await store.addScans(
      slugs.map((slug) => ({
        ...scan,
        id: sha256Hex(slug + age).slice(0, 32),
        server_slug: slug,
        scanned_at,
      })),
    );
  }
}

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

async function milliseconds(work: () => Promise<unknown>) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

using folder = folderWith({ "bare.ts": BARE });
const db = (size: number) => join(folder.path, `${size}.db`);
for (const size of [SMALL, LARGE / 10, LARGE]) await fill(db(size), size);

{
  const start = (size: number) => listening(spawnCli(["serve", "--port=0", "--db", db(size)]));
  await using small = await start(SMALL);
  await using large = await start(LARGE);
  await using bare = await listening(
    new Deno.Command(Deno.execPath(), {
      args: ["run", "-A", `--config=${join(ROOT, "deno.json")}`, join(folder.path, "bare.ts")],
      stdout: "piped",
      stderr: "piped",
    }).spawn(),
  );
  // The stride is prime, so the look-ups spread evenly over every server.
  const lookUp = (url: string, size: number, count = LOOK_UPS) => () =>
    ask(count, (index) => `${url}/servers/server-${index * 7919 % size}`);
  const firstSmall = await milliseconds(lookUp(small.url, SMALL, SMALL)) / SMALL;
  const firstLarge = await milliseconds(lookUp(large.url, LARGE, LARGE)) / LARGE;
  report(`first look-up of a server, among ${LARGE}`, firstLarge, "ms");
  report(`  against its cost among ${SMALL}`, firstLarge / firstSmall, "x", { atMost: 2 });

  const lookUps = await race({
    small: lookUp(small.url, SMALL),
    large: lookUp(large.url, LARGE),
    bare: lookUp(bare.url, LARGE),
  }, 5);
  report(`later look-ups, spread over ${LARGE} servers`, LOOK_UPS / lookUps.large * 1000, "/s");
  report(`  against their cost among ${SMALL}`, lookUps.large / lookUps.small, "x", { atMost: 2 });
  report("  against the rate of a bare Hono route", lookUps.bare / lookUps.large, "x", {
    atLeast: 0.5,
  });

  for (
    const [name, path] of [["catalog page", "/"], [
      "searched catalog page",
      "/?q=server&sort=-grade",
    ], ["server page", "/ui/servers/server-7"]]
  ) {
    const pages = await race({
      small: () => ask(PAGES, () => small.url + path),
      large: () => ask(PAGES, () => large.url + path),
    }, 3);
    report(`${name}, among ${LARGE}`, pages.large / PAGES, "ms");
    report(`  against its cost among ${SMALL}`, pages.large / pages.small, "x", { atMost: 2 });
  }
  await ask(3, () => `${large.url}/servers`);
  const status = new Deno.Command("cat", { args: [`/proc/${large.pid}/status`] }).outputSync();
  const [, peak] = new TextDecoder().decode(status.stdout).match(/Vm(?:HWM|RSS):\s*(\d+)/)!;
  report("peak memory of the server", Number(peak) * 1024 / 1e6, "MB", { atMost: 300 });
}

const buildEach = async (size: number) =>
  await milliseconds(async () => {
    const { code, stderr } = await cli([
      "build-site",
      "--db",
      db(size),
      "--out",
      `${db(size)}.site`,
    ]);
    if (code !== 0) throw new Error(stderr);
  }) / size;
const [tenth, whole] = [await buildEach(LARGE / 10), await buildEach(LARGE)];
report(`build-site for each of ${LARGE} servers`, whole, "ms");
report(`  against its cost for each of ${LARGE / 10}`, whole / tenth, "x", { atMost: 1.2 });
