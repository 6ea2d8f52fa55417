import stringWidth from "fast-string-width";
import { isObject } from "../../../core/json.ts";
import { clip } from "../../../core/strings.ts";
import { lineDiff, printableLine } from "../../../core/text/diff.ts";
import type { Paint } from "../../../core/text/paint.ts";
import { printable } from "../../../core/text/printable.ts";
import { redactTokens } from "../../../core/text/secrets.ts";
import { type Failure, type Place, showPlace, type TestResult } from "../results.ts";

const WIDEST = 100;
const MOST_DIFF_LINES = 60;
const MOST_VALUE_LINES = 16;
const STDERR_LINES = 10;
const LIBRARY_FRAME = /^\s+at .*(?:node:|ext:|node_modules|\/npm\/)|^Node\.js v/;

/** What went wrong in one test, with the end of its server's stderr. */
export function renderResult(result: TestResult, paint: Paint): string {
  const { failures, name, place, stderr, server, status } = result;
  const level = status === "warned" ? "warning" : "error";
  return failures.map((failure, index) => {
    const isLast = index === failures.length - 1;
    const context = {
      level,
      test: place,
      subject: place ? undefined : name,
    } as const;
    return renderFailure(failure, paint, {
      ...context,
      ...isLast && { stderr, server },
    });
  }).join("\n\n");
}

interface Context {
  level?: "error" | "warning";
  /** The line of the test's name, shown above the line at fault. */
  test?: Place;
  /** What failed, where there is no file to point into. */
  subject?: string;
  server?: string;
  stderr?: string;
}

/** A failure as a compiler would show it: the place, the line, a mark under it, then the detail. */
export function renderFailure(
  failure: Failure,
  paint: Paint,
  context: Context = {},
): string {
  const { title, place, label, help } = failure;
  const { level = "error", test, subject, server = "" } = context;
  const margin = " ".repeat(String(place?.line ?? "").length + 1);
  const colour = level === "error" ? "red" : "yellow";
  const row = (text: string, number?: number): string =>
    `${paint("cyan", `${String(number ?? "").padStart(margin.length)} |`)} ${text}`.trimEnd();
  const note = (text: string): string => `${margin} ${paint("cyan", "=")} ${text}`;
  const said = label && clip(printable(label), 400);

  const excerpt: string[] = [];
  if (place?.source && test?.source && test.line < place.line) {
    excerpt.push(
      row(clip(printableLine(test.source.join("")), WIDEST), test.line),
    );
    if (place.line > test.line + 1) excerpt.push(row("..."));
  }
  if (place?.source) {
    const [before, marked, after] = window(place.source);
    const carets = "^".repeat(Math.max(1, stringWidth(marked)));
    const fits = stringWidth(before + carets) + (said?.length ?? 0) < WIDEST;
    excerpt.push(
      row(before + marked + after, place.line),
      row(
        " ".repeat(stringWidth(before)) +
          paint(colour, `${carets} ${fits && said || ""}`.trim()),
      ),
      ...said && !fits ? [row(paint(colour, said))] : [],
    );
  } else if (said) excerpt.push(row(said));

  const sections = [excerpt, detailOf(failure, paint).map((line) => row(line))]
    .filter((section) => section.length > 0);
  const stderr = tailOf(context.stderr ?? "");
  const heading = clip(
    printable(subject ? `${subject}: ${title}` : title),
    300,
  );
  return [
    `${paint(colour, `${level}:`)} ${paint("bold", heading)}`,
    ...place ? [`${margin}${paint("cyan", "-->")} ${printable(showPlace(place))}`] : [],
    ...sections.flatMap((section) => [row(""), ...section]),
    ...sections.length > 0 ? [row("")] : [],
    ...stderr.length > 0 ? [note(`the end of ${printable(server)}'s stderr:`)] : [],
    ...stderr.map((line) => row(paint("dim", line))),
    ...help ? [note(`${paint("bold", "help:")} ${clip(printable(help), 400)}`)] : [],
  ].join("\n");
}

/** Cuts a long line around its marked part. */
function window(
  source: NonNullable<Place["source"]>,
): [string, string, string] {
  const [before = "", marked = "", after = ""] = source.map(printableLine);
  const start = before.length > WIDEST * 0.7 ? `…${before.slice(-WIDEST / 2)}` : before;
  const middle = clip(marked, WIDEST - start.length);
  return [
    start,
    middle,
    clip(after, Math.max(1, WIDEST - start.length - middle.length)),
  ];
}

function detailOf({ expected, actual }: Failure, paint: Paint): string[] {
  if (actual === undefined) return [];
  if (expected === undefined) {
    const isText = typeof actual === "string" && actual.trim().includes("\n");
    const lines = (isText ? actual.trimEnd() : pretty(actual)).split("\n");
    const shown = cut(lines, MOST_VALUE_LINES)
      .map((line) => printableLine(clip(line, lines.length > 1 ? 2 * WIDEST : 6 * WIDEST)));
    return shown.length === 1
      ? [`actual: ${shown[0]}`]
      : ["actual:", ...shown.map((line) => `  ${line}`)];
  }
  const [before, after] = [
    pretty(expected),
    pretty(inOrderOf(expected, actual)),
  ];
  if (before === after) return ["They differ only in masked values."];
  const legend = `${paint("red", "- expected")}  ${paint("green", "+ actual")}`;
  return [legend, ...cut(lineDiff(before, after, paint), MOST_DIFF_LINES)];
}

/** JSON in which text of several lines takes several lines, so that a diff can point into it. */
function pretty(value: unknown): string {
  return JSON.stringify(value, null, 2).split("\n").map((line) => {
    const indent = " ".repeat(line.length - line.trimStart().length + 2);
    return line.replace(
      /\\./g,
      (escape) => escape === "\\n" ? `\\n\n${indent}` : escape,
    );
  }).join("\n");
}

/** The order of keys is no difference, so it must not show as one. */
function inOrderOf(model: unknown, value: unknown): unknown {
  if (Array.isArray(model) && Array.isArray(value)) {
    return value.map((item, index) => inOrderOf(model[index], item));
  }
  if (!isObject(model) || !isObject(value)) return value;
  const keys = new Set([...Object.keys(model), ...Object.keys(value)]);
  return Object.fromEntries(
    [...keys].filter((key) => Object.hasOwn(value, key))
      .map((key) => [key, inOrderOf(model[key], value[key])]),
  );
}

function cut(lines: string[], most: number): string[] {
  if (lines.length <= most) return lines;
  return [
    ...lines.slice(0, most - 1),
    `... ${lines.length - most + 1} more lines`,
  ];
}

/** The last lines of masked stderr. A server's own stack frames stay, since its author reads this. */
export function tailOf(stderr: string): string[] {
  return redactTokens(stderr).split(/\r?\n/)
    .filter((line) => line.trim() && !LIBRARY_FRAME.test(line))
    .slice(-STDERR_LINES).map((line) => printableLine(clip(line, 2 * WIDEST)));
}
