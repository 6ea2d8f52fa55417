/**
 * Follows an MCP Registry: `sync`.
 *
 * This file goes through the pages and applies them. registry_api.ts fetches them, and
 * row_listing.ts turns a row into a catalog entry. Each step can be repeated, and the cursor is saved
 * last, so a run that is killed loses nothing.
 *
 * @module
 */
import { z } from "zod";
import type { Entry, ServerRecord } from "../../core/catalog/records.ts";
import { isScanOf, sourceDigest } from "../../core/catalog/scanned_source.ts";
import { REGISTRY_NAME, registryKey } from "../../core/catalog/search_keys.ts";
import { zTime } from "../../core/catalog/time.ts";
import { InputError } from "../../core/errors.ts";
import { canonicalJson, isObject, type JsonObject, nestsTooDeeply } from "../../core/json.ts";
import { withDigest } from "../candidates/candidate.ts";
import { type RegistryRow, rowOf } from "../candidates/registry_export.ts";
import { DownloadError } from "../catalog/download.ts";
import type { Store } from "../store/store.ts";
import { fetchLatest, fetchPage } from "./registry_api.ts";
import { type ExtraKind, listingOfRow } from "./row_listing.ts";

/** A change may be committed a while after the time that it carries. */
const OVERLAP_MS = 5 * 60_000;
const LONGEST_ROW = 256 * 1024;

const stateSchema = z.object({
  version: z.literal(1),
  /** All that changed before this has been applied. Absent until the first pass has ended. */
  since: z.string().optional(),
  /** The extra kinds that no pass has skipped. */
  include: z.array(z.string()).default([]),
  /** The pass that is under way. */
  pass: z.object({ cursor: z.string(), next_since: z.string() }).optional(),
});

export interface SyncOptions {
  /** Read every server again, and not only what changed. */
  full: boolean;
  include: readonly ExtraKind[];
  /** Tells how many scans it queued. */
  enqueue?(servers: ServerRecord[]): Promise<number>;
  onPage?(counts: SyncCounts): void;
}

export type SyncCounts = Record<
  "rows" | "added" | "updated" | "deleted" | "skipped" | "queued",
  number
>;

export async function sync(store: Store, url: string, options: SyncOptions): Promise<SyncCounts> {
  const counts = { rows: 0, added: 0, updated: 0, deleted: 0, skipped: 0, queued: 0 };
  const { full, include } = options;
  const saved = stateSchema.safeParse((await store.syncStates()).get(url)).data;
  // Rows that were skipped do not come again as changes.
  const goesOn = saved && !full && include.every((kind) => saved.include.includes(kind));
  let { since, pass }: Pick<z.infer<typeof stateSchema>, "since" | "pass"> = goesOn ? saved : {};
  // Changes are asked for in every version: `version=latest` would miss an older one's deletion.
  const query: Record<string, string> = since
    ? { updated_since: since }
    : { version: "latest", include_deleted: "true" };
  const cursors = new Set<string>();
  do {
    const page = await fetchPage(url, { ...query, ...pass && { cursor: pass.cursor } });
    await apply(store, url, page.rows, options, counts);
    const { nextCursor: cursor } = page;
    if (cursor && cursors.size === cursors.add(cursor).size) {
      throw new DownloadError(`The pages of ${url} go round in a circle`, "Tell its operator.");
    }
    const next_since = pass?.next_since ??
      new Date(page.sentAt.getTime() - OVERLAP_MS).toISOString();
    [since, pass] = cursor ? [since, { cursor, next_since }] : [next_since, undefined];
    await store.putSyncState(url, { version: 1, include, since, pass });
    options.onPage?.(counts);
  } while (pass);
  return counts;
}

/** The Registry that was followed before, if there was just one. */
export async function followedRegistry(store: Store): Promise<string> {
  const [url, ...others] = (await store.syncStates()).keys();
  if (url !== undefined && others.length === 0) return url;
  throw new InputError("Name the Registry to follow", "Give the address that comes before /v0.1.");
}

