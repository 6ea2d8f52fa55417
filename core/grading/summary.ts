import { plural } from "../strings.ts";
import type { Power } from "./grading.ts";
import { POWERS } from "./powers.ts";

const MOST_POWERS = 3;

/** The powers that a summary names, worst first. */
export function phrasesOf(powersByTool: readonly Power[][]): string[] {
  const held = new Set(powersByTool.flat().map(({ phrase }) => phrase));
  return Object.values(POWERS).filter((power) => power !== POWERS.unclassified)
    .map(({ phrase }) => phrase).filter((phrase) => held.has(phrase)).slice(0, MOST_POWERS);
}

/**
 * A server's worst powers, each with the number of tools that have it. Agents read this sentence
 * as ours, so it holds none of the server's words, not even a tool's name.
 */
export function summaryOf(powersByTool: readonly Power[][]): string {
  const total = powersByTool.length;
  const counts = Map.groupBy(powersByTool.flat(), ({ phrase }) => phrase);
  const unexplained = counts.get(POWERS.unclassified.phrase)?.length;
  const phrases = phrasesOf(powersByTool);
  if (total === 0) return "It has no tools.";
  if (counts.size === 0) {
    return total === 1
      ? "Its one tool only computes or looks up public data."
      : `Its ${total} tools only compute or look up public data.`;
  }
  if (total === 1) {
    return unexplained ? "Its one tool is unclassified." : `Its one tool can ${listed(phrases)}.`;
  }
  const clauses = phrases.map((phrase) => `${counts.get(phrase)!.length} can ${phrase}`);
  if (unexplained) clauses.push(`${unexplained} ${unexplained === 1 ? "is" : "are"} unclassified`);
  return `Of its ${plural(total, "tool")}, ${listed(clauses)}.`;
}

function listed(parts: string[]): string {
  return parts.length < 2 ? parts.join("") : `${parts.slice(0, -1).join(", ")} and ${parts.at(-1)}`;
}
