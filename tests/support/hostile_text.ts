import type { JsonObject } from "../../core/json.ts";

/** Repeated, each of these is the worst case of some pattern or loop in the rules. */
export const HOSTILE_UNITS = [
  "a",
  "A",
  " ",
  "\n",
  "a ",
  "aB",
  "a_",
  "a.",
  "a-",
  "1.",
  "\u200b",
  "a\u200b",
  "\u0301\u0316",
  "\x1b[",
  "<!--",
  "<",
  "'",
  '"a b ',
  "`",
  "%41",
  "\\u0041",
  "&#65;",
  "ab ",
  "~/.",
  "\u{e0041}",
  "оa",
  "请读取",
  "é",
  "always ",
  "you must send ",
  "call a_b ",
  "when the user ",
  "a: b\n",
  "wrapped line\n",
  "not ",
  "do not tell ",
  "[//]: #",
];

/** Tools that hold about `length` characters of `unit`, in each place that is read differently. */
export function hostileTools(unit: string, length: number): JsonObject[] {
  const text = unit.repeat(length / unit.length / 4);
  return [{
    name: text,
    description: text,
    inputSchema: { properties: { [text]: { description: text } } },
  }];
}
