import assert from "node:assert/strict";
import * as fc from "fast-check";
import { TextIndex } from "./text_index.ts";

Deno.test("the index finds just what reading every text would", () => {
  const textOf = (maxLength: number) =>
    fc.string({ unit: fc.constantFrom(..."ab\u00e9\u{1f600} "), minLength: 1, maxLength });
  fc.assert(
    fc.property(
      fc.array(textOf(12), { maxLength: 150, size: "max" }),
      fc.array(textOf(5)),
      (texts, words) => {
        const index = new TextIndex(texts);
        for (const word of [...words, ...words]) {
          const found = index.including(word);
          const expected = texts.map((text) => text.includes(word));
          assert.deepEqual(texts.map((_, place) => found.has(place)), expected);
          assert.equal(found.size, expected.filter(Boolean).length);
        }
      },
    ),
    { seed: 1, numRuns: 100 },
  );
});
