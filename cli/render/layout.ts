import stringWidth from "fast-string-width";
import { wrapAnsi } from "fast-wrap-ansi";
import { plural } from "../../core/strings.ts";

export const WIDTH = 80;

/** Wraps text to the page, its later lines indented to stand under the first. */
export function hanging(lead: string, text: string): string {
  const indent = stringWidth(lead);
  return lead +
    wrapAnsi(text, WIDTH - indent, { hard: true }).replaceAll("\n", `\n${" ".repeat(indent)}`);
}

/** Cuts text to a width in columns. */
export function fit(text: string, width: number): string {
  // No character is narrower than nothing, but a long text need not be measured whole.
  const start = text.slice(0, width * 4);
  if (start === text && stringWidth(text) <= width) return text;
  return `${wrapAnsi(start, width - 1, { hard: true, wordWrap: false }).split("\n")[0]}…`;
}

/** As many names as fit in a width, then a count of the rest. */
export function someOf(names: readonly string[], width: number): string {
  const listOf = (count: number): string =>
    names.slice(0, count).map((name) => fit(name, 48)).join(", ") +
    (count < names.length ? ` and ${plural(names.length - count, "other")}` : "");
  let count = 1;
  while (count < names.length && stringWidth(listOf(count + 1)) <= width) count++;
  return listOf(count);
}
