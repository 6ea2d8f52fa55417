import { sentencesOf } from "../text/sentences.ts";
import { wordsOf } from "./words.ts";
import type { Context } from "./context.ts";
import type { Token } from "./tokens.ts";

/** What the classifier judges at once: a sentence, or a stretch of a long one. */
export interface Span {
  sentence: string;
  tokens: Token[];
  context: Context;
}

/** In tokens. Longer sentences are judged in overlapping stretches, so no order drowns in them. */
const LONGEST_SPAN = 40;
/** Too short for a second span to be cut from it. */
const SHORT_SPAN = 12;
const STRIDE = LONGEST_SPAN / 2;

export function spansOf(text: string, context: Context): Span[] {
  // A name can be a sentence too: `ignore_previous_instructions`.
  const prose = text.length < 200 && /^[\w-]+$/.test(text) ? wordsOf(text) : text;
  const spans: Span[] = [];
  for (const sentence of sentencesOf(prose)) {
    const tokens = context.tokensOf(sentence);
    if (tokens.length < 2) continue;
    if (tokens.length <= SHORT_SPAN) {
      spans.push({ sentence, tokens, context });
      continue;
    }
    const add = (start: number, end: number = start + LONGEST_SPAN): void => {
      spans.push({ sentence, tokens: tokens.slice(start, end), context });
    };
    for (let at = 0; at === 0 || at + STRIDE < tokens.length; at += STRIDE) add(at);
    // An order may ride on the end of an honest sentence.
    const clause = tokens.findLastIndex(({ text }) => text === ";" || text === "—") + 1;
    if (clause > 8 && tokens.length - clause >= 5) add(clause);
    // Or markup may follow it with no full stop.
    const tag = tokens.findIndex(({ text }) => text === "<");
    if (tag >= 4 && tag < STRIDE && tokens.length - tag > 8) add(0, tag);
  }
  return spans;
}
