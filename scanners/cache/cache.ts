/**
 * Keeps the cache within its limit, and shows and clears it for the `cache` command.
 *
 * entries.ts lists what is there. Packages are stored by packages/store.ts, and records by
 * system/cache_records.ts. Nothing else in the folder is touched, as it may be a shared one.
 *
 * @module
 */
import { dirname, join } from "node:path";
import { InputError } from "../../core/errors.ts";
import { LIMITS, MIB } from "../../core/limits.ts";
import { removeTree, rename, statOf } from "../system/files.ts";
import { claimFolder } from "../system/folder_lock.ts";
import { cacheFolder } from "../system/machine.ts";
import { createScratch, removeAbandonedDrafts } from "../system/scratch.ts";
import { entriesOfCache, type Entry, type Kind, KINDS, sizeOfPackage } from "./entries.ts";

export interface CacheUsage {
  folder: string;
  limit_bytes: number;
  bytes: number;
  kinds: Record<Kind, { count: number; bytes: number }>;
}

export function cacheLimit(): number {
  const given = Deno.env.get("MCP_TRUST_CACHE_MIB")?.trim();
  if (!given) return LIMITS.cacheBytes;
  if (/^\d+$/.test(given)) return Number(given) * MIB;
  throw new InputError(
    `MCP_TRUST_CACHE_MIB is "${given}", which is not a whole number`,
    "Give the cache's limit in MiB, such as 4096.",
  );
}

export function cacheUsage(): CacheUsage {
  const entries = entriesOfCache();
  const kinds = Object.fromEntries(KINDS.map((kind) => {
    const own = entries.filter((entry) => entry.kind === kind);
    return [kind, { count: own.length, bytes: bytesOf(own) }];
  })) as CacheUsage["kinds"];
  return { folder: cacheFolder(), limit_bytes: cacheLimit(), bytes: bytesOf(entries), kinds };
}

/** Measuring reads every entry, which a worker must not do for each package that it stores. */
const MEASURE_EVERY_MS = 30_000;
let measured: { folder: string; bytes: number; at: number } | undefined;

/**
 * Removes what was used longest ago until the cache fits. Guarded servers' packages stay.
 *
 * @param added The package that has just been stored.
 */
export function trimCache(limit: number, added: string): void {
  if (measured?.folder === cacheFolder() && performance.now() - measured.at < MEASURE_EVERY_MS) {
    measured.bytes += sizeOfPackage(added);
    if (measured.bytes <= limit) return;
  }
  const entries = entriesOfCache().sort((a, b) => a.usedAt - b.usedAt);
  measured = { folder: cacheFolder(), bytes: bytesOf(entries), at: performance.now() };
  for (const entry of entries) {
    if (measured.bytes <= limit) return;
    if (entry.kind !== "guarded" && evict(entry)) measured.bytes -= entry.bytes;
  }
}

/** Removes all that is not in use right now, and returns its size. */
export function clearCache({ guardedToo }: { guardedToo: boolean }): number {
  const store = join(cacheFolder(), "packages");
  if (statOf(store)) removeAbandonedDrafts(store);
  return bytesOf(
    entriesOfCache().filter(({ kind }) => guardedToo || kind !== "guarded").filter(evict),
  );
}

function evict({ kind, path }: Entry): boolean {
  try {
    if (kind === "records") {
      removeTree(path);
      return true;
    }
    using claim = claimFolder(path);
    if (!claim) return false;
    // Moved first, so that a kill leaves no half of a package under its name.
    using draft = createScratch(dirname(path));
    rename(path, join(draft.path, "evicted"));
    return true;
  } catch {
    // Another run got there first, or it is not ours to remove.
    return false;
  }
}

function bytesOf(entries: Entry[]): number {
  return entries.reduce((sum, { bytes }) => sum + bytes, 0);
}
