import { structuredPatch } from "diff";
import { clip, plural } from "../../core/strings.ts";
import { printableLine } from "../../core/text/diff.ts";
import type { Paint } from "../../core/text/paint.ts";
import { printable } from "../../core/text/printable.ts";
import { shortPath } from "../../scanners/audit/configs.ts";
import type { ConfigChange } from "../../scanners/guard/protect/config_file.ts";
import type { Edited, EntryPlan } from "../../scanners/guard/protect/protect.ts";
import { hanging } from "./layout.ts";
import { renderProblem } from "./scan_text.ts";

interface Options {
  command: "protect" | "unprotect";
  write: boolean;
  paint: Paint;
}

const LONGEST_LINE = 2000;

/** For each config, what happens to its servers, and then its diff. */
export function renderEdited({ entries, changes, problems }: Edited, options: Options): string {
  const { paint } = options;
  const colours = { "+": "green", "-": "red", "@": "dim" } as const;
  const files = [...Map.groupBy(entries, ({ file }) => file)].flatMap(([file, own]) => [
    [paint("bold", printable(shortPath(file))), ...own.flatMap((one) => entryLines(one, options))]
      .join("\n"),
    ...changes.filter((change) => change.file === file).map((change) =>
      diffOf(change).map((line) => paint(colours[line[0] as "+"] ?? "dim", line)).join("\n")
    ),
  ]);
  const unread = problems.map((problem) => renderProblem(problem, paint));
  const left = options.command === "protect" ? entries.filter(isUnguarded).length : 0;
  const gap = `${plural(left, "server")} ${left === 1 ? "stays" : "stay"} unguarded.\n`;
  return [...files, ...unread, (left > 0 ? gap : "") + summaryOf(entries, options)].join("\n\n");
}

function isUnguarded({ outcome }: EntryPlan): boolean {
  return outcome !== "changed" && outcome !== "unchanged";
}

/** Only the changed lines, since those around them hold the servers' variables. */
export function diffOf({ before, after }: ConfigChange): string[] {
  return structuredPatch("", "", before, after, "", "", { context: 0 }).hunks.flatMap((hunk) => [
    `@@ line ${hunk.oldStart}`,
    ...hunk.lines.filter((line) => !line.startsWith("\\"))
      .map((line) => printableLine(clip(line.trimEnd().replaceAll("\t", "  "), LONGEST_LINE))),
  ]);
}

function entryLines(entry: EntryPlan, { paint, command }: Options): string[] {
  const { name, outcome, reason, source, grade, grants = [], notes = [] } = entry;
  const title = printable([name, source, grade && `grade ${grade}`].filter(Boolean).join("  "));
  if (outcome !== "changed") {
    const style = outcome === "failed" ? "red" : outcome === "unchecked" ? "yellow" : "dim";
    const text = `${command === "protect" && isUnguarded(entry) ? "Not guarded. " : ""}${reason}`
      .replace(/\.?$/, ".");
    return [`  ${title}`, hanging("    ", paint(style, printable(text)))];
  }
  const isBare = command === "protect" && entry.grants?.length === 0;
  return [
    `  ${title}`,
    ...grants.map(({ option, value, reason }) =>
      `    ${paint("cyan", printable(`${option} ${value}`))}  ${
        paint("dim", printable(`(${reason})`))
      }`
    ),
    ...isBare ? [paint("dim", "    No grants: none of your files, no network.")] : [],
    ...notes.map((note) => hanging("    ", paint("yellow", printable(note)))),
  ];
}

function summaryOf(entries: EntryPlan[], { command, write }: Options): string {
  const count = entries.filter(({ outcome }) => outcome === "changed").length;
  const servers = plural(count, "server");
  if (count === 0) return entries.length > 0 ? "Nothing was changed." : `No server to ${command}.`;
  if (!write) return `Nothing was changed. To ${command} ${servers}, add --write.`;
  return command === "protect"
    ? `Guarded ${servers}. Restart your hosts.\nIf one misbehaves, run \`mcp-trust denials\`. To undo: \`mcp-trust unprotect --write\`.`
    : `Took the guard off ${servers}. Restart your hosts. Pins and private homes are kept.`;
}
