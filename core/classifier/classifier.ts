// A linear classifier with several labels. `features.ts` describes an item, this file scores it,
// and `tests/accuracy/regression.ts` fits the weights.
import { decodeNumbers, FeatureTable } from "./feature_table.ts";

/** Fitted weights, as they are stored in a JSON file. */
export interface Weights {
  labels: string[];
  /** For each label, the log-odds of an item with no known feature. */
  biases: number[];
  /** For each label, the log-odds that a stored weight of 1 stands for. */
  scales: number[];
  /** Base64 of the features' ids, as little-endian 32-bit integers. */
  ids: string;
  /** Base64 of signed bytes: a row for each feature, a column for each label. */
  rows: string;
}

export class Classifier<Label extends string = string> {
  readonly labels: readonly Label[];
  readonly #weights: Weights;
  readonly #rows: Int8Array;
  readonly #table: FeatureTable;

  constructor(weights: Weights) {
    this.labels = weights.labels as Label[];
    this.#weights = weights;
    this.#rows = decodeNumbers(Int8Array, weights.rows);
    this.#table = new FeatureTable(decodeNumbers(Int32Array, weights.ids));
  }

  /** The log-odds of each label, in the order of `labels`. Above 0, it is likelier than not. */
  scores({ ids, values }: { ids: ArrayLike<number>; values: ArrayLike<number> }): number[] {
    const { biases, scales } = this.#weights;
    const width = biases.length;
    const sums = biases.map(() => 0);
    for (let index = 0; index < ids.length; index++) {
      const start = this.#table.rowOf(ids[index]!) * width;
      if (start < 0) continue;
      for (let label = 0; label < width; label++) {
        sums[label]! += this.#rows[start + label]! * values[index]!;
      }
    }
    return sums.map((sum, label) => biases[label]! + sum * scales[label]!);
  }

  /** The log-odds that one feature, with a value of 1, adds to the label in this column. */
  weightOf(id: number, column: number): number {
    const row = this.#table.rowOf(id);
    return row < 0
      ? 0
      : this.#rows[row * this.labels.length + column]! * this.#weights.scales[column]!;
  }
}
