// A linear classifier with several labels. `features.ts` describes an item, this file scores it,
// and `tests/accuracy/regression.ts` fits the weights.
import { FeatureTable, type StoredRows, unpack } from "./feature_table.ts";

/** Fitted weights, as they are stored in a JSON file. They are log-odds, a column for each label. */
export interface Weights extends StoredRows {
  labels: string[];
  /** For each label, the log-odds of an item with no known feature. */
  biases: number[];
}

export class Classifier<Label extends string = string> {
  readonly labels: readonly Label[];
  readonly #weights: Weights;
  readonly #rows: Int8Array;
  readonly #table: FeatureTable;

  constructor(weights: Weights) {
    this.labels = weights.labels as Label[];
    this.#weights = weights;
    this.#rows = unpack(Int8Array, weights.rows);
    this.#table = new FeatureTable(unpack(Uint8Array, weights.features));
  }

  /** The log-odds of each label, in the order of `labels`. Above 0, it is likelier than not. */
  scores({ ids, values }: { ids: ArrayLike<number>; values: ArrayLike<number> }): number[] {
    const { biases, scale } = this.#weights;
    const width = biases.length;
    const sums = biases.map(() => 0);
    for (let index = 0; index < ids.length; index++) {
      const start = this.#table.rowOf(ids[index]!) * width;
      if (start < 0) continue;
      for (let label = 0; label < width; label++) {
        sums[label]! += this.#rows[start + label]! * values[index]!;
      }
    }
    return sums.map((sum, label) => biases[label]! + sum * scale);
  }

  /** The log-odds that one feature, with a value of 1, adds to the label in this column. */
  weightOf(id: number, column: number): number {
    const row = this.#table.rowOf(id);
    return row < 0 ? 0 : this.#rows[row * this.labels.length + column]! * this.#weights.scale;
  }
}
