// Admission collects a reason code for every fault and keeps unknown keys, so it asks about one
// value at a time. A number written as an integer arrives as a bigint: `2.0` is not an integer.
import { isObject, type JsonObject } from "../json.ts";
import { RFC_3339 } from "./formats.ts";

/** Each reason code, and whether it is raised. */
export type Faults = Record<string, boolean>;

export function raised(faults: Faults): string[] {
  return Object.keys(faults).filter((code) => faults[code]);
}

export function isText(value: unknown): value is string {
  return typeof value === "string" && value.trim() !== "";
}

export function isCount(value: unknown): value is bigint {
  return typeof value === "bigint" && value >= 0n;
}

export function isUpTo(top: number, value: unknown): boolean {
  const number = typeof value === "bigint" ? Number(value) : value;
  return Number.isFinite(number) && (number as number) >= 0 && (number as number) <= top;
}

export function isTime(value: unknown): boolean {
  return typeof value === "string" && RFC_3339.test(value);
}

export function isOneOf(words: readonly string[], value: unknown): boolean {
  return words.includes(value as string);
}

export function fits(pattern: RegExp, value: unknown): value is string {
  return typeof value === "string" && pattern.test(value);
}

export function isLongerThan(codePoints: number, value: unknown): boolean {
  return typeof value === "string" && value.length > codePoints && [...value].length > codePoints;
}

export function hasKeys(value: unknown, keys: readonly string[]): value is JsonObject {
  return isObject(value) && keys.every((key) => Object.hasOwn(value, key));
}

export function hasRepeats(values: readonly unknown[]): boolean {
  return new Set(values).size < values.length;
}
