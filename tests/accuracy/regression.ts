// Fits a `Classifier`: one logistic regression for each label, by seeded AdaGrad.
import { Buffer } from "node:buffer";
import type { Weights } from "../../core/classifier/classifier.ts";
import type { Features } from "../../core/classifier/features.ts";

export interface Example {
  features: Features;
  /** The labels that it has. */
  labels: readonly string[];
  /** Labels of which nobody said whether it has them. It teaches nothing about those. */
  unknown?: readonly string[];
  /** How much a mistake on it costs; 1 by default. */
  weight?: number;
}

const DEFAULTS = {
  epochs: 12,
  step: 0.2,
  /** The L2 penalty on each weight, against the summed loss of all examples. */
  shrinkage: 0.3,
  /** The share of features hidden at random, which keeps a decision from resting on one word. */
  dropout: 0.2,
  /** A feature that occurs less often than this gets no weight. */
  minCount: 2,
  /** Only this many features are stored: those with the largest weights. */
  maxFeatures: 40_000,
};
export type Options = Partial<typeof DEFAULTS>;

/** Numbers from 0 to 1, the same for the same seed. */
export function randomNumbers(seed = 1): () => number {
  const state = Float64Array.of(seed);
  return () => {
    // This is `product % 2147483647`, which is several times slower.
    const product = state[0]! * 48271;
    return (state[0] = product - Math.floor(product / 2147483647) * 2147483647) / 2147483647;
  };
}

/** The same examples always give the same weights. */
export function fit(
  labels: readonly string[],
  examples: readonly Example[],
  options: Options = {},
): Weights {
  const { epochs, step, shrinkage, dropout, minCount, maxFeatures } = { ...DEFAULTS, ...options };
  const { ids, counts, encoded } = encode(examples, minCount);
  const columns = labels.map((label) => {
    const random = randomNumbers();
    const known = encoded.filter(({ example }) => !example.unknown?.includes(label));
    const weights = new Float64Array(ids.length);
    const squares = new Float64Array(ids.length).fill(0.01);
    const shown = new Int32Array(known.reduce((most, { rows }) => Math.max(most, rows.length), 0));
    let [bias, biasSquares] = [0, 0.01];
    for (let epoch = 0; epoch < epochs; epoch++) {
      const rate = step * Math.min(1, 2 * (1 - epoch / epochs));
      shuffle(known, random);
      for (const { example, rows, values } of known) {
        let [sum, size] = [0, 0];
        for (let at = 0; at < rows.length; at++) {
          if (random() < dropout) continue;
          shown[size++] = at;
          sum += weights[rows[at]!]! * values[at]!;
        }
        const chance = 1 / (1 + Math.exp(-bias - sum / (1 - dropout)));
        const error = (chance - Number(example.labels.includes(label))) * (example.weight ?? 1);
        bias -= rate * error / Math.sqrt(biasSquares += error * error);
        for (let index = 0; index < size; index++) {
          const at = shown[index]!;
          const row = rows[at]!;
          const slope = (error * values[at]! + shrinkage * weights[row]! / counts[row]!) /
            (1 - dropout);
          weights[row]! -= rate * slope / Math.sqrt(squares[row]! += slope * slope);
        }
      }
    }
    return { bias, weights };
  });
  return quantize(labels, ids, columns, maxFeatures);
}

/** Numbers the features that occur often enough, and restates each example by those numbers. */
function encode(examples: readonly Example[], minCount: number) {
  const seen = new Map<number, number>();
  for (const { features } of examples) {
    for (const id of features.ids) seen.set(id, (seen.get(id) ?? 0) + 1);
  }
  const ids = [...seen.keys()].filter((id) => seen.get(id)! >= minCount);
  const rowOf = new Map(ids.map((id, row) => [id, row]));
  const encoded = examples.map((example) => {
    const [rows, values]: [number[], number[]] = [[], []];
    example.features.ids.forEach((id, at) => {
      const row = rowOf.get(id);
      if (row === undefined) return;
      rows.push(row);
      values.push(example.features.values[at]!);
    });
    return { example, rows: Int32Array.from(rows), values: Float32Array.from(values) };
  });
  return { ids, counts: Float64Array.from(ids, (id) => seen.get(id)!), encoded };
}

export function shuffle<Item>(items: Item[], random: () => number): Item[] {
  for (let at = items.length - 1; at > 0; at--) {
    const other = Math.floor(random() * (at + 1));
    [items[at], items[other]] = [items[other]!, items[at]!];
  }
  return items;
}

function quantize(
  labels: readonly string[],
  ids: number[],
  columns: { bias: number; weights: Float64Array }[],
  maxFeatures: number,
): Weights {
  const rounded = (value: number) => Number(value.toPrecision(4));
  const scales = columns.map(({ weights }) =>
    rounded(weights.reduce((most, one) => Math.max(most, Math.abs(one)), 1e-6) / 127)
  );
  const kept = ids.map((id, row) => ({
    id,
    size: Math.max(...columns.map(({ weights }) => Math.abs(weights[row]!))),
    bytes: columns.map(({ weights }, label) => Math.round(weights[row]! / scales[label]!)),
  })).filter(({ bytes }) => bytes.some((byte) => byte !== 0))
    .sort((a, b) => b.size - a.size).slice(0, maxFeatures).sort((a, b) => a.id - b.id);
  return {
    labels: [...labels],
    biases: columns.map(({ bias }) => rounded(bias)),
    scales,
    ids: Buffer.from(Int32Array.from(kept, ({ id }) => id).buffer).toString("base64"),
    rows: Buffer.from(Int8Array.from(kept.flatMap(({ bytes }) => bytes)).buffer).toString("base64"),
  };
}
