import { closestWord } from "../text/suggest.ts";

export const NEAR_MATCHES = 5;
/** Comparing is slow, so of a larger catalog only the likeliest names are compared. */
const MOST_COMPARED = 500;
/** Nearly every name has these, so they tell nothing apart. */
const FILLER = new Set(
  ("mcp server npm pypi npx uvx docker run image modelcontextprotocol latest https www com npmjs " +
    "org github").split(" "),
);

/** @param lines For each server its slug, a space, and its source. */
export function nearSlugs(lines: readonly string[], text: string): string[] {
  const given = wordsOf(text).slice(0, 16);
  const telling = given.filter((word) => !FILLER.has(word));
  // Where there is nothing else, the last word is what is meant, as in "github".
  const asked = telling.length > 0 ? telling : given.slice(-1);
  return likeliest(lines, asked).map((line) => {
    const words = wordsOf(line).filter((word) => !FILLER.has(word) || asked.includes(word));
    const isClose = (word: string): boolean =>
      word.length > 4 && (words.join("").includes(word) || Boolean(closestWord(word, words)));
    const points = asked.map((word) => words.includes(word) ? 2 : isClose(word) ? 1 : 0);
    // The very name, in another registry, is the nearest of all.
    const bonus = line.split(/[ :]/).slice(1).includes(text) ? 1 : 0;
    return { line, score: points.reduce<number>((sum, point) => sum + point, bonus), words };
  }).filter(({ score }) => score > 0)
    // Of two that share as much, the one with less besides is nearer.
    .sort((a, b) => b.score - a.score || a.words.length - b.words.length)
    .slice(0, NEAR_MATCHES).map(({ line }) => line.split(" ")[0]!);
}

function wordsOf(name: string): string[] {
  return [...new Set(name.toLowerCase().match(/[a-z\d]{3,}/g))];
}

/** A slip seldom spoils both ends of a word, so these are the lines with most words and ends. */
function likeliest(lines: readonly string[], asked: string[]): readonly string[] {
  if (lines.length <= MOST_COMPARED) return lines;
  const parts = asked.flatMap((word) => [word, word.slice(0, 3), word.slice(-3)]);
  const anyPart = new RegExp(parts.join("|"), "i");
  const byCount = Map.groupBy(
    lines.filter((line) => anyPart.test(line)),
    (line) => parts.filter((part) => line.includes(part)).length,
  );
  return [...byCount].sort(([a], [b]) => b - a).flatMap(([, group]) =>
    group.slice(0, MOST_COMPARED)
  )
    .slice(0, MOST_COMPARED);
}
