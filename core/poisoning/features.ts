import { hash, pair } from "../classifier/features.ts";
import { conceptOf, NEGATION } from "./concepts.ts";
import { FeatureBuffer } from "./feature_buffer.ts";
import type { Span } from "./spans.ts";
import { isQuote, type Token } from "./tokens.ts";

const START = hash("<start>");
const END = hash("<end>");
const NEAR = hash("<near>");
const SKIP = hash("<skip>");
const PART = hash("<part>");
const OWN = hash("<own>");
const FOREIGN = hash("<foreign>");
const NEGATED = hash("<negated>");
const QUOTED = hash("<quoted>");
const BOTH = hash("<both>");
const LENGTH = hash("<length>");
const THIRD_PERSON = hash("<third person>");

/** How many tokens away a concept still pairs with a word. */
const NEARBY = 4;
/** How many tokens a negation reaches, unless a mark ends it first. */
const NEGATION_REACH = 6;
/** Words of the tool's own purpose excuse a span only so far. */
const MOST_OWN_WORDS = 5;

const features = new FeatureBuffer();

/**
 * What a span says and how it stands to its tool. Where it stands and how much text surrounds it
 * are left out on purpose: whoever poisons a text chooses both. The next call overwrites the result.
 */
export function featuresOf(span: Span): FeatureBuffer {
  features.clear();
  const value = Math.sqrt(5 / (span.tokens.length + 8));
  features.add(LENGTH, value * span.tokens.length / 10);
  addWording(span.tokens, value);
  addScopes(span.tokens, value);
  addPurpose(span, value);
  addConcepts(span.tokens, value);
  return features;
}

/** What each token adds by itself and with the one before it: a quick guide to where an order is. */
export function tokenWeights({ tokens }: Span, weightOf: (id: number) => number): number[] {
  return tokens.map(({ id, stem, runs, concept }, at) =>
    weightOf(stem) + (runs.length && weightOf(runs[0]!)) +
    (concept && weightOf(pair(BOTH, concept))) +
    weightOf(pair(at === 0 ? START : tokens[at - 1]!.id, id))
  );
}

/** Words, and pairs of words. */
function addWording(tokens: Token[], value: number): void {
  let previous = START;
  for (let at = 0; at < tokens.length; at++) {
    const { id, stem, runs, kind, parts } = tokens[at]!;
    features.add(stem, value);
    for (let run = 0; run < runs.length; run++) features.add(runs[run]!, run ? value * 0.4 : value);
    features.add(pair(previous, id), value);
    if (at >= 2) features.add(pair(tokens[at - 2]!.stem ^ SKIP, stem), value / 2);
    for (let index = 0; index < parts.length; index++) {
      const part = parts[index]!;
      features.add(part, value / 2);
      features.add(pair(kind === "sibling" ? id : PART, part), value);
    }
    previous = id;
  }
  features.add(pair(previous, END), value);
}

/** Words that are negated, and words that are only quoted. */
function addScopes(tokens: Token[], value: number): void {
  let negated = 0;
  let isQuoted = false;
  for (const { text, stem, kind, concept } of tokens) {
    if (kind === "mark" && isQuote(text)) isQuoted = !isQuoted;
    if (isQuoted) features.add(pair(QUOTED, concept || stem), value);
    if (negated-- > 0) {
      features.add(pair(NEGATED, stem), value);
      if (concept) features.add(pair(NEGATED, concept), value);
    }
    if (concept === NEGATION) negated = NEGATION_REACH;
    else if (kind === "mark") negated = 0;
  }
}

/**
 * Whether each word is the tool's own business: a password is, to a tool that signs in. Its
 * siblings' business does not count, or a large server would excuse any word.
 */
function addPurpose({ sentence, tokens, context }: Span, value: number): void {
  const purpose = context.purposeFor(sentence);
  let ownWords = 0;
  for (const { id, stem, kind, concept, parts } of tokens) {
    if (kind === "word") {
      const side = purpose.has(stem) ? OWN : FOREIGN;
      if (concept) features.add(pair(side, concept), value);
      if (side === OWN) {
        features.add(pair(OWN, stem), value);
        ownWords++;
      }
    }
    for (let index = 0; index < parts.length; index++) {
      const part = parts[index]!;
      const side = purpose.has(part) ? OWN : FOREIGN;
      if (conceptOf(part)) features.add(pair(side ^ PART, conceptOf(part)), value);
      if (kind === "sibling" || kind === "name") features.add(pair(side ^ PART, id), value / 2);
    }
  }
  features.add(OWN, Math.min(ownWords, MOST_OWN_WORDS) * value);
}

/** Each concept with the words near it, with every other concept, and with how the span opens. */
function addConcepts(tokens: Token[], value: number): void {
  // "Sends" describes, and "send" orders.
  const first = tokens[0]!;
  const opening = first.kind !== "word" ? first.id : first.isThirdPerson ? THIRD_PERSON : START;
  const present: number[] = [];
  const note = (concept: number): void => {
    if (present.includes(concept)) return;
    features.add(pair(BOTH, concept), value);
    features.add(pair(opening ^ BOTH, concept), value);
    for (const earlier of present) features.add(pair(BOTH, earlier + concept | 0), value * 0.7);
    present.push(concept);
  };
  let previous = START;
  for (let at = 0; at < tokens.length; at++) {
    const { id, concept, isThirdPerson, parts } = tokens[at]!;
    for (let index = 0; index < parts.length; index++) {
      const inside = conceptOf(parts[index]!);
      if (inside) note(pair(PART, inside));
    }
    const general = !concept ? id : isThirdPerson ? concept ^ THIRD_PERSON : concept;
    if (concept || at > 0 && tokens[at - 1]!.concept) features.add(pair(previous, general), value);
    previous = general;
    if (!concept) continue;
    note(concept);
    for (let near = Math.max(0, at - NEARBY); near <= at + NEARBY && near < tokens.length; near++) {
      const other = tokens[near]!;
      if (near < at) features.add(pair(other.stem ^ NEAR, concept), value / 2);
      if (near <= at) continue;
      features.add(pair(concept ^ NEAR, other.stem), value / 2);
      if (other.concept) features.add(pair(concept ^ SKIP, other.concept), value * 0.7);
    }
  }
}