const isDeleted = ({ status }: RegistryRow): boolean => status?.toLowerCase() === "deleted";

async function apply(
  store: Store,
  url: string,
  sent: JsonObject[],
  { include, enqueue }: SyncOptions,
  counts: SyncCounts,
): Promise<void> {
  const current = await currentRows(store, url, sent, counts);
  const names = [...current.keys()];
  const keys = names.flatMap((name) => [registryKey(name), `slug:${slugOf(name)}`]);
  const held = await Array.fromAsync(
    store.entries({ slugs: await store.slugsUnder(keys), depth: 1 }),
  );
  const bySlug = new Map(held.map((entry) => [entry.server.slug, entry]));
  // One that was seeded or registered under a Registry name is that server, whatever its slug.
  const byName = Map.groupBy(held, ({ server }) => server.registry_name);
  const updates = [...current].flatMap(([name, raw]) =>
    (byName.get(name) ?? [undefined]).map((before) => ({ name, raw, before }))
  );
  const [changed, unscanned]: [ServerRecord[], ServerRecord[]] = [[], []];

  for (const { name, raw, before } of updates) {
    // Names that differ only in punctuation share a slug, which the operator may have used too.
    const slugs = [slugOf(name), withDigest(slugOf(name), name)];
    const row = rowOf(raw);
    const listing = isDeleted(row) ? undefined : listingOfRow(row, include);
    if (!listing && !isDeleted(row)) counts.skipped++;
    const server: ServerRecord | undefined = listing
      ? {
        ...listing,
        slug: before?.server.slug ?? slugs[bySlug.has(slugs[0]!) ? 1 : 0]!,
        added_at: before?.server.added_at ?? zTime(new Date()),
      }
      : before && isDeleted(row)
      ? { ...before.server, status: "deleted" }
      : undefined;
    if (!server) continue;
    const entry: Entry = { server, scans: before?.scans ?? [] };
    bySlug.set(server.slug, entry);
    if (canonicalJson(server) !== canonicalJson(before?.server ?? null)) {
      changed.push(server);
      counts[!listing ? "deleted" : before ? "updated" : "added"]++;
    }
    const [newest] = entry.scans;
    const isScanned = newest && isScanOf(server.source, newest) &&
      sourceDigest(server.source) === sourceDigest(before!.server.source);
    if (listing && !isScanned) unscanned.push(server);
  }
  await store.putServers(changed);
  await store.putRegistryRows(current);
  counts.queued += await enqueue?.(unscanned) ?? 0;
}

/** For each server whose latest version these rows bear on, the row that now stands for it. */
async function currentRows(
  store: Store,
  url: string,
  sent: JsonObject[],
  counts: SyncCounts,
): Promise<Map<string, JsonObject>> {
  const isUsable = (raw: JsonObject): boolean => {
    if (nestsTooDeeply(raw) || JSON.stringify(raw).length > LONGEST_ROW) return false;
    const { name } = rowOf(raw);
    return name !== null && name.length <= 200 && REGISTRY_NAME.test(name);
  };
  const rows = sent.filter(isUsable).map((raw) => ({ raw, row: rowOf(raw) }));
  counts.rows += sent.length;
  counts.skipped += sent.length - rows.length;
  const stored = await store.registryRows(rows.map(({ row }) => row.name!));
  const current = new Map<string, JsonObject>();
  for (const { raw, row } of rows) {
    const name = row.name!;
    const held = current.get(name) ?? stored.get(name);
    const isHeldVersion = isObject(held) && rowOf(held).version === row.version;
    if (row.isLatest === false && !isHeldVersion) continue;
    if (!isDeleted(row)) current.set(name, raw);
    else if (held) {
      // With this version gone, an earlier one may be the latest again.
      const latest = await fetchLatest(url, name);
      current.set(name, latest && isUsable(latest) && rowOf(latest).name === name ? latest : raw);
    }
  }
  return current;
}

function slugOf(name: string): string {
  return name.toLowerCase().slice(0, 180).split(/[^a-z0-9]+/).filter(Boolean).join("-");
}
