import { keysOfServer } from "../catalog/search_keys.ts";
import type { Snapshot, SnapshotServer } from "./snapshot.ts";

/** An admitted snapshot of either version. */
export interface SnapshotReader {
  schema_version: 2 | 3;
  generated_at: string;
  server_count: number;
  /** The records that are filed under any of these keys. */
  under(keys: readonly string[]): SnapshotServer[];
  /** A line for each server: its slug, a space, and its source. */
  nameLines(): string[];
  records(): Iterable<SnapshotServer>;
}

export function slugsOf(snapshot: SnapshotReader): string[] {
  return snapshot.nameLines().map((line) => line.split(" ")[0]!);
}

export function readerOf({ servers, ...head }: Snapshot): SnapshotReader {
  return {
    ...head,
    under: (keys) => servers.filter((one) => keysOfServer(one).some((key) => keys.includes(key))),
    nameLines: () => servers.map(({ slug, source }) => `${slug} ${source.reference}`),
    records: () => servers,
  };
}
