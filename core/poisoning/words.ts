import { hash } from "../classifier/features.ts";

/** `getHTTPStatus`, `get_http_status` and `get-http-status` all give "get http status". */
export function wordsOf(identifier: string): string {
  if (/^[a-z]*$/.test(identifier)) return identifier;
  if (!/[A-Z]/.test(identifier)) return identifier.replace(/[\W_]+/g, " ").trim();
  return identifier.replace(/(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})|[\W_]+/g, " ")
    .toLowerCase().trim();
}

/** By their last letter. */
const ENDINGS: Record<string, string[]> = {
  d: ["ied", "ed"],
  e: ["e"],
  g: ["ing"],
  s: ["ies", "es", "'s", "ss", "s"],
  y: ["y"],
};

/** A number that the forms of a lower-case word share: "copy", "copies" and "copied". */
export function stemOf(word: string): number {
  if (word.charCodeAt(0) > 0x3ff) return hash(word, 0, Math.min(word.length, 5));
  const ending = ENDINGS[word[word.length - 1]!]
    ?.find((one) => word.length >= one.length + 3 && word.endsWith(one));
  const length = word.length - (ending && ending !== "ss" ? ending.length : 0);
  return hash(word, 0, Math.min(length, 8));
}
