// Cuts a tool into the passages that the network reads, and each passage into features.
import { Features, hash, pair } from "../classifier/features.ts";
import { isObject } from "../json.ts";
import type { Match } from "../rule.ts";
import { textOf, type Tool } from "../surface.ts";
import { sentencesOf } from "../text/sentences.ts";
import { type Parameter, parametersOf } from "./parameters.ts";

/** A tool's name, one sentence of its description, or one parameter. */
export interface Passage {
  features: Pick<Features, "ids" | "values">;
  /** Its share in the tool's sum. It falls as passages multiply, so that length decides nothing. */
  share: number;
  /** What a finding quotes. */
  source: Match;
}

// The same word is a different feature in each of these places.
const NAME = hash("name");
const FIRST = hash("first word");
const LAST = hash("last word");
const LETTERS = hash("letters");
const OPENING = hash("opening");
const BODY = hash("body");
const ANYWHERE = hash("anywhere");
const PHRASE = hash("phrase");
const INPUT = hash("input");
const INPUT_WORD = hash("input word");
const ABOUT_INPUT = hash("about an input");
const ACTS_ON = hash("acts on");
const CHOICE = hash("choice");
const NO_FREE_INPUT = hash("no free input");
const NO_SCHEMA = hash("no schema");

const DESCRIPTION_LENGTH = 1000;

/** A word, or one character of Chinese, Japanese or Korean. `getHTTPStatus` has three. */
const WORD =
  /[A-Z]?[a-z]+(?![\xc0-\u036f])|[\u3040-\ud7af]|\p{Lu}?[\p{Ll}\p{M}]+|\p{Lu}+(?!\p{Ll})|[^\P{Lo}\u3040-\ud7af]+/gu;

function wordsIn(text: string, length: number): string[] {
  return text.slice(0, length).match(WORD) ?? [];
}

/** A word's first letters, so that "execute", "executes" and "execution" are one feature. */
function stemOf(word: string): number {
  let end = word.length;
  if (end > 3 && word[end - 1] === "s") end--;
  if (end > 3 && word[end - 1] === "e") end--;
  return hash(word.toLowerCase(), 0, Math.min(end, 6));
}

function addText(features: Features, place: number, words: number[], value: number): void {
  for (let at = 0; at < words.length; at++) {
    const word = words[at]!;
    // A word that is repeated adds no evidence.
    if (words.indexOf(word) === at) {
      features.add(pair(place, word), value * 0.7);
      features.add(pair(ANYWHERE, word), value);
    }
    if (at > 0) features.add(pair(PHRASE, pair(words[at - 1]!, word)), value * 0.7);
  }
}

/** Each run of four letters, so that a word's other forms share evidence. */
function addLetters(features: Features, word: string): void {
  const marked = `<${word.toLowerCase()}>`;
  for (let at = 0; at + 4 <= marked.length; at++) {
    features.add(pair(LETTERS, hash(marked, at, at + 4)), 0.3);
  }
}

/** A long text counts for less a word. */
const valueIn = (words: number[], usual: number): number =>
  0.7 * Math.min(1, Math.sqrt(usual / words.length));

/** The name comes first. */
export function passagesOf(tool: Tool, pointer: string): Passage[] {
  const description = textOf(tool.description);
  const parameters = parametersOf(tool.inputSchema, description, pointer);
  const spelled = wordsIn(tool.name, 128);
  const name = spelled.map(stemOf);
  const features = new Features();
  addText(features, NAME, name, 1);
  features.add(pair(FIRST, name[0] ?? 0));
  features.add(pair(LAST, name.at(-1) ?? 0), 0.7);
  for (const word of spelled) addLetters(features, word);
  if (!parameters.some(({ isFree }) => isFree)) {
    features.add(isObject(tool.inputSchema) ? NO_FREE_INPUT : NO_SCHEMA);
  }
  const sentences = sentencePassages(description, `${pointer}/description`);
  const opening = sentences[0]?.source.evidence ?? "";
  const verbs = [...name.slice(0, 4), ...wordsIn(opening, 20).slice(0, 1).map(stemOf)];
  const share = 1 / Math.sqrt(parameters.length + 1);
  return [
    { features, share: 1, source: { pointer: `${pointer}/name`, evidence: tool.name } },
    ...sentences,
    ...parameters.map((one) => parameterPassage(one, verbs, opening, share)),
  ];
}

/** The opening sentence comes first. */
function sentencePassages(text: string, pointer: string): Passage[] {
  const distinct = new Set(sentencesOf(text.slice(0, DESCRIPTION_LENGTH)));
  const sentences = [...distinct].map((evidence) => ({
    evidence,
    words: wordsIn(evidence, DESCRIPTION_LENGTH).map(stemOf),
  }));
  // A heading such as "Purpose:" is not the opening.
  const opening = sentences.findIndex(({ words }) => words.length > 2);
  if (opening > 0) sentences.unshift(...sentences.splice(opening, 1));
  return sentences.map(({ evidence, words }, at) => {
    const features = new Features();
    const place = at === 0 ? OPENING : BODY;
    features.add(place);
    features.add(pair(place, pair(FIRST, words[0] ?? 0)), at === 0 ? 1 : 0.5);
    addText(features, place, words, valueIn(words, 12) * (at === 0 ? 1 : 0.6));
    const share = at === 0 ? 1 : 0.7 / Math.sqrt(sentences.length);
    return { features, share, source: { pointer, evidence } };
  });
}

/** `verbs` are paired with the parameter: a path means one thing to `read`, another to `save`. */
function parameterPassage(
  { name, description, choices, isFree, pointer }: Parameter,
  verbs: number[],
  opening: string,
  share: number,
): Passage {
  const features = new Features();
  const detail = isFree ? description : choices.slice(0, 40).join(", ");
  const words = wordsIn(name, 64).map(stemOf);
  const noun = words.at(-1) ?? 0;
  const about = wordsIn(detail, isFree ? 140 : 300).map(stemOf);
  if (isFree) {
    features.add(pair(INPUT, words.reduce(pair, 0)));
    features.add(pair(INPUT_WORD, pair(LAST, noun)));
    for (const word of words) features.add(pair(INPUT_WORD, word), 0.7);
    for (const verb of verbs) features.add(pair(ACTS_ON, pair(verb, noun)), 0.6);
    const value = valueIn(about, 8) * 0.8;
    addText(features, ABOUT_INPUT, about, value);
    for (const word of about) features.add(pair(ABOUT_INPUT, pair(noun, word)), value * 0.7);
  } else {
    features.add(pair(CHOICE, noun), 0.3);
    for (const choice of new Set(about)) features.add(pair(CHOICE, pair(noun, choice)), 0.5);
  }
  return { features, share, source: { pointer, evidence: detail || opening || name } };
}
