import type { Analysis } from "../model.ts";
import { plural } from "../strings.ts";
import type { Power } from "./grading.ts";
import { POWERS } from "./powers.ts";

const MOST_POWERS = 3;

/** A server's grade in words, and the first power that they name. */
export function summaryOf(
  powersByTool: readonly Power[][],
): Pick<Analysis, "summary" | "worst_power"> {
  const counts = Map.groupBy(powersByTool.flat(), ({ phrase }) => phrase);
  const phrases = Object.values(POWERS).filter((power) => power !== POWERS.unclassified)
    .map(({ phrase }) => phrase).filter((phrase) => counts.has(phrase)).slice(0, MOST_POWERS);
  const summary = sentenceOf(powersByTool.length, counts, phrases);
  return phrases.length === 0 ? { summary } : { summary, worst_power: phrases[0]! };
}

/**
 * A server's worst powers, each with the number of tools that have it. Agents read this sentence
 * as ours, so it holds none of the server's words, not even a tool's name.
 */
function sentenceOf(total: number, counts: Map<string, Power[]>, phrases: string[]): string {
  const unexplained = counts.get(POWERS.unclassified.phrase)?.length;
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
