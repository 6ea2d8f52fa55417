// Numbers beyond 2^53, which a double would round. They are kept as `JSON.rawJSON` values:
// leaves of a JSON tree that `JSON.stringify` writes as they came.
import { isExact, isObject } from "../json.ts";

const { rawJSON } = JSON as unknown as { rawJSON(text: string): unknown };

const WHOLE = /^\+?(-?\d+|0x[\da-f]+|0o[0-7]+)(?:\.0*)?$/i;

/** The number that YAML or a person spells as `source`, exactly if it is a long whole one. */
export function exactNumber(value: number, source: string): unknown {
  const digits = source.match(WHOLE)?.[1];
  return digits && !Number.isSafeInteger(value) ? rawJSON(String(BigInt(digits))) : value;
}

export function mayHoldLongNumber(json: string): boolean {
  return /\d{16}|\de\+?\d+\s*(?:[,\]}]|$)/i.test(json);
}

/** Parses JSON so that `JSON.stringify` gives every large number back as it was spelt. */
export function parseExactJson(text: string): unknown {
  if (!mayHoldLongNumber(text)) return JSON.parse(text);
  const revive = (_: string, value: unknown, context?: { source: string }): unknown =>
    typeof value === "number" && Math.abs(value) > Number.MAX_SAFE_INTEGER
      ? rawJSON(context!.source)
      : value;
  return JSON.parse(text, revive);
}

/** A number in a form that `<` and `>` compare exactly. */
export function magnitudeOf(value: unknown): number | bigint | undefined {
  if (typeof value === "number") return value;
  if (!isExact(value)) return undefined;
  const digits = value.rawJSON.match(WHOLE)?.[1];
  return digits ? BigInt(digits) : Number(value.rawJSON);
}

export function holdsExact(value: unknown): boolean {
  return isExact(value) ||
    (typeof value === "object" && value !== null && Object.values(value).some(holdsExact));
}

/** With doubles for exact numbers, for a library that knows no others. */
export function rounded<T>(value: T): T {
  return holdsExact(value) ? JSON.parse(JSON.stringify(value)) : value;
}

/** Whether two JSON values are equal, to the last digit and in any order of keys. */
export function isEqual(a: unknown, b: unknown): boolean {
  const [first, second] = [magnitudeOf(a), magnitudeOf(b)];
  if (first !== undefined && second !== undefined) return first <= second && first >= second;
  if (Array.isArray(a) && Array.isArray(b)) {
    return a.length === b.length && a.every((item, index) => isEqual(item, b[index]));
  }
  if (!isObject(a) || !isObject(b)) return a === b;
  const keys = Object.keys(a);
  return keys.length === Object.keys(b).length &&
    keys.every((key) => Object.hasOwn(b, key) && isEqual(a[key], b[key]));
}
