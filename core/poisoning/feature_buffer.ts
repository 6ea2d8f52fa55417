import { Features } from "../classifier/features.ts";

const SLOTS = 1 << 11;
/** More than a span of the greatest length can have. */
const CAPACITY = 1 << 13;

/**
 * The features of one span at a time, in memory that is used again for the next. It counts a
 * feature once, so that repeating honest words outweighs nothing.
 */
export class FeatureBuffer {
  readonly #ids = new Int32Array(CAPACITY);
  readonly #values = new Float64Array(CAPACITY);
  /** For a hash of an id, the place where it may be. An entry left by an earlier span is harmless. */
  readonly #places = new Uint16Array(SLOTS);
  #size = 0;

  clear(): void {
    this.#size = 0;
  }

  add(id: number, value: number): void {
    const slot = (id ^ (id >>> 15)) & (SLOTS - 1);
    const place = this.#places[slot]!;
    if (place < this.#size && this.#ids[place] === id) return;
    this.#places[slot] = this.#size;
    this.#ids[this.#size] = id;
    this.#values[this.#size++] = value;
  }

  /** Valid until the next `clear`. */
  view(): { ids: Int32Array; values: Float64Array } {
    return { ids: this.#ids.subarray(0, this.#size), values: this.#values.subarray(0, this.#size) };
  }

  copy(): Features {
    const features = new Features();
    for (let at = 0; at < this.#size; at++) features.add(this.#ids[at]!, this.#values[at]!);
    return features;
  }
}
