import assert from "node:assert/strict";
import { QUESTIONS, type Scores, traitsOf } from "./traits.ts";

function traitsGiven(some: Partial<Scores>) {
  const no = Object.fromEntries(QUESTIONS.map((question) => [question, -9])) as Scores;
  return [...traitsOf([{ ...no, ...some }])[0]!];
}

Deno.test("doubts that are each too small to name a power add up to unclassified", () => {
  const doubts = [{ on_disk: -1.2 }, { changes: -1.2 }, { exec: -1.2 }];
  for (const doubt of doubts) assert.deepEqual(traitsGiven(doubt), ["public"]);
  assert.deepEqual(traitsGiven(Object.assign({}, ...doubts)), ["unclassified"]);
});
