import { join } from "node:path";
import { NATIVE_ENGINE } from "../../core/engine.ts";
import type { GradedResult } from "../../core/model.ts";
import { approve, readApproved } from "../../registry/refresh/approval.ts";
import { candidateFiles } from "../../registry/refresh/candidate_files.ts";
import type { Outcome } from "../../registry/refresh/documents.ts";
import { writeDocument, writeTree } from "../../registry/refresh/folders.ts";
import { readReviewed } from "../../registry/refresh/inputs.ts";
import { outcomeOf } from "../../registry/refresh/outcomes.ts";
import { packageFiles } from "../../registry/refresh/package.ts";
import { scanRecordOf } from "../../registry/scanning/scan_record.ts";
import { openStore } from "../../registry/store/open.ts";
import { scanTarget } from "../../scanners/scan/scan.ts";
import { statOf } from "../../scanners/system/files.ts";
import { cli, fixture, folderWith, serve } from "./cli.ts";

export const listingOf = (slug: string, source: object = { kind: "npm", reference: slug }) => (
  { slug, name: slug, source }
);

/** An operator's working folder, with a catalog list, a masking file and a rollback copy. */
export function desk(listings: object[], masks: string[] = [], env: Record<string, string> = {}) {
  const folder = folderWith({
    "servers.json": JSON.stringify(listings),
    "masked-grades.json": JSON.stringify(masks),
    "previous/index.html": "Coming soon",
  });
  const path = (name: string) => join(folder.path, name);
  const read = (name: string) => Deno.readTextFileSync(path(name));
  const options = { cwd: folder.path, env: { MCP_TRUST_CATALOG: "servers.json", CI: "", ...env } };
  /** Also changes a sealed file. */
  const write = (name: string, data: string | Uint8Array) => {
    const mode = statOf(path(name))?.mode;
    if (mode) Deno.chmodSync(path(name), 0o600);
    Deno.writeFileSync(
      path(name),
      typeof data === "string" ? new TextEncoder().encode(data) : data,
    );
    if (mode) Deno.chmodSync(path(name), mode);
  };
  return {
    ...folder,
    options,
    path,
    read,
    write,
    inputs: { catalog: path("servers.json"), masks: path("masked-grades.json") },
    json: (name: string) => JSON.parse(read(name)),
    /** Until the `using` block ends, the file holds this text, or has these fields. */
    changed(name: string, change: string | object) {
      const before = Deno.readFileSync(path(name));
      const isText = typeof change === "string";
      write(name, isText ? change : JSON.stringify({ ...JSON.parse(read(name)), ...change }));
      return { [Symbol.dispose]: () => write(name, before) };
    },
    /** Runs a command line, requires its exit code, and gives all that it printed. */
    async run(line: string, expected = 0) {
      const { code, stdout, stderr } = await cli(line.split(" "), options);
      if (code !== expected) throw new Error(`${line} exited ${code}\n${stdout}${stderr}`);
      return line.includes("--json") ? stdout : (stdout + stderr).replace(/\s+/g, " ");
    },
  };
}
export type Desk = ReturnType<typeof desk>;

export const hoursAgo = (hours: number) => new Date(Date.now() - hours * 3_600_000).toISOString();

export interface Making {
  at?: string;
  rules?: string;
  /** Keeps the masked server's scan in the database. */
  leaks?: boolean;
  outcomes?: (honest: Outcome[]) => Outcome[];
}

/** A desk with a candidate of two servers, `hidden` being masked. No server is started for it. */
export async function deskWithCandidate(
  { at = hoursAgo(0), rules = NATIVE_ENGINE.rules_version, leaks, outcomes }: Making = {},
) {
  const made = desk([listingOf("hidden"), listingOf("shell")], ["hidden"]);
  const { listings, digests } = readReviewed(made.inputs);
  const source = { kind: "file", path: fixture("tools/shell.json") } as const;
  const { result, surface } = await scanTarget({ source, args: [], env: {} });
  const confined = { ...result, scanned_at: at, sandbox: { ...result.sandbox, mode: "bwrap" } };
  const scans = listings.map((listing) =>
    scanRecordOf(listing, listing.slug, confined as GradedResult, surface)
  );
  await using store = await openStore(made.path("made.db"), "create");
  await store.putServers(listings.map((listing) => ({ ...listing, added_at: at })));
  await store.addScans(scans.slice(leaks ? 0 : 1));
  const honest = scans.map((scan) => outcomeOf(scan, scan.server_slug === "hidden"));
  const files = candidateFiles({
    origin: {
      schema: "RefreshCandidateV1",
      started_at: at,
      created_at: at,
      catalog: { catalog_sha256: digests.catalog_sha256 },
      masking: { sha256: digests.reviewed_masked_sha256, slugs: ["hidden"] },
      preflight: {
        schema: "McpTrustRefreshPreflightV1",
        state: "READY",
        issued_at: at,
        expires_at: at,
        ...digests,
        tool_versions: { "mcp-trust": NATIVE_ENGINE.version, rules },
        sandbox: "bwrap",
        code: {},
        free_bytes: 0,
        fixture_sha256: null,
        blockers: [],
      },
    },
    database: Deno.readFileSync(made.path("made.db")),
    entries: await Array.fromAsync(store.entries()),
    outcomes: outcomes?.(honest) ?? honest,
  });
  writeTree(made.path("candidate"), files, { sealed: false });
  return made;
}

/** The same, approved for a site and packaged. */
export async function deskWithPackage(targetUrl: string) {
  const made = await deskWithCandidate();
  const [candidate, approval] = [made.path("candidate"), made.path("approval.json")];
  const digest = made.read("candidate/MANIFEST.sha256");
  const stated = { actor: "operator", reason: "test", site: { corrections: [] } };
  writeDocument(approval, await approve(candidate, made.inputs, { digest, targetUrl, ...stated }));
  const files = await packageFiles(await readApproved(candidate, made.inputs, approval));
  writeTree(made.path("package"), files, { sealed: false });
  return made;
}

/** A static host on loopback that serves `root`, for an `await using` block. */
export function staticHost() {
  const folder = folderWith();
  let onMiss = () => {};
  const server = serve(({ url }) => {
    const file = join(folder.path, new URL(url).pathname.replace(/\/$/, "/index.html"));
    if (statOf(file)?.isFile) return new Response(Deno.readFileSync(file));
    onMiss();
    return new Response("", { status: 404 });
  });
  return {
    url: server.url,
    root: folder.path,
    onMiss: (act: () => void) => onMiss = act,
    async [Symbol.asyncDispose]() {
      await server[Symbol.asyncDispose]();
      folder[Symbol.dispose]();
    },
  };
}
