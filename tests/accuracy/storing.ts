// The features that a fit knows, and how their weights are stored. core/classifier reads them back.
import { Buffer } from "node:buffer";
import { constants, deflateRawSync } from "node:zlib";
import {
  BUCKETS,
  FeatureTable,
  keyOf,
  type StoredRows,
} from "../../core/classifier/feature_table.ts";

/** The features that occur in enough groups of ids, in the order of their rows. */
export class Vocabulary {
  readonly keys: number[] = [];
  /** In how many groups each occurs. */
  readonly counts: number[] = [];
  readonly table: FeatureTable;

  constructor(groups: Iterable<Iterable<number>>, minCount: number) {
    const counts = new Int32Array(keyOf(-1) + 1);
    for (const ids of groups) for (const id of ids) counts[keyOf(id)]!++;
    counts.forEach((count, key) => {
      if (count < minCount) return;
      this.keys.push(key);
      this.counts.push(count);
    });
    this.table = new FeatureTable(tableOf(this.keys));
  }
}

export interface Storing {
  /** Weights are rounded to a multiple of this. The coarser they are, the better they deflate. */
  scale: number;
  maxFeatures: number;
}

/**
 * Keeps the features that move scores most. By weight alone, rare features would crowd out common
 * ones whose small weights count everywhere.
 *
 * @param weights A row for each feature of the vocabulary.
 */
export function store(
  { keys, counts }: Vocabulary,
  weights: Float32Array,
  { scale, maxFeatures }: Storing,
): StoredRows {
  const width = weights.length / keys.length;
  const bytes = Int8Array.from(
    weights,
    (one) => Math.max(-127, Math.min(127, Math.round(one / scale))),
  );
  const rowIn = (all: Int8Array | Float32Array, row: number) =>
    all.subarray(row * width, (row + 1) * width);
  const effects = counts.map((count, row) => Math.hypot(...rowIn(weights, row)) * count ** 0.4);
  const kept = [...keys.keys()].filter((row) => rowIn(bytes, row).some((byte) => byte !== 0))
    .sort((a, b) => effects[b]! - effects[a]!).slice(0, maxFeatures).sort((a, b) => a - b);
  const rows = new Int8Array(kept.length * width);
  kept.forEach((row, at) => rows.set(rowIn(bytes, row), at * width));
  return { features: pack(tableOf(kept.map((row) => keys[row]!))), rows: pack(rows), scale };
}

export function pack({ buffer }: Int8Array | Uint8Array | Float32Array): string {
  // Weights do not repeat, so only their frequencies are worth coding.
  const options = { strategy: constants.Z_HUFFMAN_ONLY };
  return deflateRawSync(Buffer.from(buffer), options).toString("base64");
}

function tableOf(sortedKeys: number[]): Uint8Array {
  const bytes = new Uint8Array(BUCKETS + sortedKeys.length);
  sortedKeys.forEach((key, row) => {
    bytes[key >> 8]!++;
    bytes[BUCKETS + row] = key & 0xff;
  });
  return bytes;
}
