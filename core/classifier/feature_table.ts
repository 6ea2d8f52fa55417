import { Buffer } from "node:buffer";

/** The numbers that this base64 text holds, little-endian. */
export function decodeNumbers<Numbers>(
  Kind: new (buffer: ArrayBuffer) => Numbers,
  base64: string,
): Numbers {
  return new Kind(new Uint8Array(Buffer.from(base64, "base64")).buffer);
}

/** Finds a feature's row of weights, several times faster than a `Map` is built or read. */
export class FeatureTable {
  /** Open-addressed pairs: a feature's id, then its row counted from 1. */
  readonly #slots: Int32Array;

  constructor(ids: Int32Array) {
    this.#slots = new Int32Array(4 << Math.ceil(Math.log2(ids.length + 1)));
    for (let row = 0; row < ids.length; row++) {
      const slot = this.#slotOf(ids[row]!);
      this.#slots[slot] = ids[row]!;
      this.#slots[slot + 1] = row + 1;
    }
  }

  /** -1 for a feature that has no weights. */
  rowOf(id: number): number {
    return this.#slots[this.#slotOf(id) + 1]! - 1;
  }

  #slotOf(id: number): number {
    const slots = this.#slots;
    const mask = slots.length - 2;
    let slot = (id ^ (id >>> 15)) << 1 & mask;
    while (slots[slot + 1] !== 0 && slots[slot] !== id) slot = (slot + 2) & mask;
    return slot;
  }
}
