/** Some of a catalog's rows, by their places in it. It takes one bit for each row. */
export class RowSet {
  readonly #bits: Int32Array;

  constructor(rows: number) {
    this.#bits = new Int32Array(Math.ceil(rows / 32));
  }

  static where<Row>(rows: readonly Row[], fits: (row: Row) => boolean): RowSet {
    const set = new RowSet(rows.length);
    rows.forEach((row, place) => fits(row) && set.add(place));
    return set;
  }

  /** The rows that are in each of the sets, as a new set. */
  static intersection([first, ...others]: [RowSet, ...RowSet[]]): RowSet {
    const result = new RowSet(first.#bits.length * 32);
    const bits = result.#bits;
    bits.set(first.#bits);
    for (const other of others) {
      const mask = other.#bits;
      for (let index = 0; index < bits.length; index++) bits[index]! &= mask[index]!;
    }
    return result;
  }

  get size(): number {
    let size = 0;
    for (let word of this.#bits) {
      // Counts the bits in pairs, then in fours, then all together.
      word -= (word >>> 1) & 0x55555555;
      word = (word & 0x33333333) + ((word >>> 2) & 0x33333333);
      size += Math.imul((word + (word >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
    }
    return size;
  }

  add(place: number): void {
    this.#bits[place >> 5]! |= 1 << (place & 31);
  }

  has(place: number): boolean {
    return (this.#bits[place >> 5]! & 1 << (place & 31)) !== 0;
  }

  /** Takes out each row that does not fit. */
  keep(fits: (place: number) => boolean): void {
    const bits = this.#bits;
    for (let index = 0; index < bits.length; index++) {
      for (let rest = bits[index]!; rest !== 0; rest &= rest - 1) {
        const lowest = rest & -rest;
        if (!fits(index * 32 + 31 - Math.clz32(lowest))) bits[index]! ^= lowest;
      }
    }
  }
}
