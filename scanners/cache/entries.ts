import { basename, join } from "node:path";
import { cacheRecord, readRecord, SHELVES } from "../system/cache_records.ts";
import { readText, statOf } from "../system/files.ts";
import { cacheFolder } from "../system/machine.ts";
import { filesBelow } from "../system/untrusted_files.ts";

export const KINDS = ["packages", "guarded", "records"] as const;
export type Kind = typeof KINDS[number];

export interface Entry {
  kind: Kind;
  path: string;
  bytes: number;
  usedAt: number;
}

/** The stored folders that a guarded server starts from, for as long as its lock names `digest`. */
interface GuardedTree {
  lock: string;
  digest: string;
  folders: string[];
}

const BLOCK_BYTES = 512;

/** Keeps a guarded server's packages from eviction, in place of those it had before. */
export function keepForGuard(server: unknown, tree: GuardedTree): void {
  cacheRecord<GuardedTree>("guarded", [tree.lock, server]).write(tree);
}

export function entriesOfCache(): Entry[] {
  const records = (shelf: string): string[] => pathsIn(shelf, /^[0-9a-f]{32}\.json$/);
  const guarded = new Set(
    records("guarded").flatMap((path) => readRecord<GuardedTree>(path) ?? [])
      .filter(isPinned).flatMap(({ folders }) => folders.map((folder) => basename(folder))),
  );
  const packages = pathsIn("packages", /^[0-9a-f]{24}$/).map((path): Entry => ({
    kind: guarded.has(basename(path)) ? "guarded" : "packages",
    path,
    bytes: sizeOfPackage(path),
    usedAt: statOf(path)?.mtime?.getTime() ?? 0,
  }));
  const others = SHELVES.filter((shelf) => shelf !== "guarded").flatMap(records)
    .flatMap((path): Entry[] => {
      const info = statOf(path);
      if (!info) return [];
      const usedAt = Math.max(Number(info.atime), Number(info.mtime));
      return [{ kind: "records", path, bytes: onDisk(info), usedAt }];
    });
  return [...packages, ...others];
}

function isPinned({ lock, digest }: GuardedTree): boolean {
  try {
    return statOf(lock) !== undefined && readText(lock).includes(digest);
  } catch {
    // A lock that cannot be read just now may still name it.
    return true;
  }
}

function pathsIn(part: string, pattern: RegExp): string[] {
  const folder = join(cacheFolder(), part);
  return (statOf(folder)?.isDirectory ? [...Deno.readDirSync(folder)] : [])
    .filter(({ name }) => pattern.test(name)).map(({ name }) => join(folder, name));
}

/** A stored folder never changes, so it is measured once. */
export function sizeOfPackage(folder: string): number {
  const record = cacheRecord<number>("sizes", basename(folder));
  let bytes = record.read();
  if (bytes === undefined) {
    bytes = filesBelow(folder).reduce((sum, { info }) => sum + onDisk(info), 0);
    if (statOf(folder)) record.write(bytes);
  }
  return bytes;
}

function onDisk({ size, blocks }: Deno.FileInfo): number {
  return blocks ? blocks * BLOCK_BYTES : size;
}
