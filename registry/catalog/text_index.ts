import { RowSet } from "./row_set.ts";

const HASH_BITS = 10;
/** The answer for a word is kept if more texts than this had to be read for it. */
const FEW_TEXTS = 64;
const KEPT_WORDS = 512;

/** Finds the texts that include a word, reading only those that have its trigrams. */
export class TextIndex {
  /** By a trigram's hash, the texts that have such a trigram. Made at the first search. */
  #byTrigram?: RowSet[];
  readonly #all: RowSet;
  /** Oldest first. */
  readonly #commonWords = new Map<string, RowSet>();

  constructor(private readonly texts: readonly string[]) {
    this.#all = RowSet.where(texts, () => true);
  }

  isOf(texts: readonly string[]): boolean {
    return texts.length === this.texts.length && texts.every((one, at) => one === this.texts[at]);
  }

  including(word: string): RowSet {
    const kept = this.#commonWords.get(word);
    if (kept) return kept;
    const byTrigram = this.#byTrigram ??= indexOf(this.texts);
    const sets = Array.from({ length: word.length - 2 }, (_, at) => byTrigram[hashAt(word, at)]!);
    const found = RowSet.intersection([this.#all, ...sets]);
    if (found.size > FEW_TEXTS) this.#commonWords.set(word, found);
    if (this.#commonWords.size > KEPT_WORDS) {
      this.#commonWords.delete(this.#commonWords.keys().next().value!);
    }
    found.keep((place) => this.texts[place]!.includes(word));
    return found;
  }
}

function indexOf(texts: readonly string[]): RowSet[] {
  const sets = Array.from({ length: 1 << HASH_BITS }, () => new RowSet(texts.length));
  texts.forEach((text, place) => {
    for (let at = 0; at < text.length - 2; at++) sets[hashAt(text, at)]!.add(place);
  });
  return sets;
}

function hashAt(text: string, at: number): number {
  const trigram = text.charCodeAt(at) << 16 ^ text.charCodeAt(at + 1) << 8 ^
    text.charCodeAt(at + 2);
  return Math.imul(trigram, 0x9e3779b1) >>> 32 - HASH_BITS;
}
