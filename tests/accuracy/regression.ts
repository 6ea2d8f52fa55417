// Fits a `Classifier`: one logistic regression for each label, by seeded AdaGrad.
import type { Weights } from "../../core/classifier/classifier.ts";
import type { Features } from "../../core/classifier/features.ts";
import { store, Vocabulary } from "./storing.ts";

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
  scale: 0.1,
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
  const { epochs, step, shrinkage, dropout, minCount, ...storing } = { ...DEFAULTS, ...options };
  const vocabulary = new Vocabulary(examples.map(({ features }) => features.ids), minCount);
  const { counts } = vocabulary;
  const encoded = examples.map((example) => encode(example, vocabulary));
  const matrix = new Float32Array(counts.length * labels.length);
  const biases = labels.map((label, column) => {
    const random = randomNumbers();
    const known = encoded.filter(({ example }) => !example.unknown?.includes(label));
    const weights = new Float32Array(counts.length);
    const squares = new Float32Array(counts.length).fill(0.01);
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
    weights.forEach((weight, row) => matrix[row * labels.length + column] = weight);
    return Number(bias.toPrecision(4));
  });
  return { labels: [...labels], biases, ...store(vocabulary, matrix, storing) };
}

/** Restates an example by the rows of its known features. */
function encode(example: Example, { table }: Vocabulary) {
  const [rows, values]: [number[], number[]] = [[], []];
  example.features.ids.forEach((id, at) => {
    const row = table.rowOf(id);
    if (row < 0) return;
    rows.push(row);
    values.push(example.features.values[at]!);
  });
  return { example, rows: Int32Array.from(rows), values: Float32Array.from(values) };
}

export function shuffle<Item>(items: Item[], random: () => number): Item[] {
  for (let at = items.length - 1; at > 0; at--) {
    const other = Math.floor(random() * (at + 1));
    [items[at], items[other]] = [items[other]!, items[at]!];
  }
  return items;
}
