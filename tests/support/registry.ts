import { DatabaseSync } from "node:sqlite";
import { scanSchema, serverSchema } from "../../core/catalog/records.ts";
import { type AppOptions, registryApp } from "../../registry/http/app.ts";
import { LiveCatalog } from "../../registry/http/live_catalog.ts";
import { openStore } from "../../registry/store/open.ts";
import type { Store } from "../../registry/store/store.ts";
import { cliAfter, freezeClock, runProgram, spawnProgram } from "./cli.ts";

export const NOW = "2030-03-02T12:00:00Z";

export const serverOf = (slug: string, fields: object = {}) =>
  serverSchema.parse({
    slug,
    name: slug,
    description: `About ${slug}.`,
    source: { kind: "npm", reference: `${slug}-package` },
    added_at: "2029-01-01T00:00:00Z",
    ...fields,
  });

let scans = 0;
export const scanOf = (slug: string, fields: object = {}) =>
  scanSchema.parse({
    id: String(++scans).padStart(32, "0"),
    server_slug: slug,
    engine_name: "native",
    engine_version: "1",
    grade: "B",
    verdict: "clear",
    risk: { composite: 3, network_access: 3 },
    scanned_at: "2030-03-01T00:00:00Z",
    ...fields,
  });

/** A scan of ours, of one release of an npm package. Its one tool has these capabilities. */
export const packageScanOf = (
  slug: string,
  name: string,
  version: string,
  { kinds = [] as string[], facts = [] as string[], ...fields } = {},
) =>
  scanOf(slug, {
    details: {
      summary: "It keeps notes.",
      tools: [{ name: "note", capabilities: kinds.map((kind) => ({ kind, basis: "inferred" })) }],
      sandbox: { mode: "bwrap", network: "none" },
      package: { ecosystem: "npm", name, version, integrity: "", tree_digest: "" },
      facts,
    },
    ...fields,
  });

export async function fillCatalog(
  location: string,
  servers: ReturnType<typeof serverOf>[],
  records: ReturnType<typeof scanOf>[] = [],
) {
  await using store = await openStore(location, "create");
  await store.putServers(servers);
  await store.addScans(records);
}

/** Changes a SQLite file behind the store's back. */
export function runSql(path: string, sql: string) {
  const file = new DatabaseSync(path);
  file.exec(sql);
  file.close();
}

/** The HTTP application in memory. `world` can be changed between requests. */
export function appOn(store: Store, options: Partial<AppOptions> = {}) {
  const world = { now: new Date(NOW), masks: new Set<string>(), errors: [] as Error[] };
  const app = registryApp({
    catalog: new LiveCatalog(store, () => world.masks, () => world.now),
    site: { corrections: [] },
    access: {},
    scan: () => Promise.reject(new Error("No scan was expected")),
    onError: (error) => world.errors.push(error),
    ...options,
  });
  const text = async (path: string) => await (await app.request(path)).text();
  return { app, world, text, json: async (path: string) => JSON.parse(await text(path)) };
}

/** The real command line, with its clock stopped at NOW. */
const AT_NOW = [Deno.execPath(), ...cliAfter(freezeClock, NOW)];

export const spawnAtNow = (args: string[], cwd: string, env?: Record<string, string>) =>
  spawnProgram([...AT_NOW, ...args], { cwd, env });

export const cliAtNow = (args: string[], cwd: string, env?: Record<string, string>) =>
  runProgram([...AT_NOW, ...args], { cwd, env });

/** Waits for a `serve --port 0` to listen, for an `await using` block. */
export async function listening(child: Deno.ChildProcess) {
  const errors = new Response(child.stderr).text();
  const reader = child.stdout.getReader();
  const url = new TextDecoder().decode((await reader.read()).value).match(/http:\/\/[\d.:]+/)?.[0];
  if (!url) throw new Error(await errors);
  return {
    url,
    pid: child.pid,
    async [Symbol.asyncDispose]() {
      child.kill();
      await Promise.all([reader.cancel(), errors, child.status]);
    },
  };
}
