/**
 * Schema version 3: JSON Lines in ASCII, laid out so that a look-up reads only a few of them.
 *
 *     a header
 *     the index: lines of one width, sorted, each ["KEY'S HASH","RECORD'S OFFSET","ITS LENGTH"]
 *     one line with every server's slug and source, for near matches
 *     a line for each record, as version 2 defines it; offsets count from the first
 *
 * @module
 */
import { keysOfServer, type Named } from "../catalog/search_keys.ts";
import { sha256Hex } from "../digest.ts";
import { asciiJson } from "../text/printable.ts";
import type { SnapshotReader } from "./reader.ts";
import type { Snapshot, SnapshotServer } from "./snapshot.ts";

/** How every such file starts. */
export const INDEXED_START = '{"schema":"mcp-trust-snapshot.v3",';

const LONGEST_HEADER = 512;
const INDEX_WIDTH = 43;
const RECORDS_AT_ONCE_BYTES = 4 << 20;

type Dates = Pick<Snapshot, "generated_at" | "generated_from_scan_at">;

export interface Header extends Dates {
  server_count: number;
  index_lines: number;
  names_bytes: number;
  records_bytes: number;
}

/** Gives the text between two offsets, or less at the end of the file. */
export type ReadRange = (start: number, end: number) => string;

export function lineOf(value: unknown): string {
  return `${asciiJson(JSON.stringify(value))}\n`;
}

/** All that comes before the records. `length` is that of a record's line. */
export function frontOf(dates: Dates, records: readonly (Named & { length: number })[]): string {
  let offset = 0;
  const index = records.flatMap((record) => {
    const start = offset;
    offset += record.length;
    return keysOfServer(record).map((key) => indexLine(key, start, record.length));
  }).sort();
  const names = lineOf(records.map(({ slug, source }) => [slug, source.kind, source.reference]));
  const header = {
    schema: "mcp-trust-snapshot.v3",
    generated_at: dates.generated_at,
    generated_from_scan_at: dates.generated_from_scan_at,
    server_count: records.length,
    index_lines: index.length,
    names_bytes: names.length,
    records_bytes: offset,
  };
  return lineOf(header) + index.join("") + names;
}

export function indexedText(snapshot: Dates & Pick<Snapshot, "servers">): string {
  const lines = snapshot.servers.map(lineOf);
  const records = snapshot.servers.map((one, index) => ({ ...one, length: lines[index]!.length }));
  return frontOf(snapshot, records) + lines.join("");
}

/** The header, and where each part starts. */
export function layoutOf(
  read: ReadRange,
): { header: Header; index: number; names: number; records: number } {
  const [line = ""] = read(0, LONGEST_HEADER).split("\n");
  const header: Header = JSON.parse(line);
  const names = line.length + 1 + header.index_lines * INDEX_WIDTH;
  return { header, index: line.length + 1, names, records: names + header.names_bytes };
}

/** Reads a file that has been admitted. */
export function indexedReader(read: ReadRange): SnapshotReader {
  const { header, ...start } = layoutOf(read);
  const entryAt = (line: number): [string, string, string] =>
    JSON.parse(read(start.index + line * INDEX_WIDTH, start.index + (line + 1) * INDEX_WIDTH));

  function* entriesOf(key: string): Generator<[offset: number, length: number]> {
    const hash = hashOf(key);
    let low = 0;
    for (let high = header.index_lines; low < high;) {
      const middle = (low + high) >>> 1;
      if (entryAt(middle)[0] < hash) low = middle + 1;
      else high = middle;
    }
    for (; low < header.index_lines; low++) {
      const [found, offset, length] = entryAt(low);
      if (found !== hash) return;
      yield [start.records + Number(offset), Number(length)];
    }
  }

  return {
    schema_version: 3,
    generated_at: header.generated_at,
    server_count: header.server_count,
    under: (keys) =>
      [...new Map(keys.flatMap((key) => [...entriesOf(key)]))]
        .map(([offset, length]) => JSON.parse(read(offset, offset + length))),
    nameLines: () =>
      JSON.parse(read(start.names, start.records))
        .map((name: string[]) => `${name[0]} ${name[2]}`),
    *records(): Generator<SnapshotServer> {
      for (const line of linesFrom(read, start.records)) yield JSON.parse(line);
    },
  };
}

/** Each whole line from an offset on, with its line break. It stops at one that is too long. */
export function* linesFrom(read: ReadRange, offset: number): Generator<string> {
  while (true) {
    const lines = read(offset, offset + RECORDS_AT_ONCE_BYTES).split("\n").slice(0, -1);
    if (lines.length === 0) return;
    for (const line of lines) {
      offset += line.length + 1;
      yield `${line}\n`;
    }
  }
}

function hashOf(key: string): string {
  return sha256Hex(key).slice(0, 16);
}

function indexLine(key: string, offset: number, length: number): string {
  return `["${hashOf(key)}","${String(offset).padStart(9, "0")}","${
    String(length).padStart(7, "0")
  }"]\n`;
}
