import { Buffer } from "node:buffer";
import { inflateRawSync } from "node:zlib";

/** A row of weights for each feature, as stored. `tests/accuracy/storing.ts` writes it. */
export interface StoredRows {
  /** Packed: the bytes of a `FeatureTable`. */
  features: string;
  /** Packed: signed bytes, a row for each feature. */
  rows: string;
  /** What a byte of 1 stands for. */
  scale: number;
}

/** The little-endian numbers that this base64 text holds, deflated. */
export function unpack<Numbers>(Kind: new (buffer: ArrayBuffer) => Numbers, text: string): Numbers {
  return new Kind(new Uint8Array(inflateRawSync(Buffer.from(text, "base64"))).buffer);
}

/** The 24 bits of an id that are stored. About one unseen feature in 70 passes for another. */
export const keyOf = (id: number): number => id >>> 8;

/** One for each value of a key's first two bytes. */
export const BUCKETS: number = 1 << 16;

/** Finds a feature's row of weights, in about one byte a feature. Rows are in the order of keys. */
export class FeatureTable {
  /** Each bucket's first row. */
  readonly #starts = new Int32Array(BUCKETS + 1);
  readonly #lastBytes: Uint8Array;

  /** @param bytes The number of keys in each bucket, then the last byte of each key. */
  constructor(bytes: Uint8Array) {
    for (let at = 0; at < BUCKETS; at++) this.#starts[at + 1] = this.#starts[at]! + bytes[at]!;
    this.#lastBytes = bytes.subarray(BUCKETS);
  }

  /** -1 for a feature that has no weights. */
  rowOf(id: number): number {
    const key = keyOf(id);
    const end = this.#starts[(key >> 8) + 1]!;
    for (let row = this.#starts[key >> 8]!; row < end; row++) {
      if (this.#lastBytes[row] === (key & 0xff)) return row;
    }
    return -1;
  }
}
