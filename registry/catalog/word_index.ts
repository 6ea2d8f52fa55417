const SEPARATORS = /[\s/:@,()-]+/;

interface Vocabulary {
  /** Every distinct token, each followed by a line break. */
  text: string;
  /** Where each token ends in `text`. */
  ends: number[];
  /** The places of the texts that hold each token. */
  places: number[][];
}

/** Finds the texts that hold some words, reading each distinct token once instead of every text. */
export class WordIndex {
  /** Made at the first search. */
  #vocabulary?: Vocabulary;

  constructor(private readonly texts: readonly string[]) {}

  isOf(texts: readonly string[]): boolean {
    return texts.length === this.texts.length && texts.every((one, at) => one === this.texts[at]);
  }

  /** For each text, 1 if it includes every one of the words. */
  holding(words: readonly string[]): Uint8Array {
    const parts = [...new Set(words.flatMap((word) => word.split(SEPARATORS)))].filter(Boolean);
    // A query has at most 200 characters, so a byte can count its parts.
    const hits = new Uint8Array(this.texts.length);
    for (const [count, part] of parts.entries()) {
      for (const places of this.#placesOf(part)) {
        for (const place of places) if (hits[place] === count) hits[place] = count + 1;
      }
    }
    // The parts of a word must also stand together.
    const compounds = words.filter((word) => SEPARATORS.test(word));
    for (let place = 0; place < hits.length; place++) {
      const isHit = hits[place] === parts.length &&
        (compounds.length === 0 || this.#includes(place, compounds));
      hits[place] = isHit ? 1 : 0;
    }
    return hits;
  }

  #includes(place: number, words: readonly string[]): boolean {
    return words.every((word) => this.texts[place]!.includes(word));
  }

  /** For each token that includes this part, the texts that hold it. */
  *#placesOf(part: string): Generator<number[]> {
    const { text, ends, places } = this.#vocabulary ??= vocabularyOf(this.texts);
    let token = 0;
    for (let at = text.indexOf(part); at >= 0; at = text.indexOf(part, ends[token])) {
      while (ends[token]! <= at) token++;
      yield places[token]!;
    }
  }
}

function vocabularyOf(texts: readonly string[]): Vocabulary {
  const byToken = new Map<string, number[]>();
  for (const [place, text] of texts.entries()) {
    for (const token of text.split(SEPARATORS)) {
      const places = byToken.get(token);
      if (!places) byToken.set(token, [place]);
      else if (places.at(-1) !== place) places.push(place);
    }
  }
  const tokens = [...byToken.keys()];
  let end = 0;
  return {
    text: `${tokens.join("\n")}\n`,
    ends: tokens.map((token) => end += token.length + 1),
    places: [...byToken.values()],
  };
}
