/** A feature's name, hashed to 32 bits (FNV-1a). */
export function hash(text: string, start: number = 0, end: number = text.length): number {
  let id = 0x811c9dc5 | 0;
  for (let at = start; at < end; at++) id = Math.imul(id ^ text.charCodeAt(at), 0x01000193);
  return id;
}

/** The feature that stands for two others in this order, such as a field and a word in it. */
export function pair(first: number, second: number): number {
  const mixed = Math.imul(first ^ (first >>> 15), 0x2c1b3c6d) + second | 0;
  return Math.imul(mixed ^ (mixed >>> 13), 0x297a2d39);
}

/** What a classifier sees of one item. A feature that is added twice counts twice. */
export class Features {
  readonly ids: number[] = [];
  readonly values: number[] = [];

  /** Adds a feature by its name, or by a number from `hash` or `pair`, which is faster. */
  add(feature: string | number, value: number = 1): void {
    this.ids.push(typeof feature === "string" ? hash(feature) : feature);
    this.values.push(value);
  }
}
