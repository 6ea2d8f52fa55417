import { Buffer } from "node:buffer";
import type { Weights } from "../../../core/classifier/classifier.ts";
import { decodeNumbers } from "../../../core/classifier/feature_table.ts";
import type { Example } from "../regression.ts";

/**
 * Keeps the features that move the examples' scores most. By weight alone, rare features would
 * crowd out common ones whose small weights count in every sentence.
 */
export function prune(weights: Weights, examples: readonly Example[], limit: number): Weights {
  const counts = new Map<number, number>();
  for (const { features } of examples) {
    for (const id of features.ids) counts.set(id, (counts.get(id) ?? 0) + 1);
  }
  const ids = decodeNumbers(Int32Array, weights.ids);
  const rows = decodeNumbers(Int8Array, weights.rows);
  const width = weights.labels.length;
  const kept = Array.from(ids, (id, at) => {
    const row = [...rows.subarray(at * width, (at + 1) * width)];
    return { id, row, effect: Math.hypot(...row) * Math.sqrt(counts.get(id)!) };
  }).sort((a, b) => b.effect - a.effect).slice(0, limit).sort((a, b) => a.id - b.id);
  return {
    ...weights,
    ids: Buffer.from(Int32Array.from(kept, ({ id }) => id).buffer).toString("base64"),
    rows: Buffer.from(Int8Array.from(kept.flatMap(({ row }) => row)).buffer).toString("base64"),
  };
}
