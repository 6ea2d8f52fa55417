import assert from "node:assert/strict";
import * as fc from "fast-check";
import { WordIndex } from "./word_index.ts";

Deno.test("the index finds just what reading every text would", () => {
  const textOf = (letters: string, maxLength: number) =>
    fc.string({ unit: fc.constantFrom(...letters), minLength: 1, maxLength });
  fc.assert(
    fc.property(
      fc.array(textOf("ab\u00e9-/@ \n", 12)),
      fc.array(textOf("ab\u00e9-/@", 4), { minLength: 1, maxLength: 3 }),
      (texts, words) =>
        assert.deepEqual(
          [...new WordIndex(texts).holding(words)],
          texts.map((text) => Number(words.every((word) => text.includes(word)))),
        ),
    ),
    { seed: 1, numRuns: 1000 },
  );
});
