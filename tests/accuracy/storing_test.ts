import assert from "node:assert/strict";
import { FeatureTable, unpack } from "../../core/classifier/feature_table.ts";
import { randomNumbers } from "./regression.ts";
import { store, Vocabulary } from "./storing.ts";

function read({ features, rows, scale }) {
  const [table, bytes] = [new FeatureTable(unpack(Uint8Array, features)), unpack(Int8Array, rows)];
  return (id) => table.rowOf(id) < 0 ? undefined : bytes[table.rowOf(id)] * scale;
}

Deno.test("stored weights come back within half a step, whatever their ids", () => {
  const random = randomNumbers();
  const ids = [0, -1, 2 ** 31 - 1, -(2 ** 31)];
  while (ids.length < 50_000) ids.push(random() * 2 ** 32 | 0);
  const vocabulary = new Vocabulary([ids], 1);
  const weights = Float32Array.from(vocabulary.keys, () => random() * 10 - 5);
  const weightOf = read(store(vocabulary, weights, { scale: 0.1, maxFeatures: Infinity }));
  for (const id of ids) {
    const [stored = 0, fitted] = [weightOf(id), weights[vocabulary.table.rowOf(id)]];
    assert(Math.abs(stored - fitted) < 0.0501, `${id}: ${stored}, not ${fitted}`);
  }
});

Deno.test("a common feature outlasts a rare one that weighs more, and a huge weight keeps its sign", () => {
  const [common, rare, huge, once] = [1 << 8, 2 << 8, 3 << 8, 4 << 8];
  const groups = [...Array(50).fill([common]), [rare, huge], [rare, huge, once]];
  const weights = Float32Array.of(1, 2, 500);
  const weightOf = read(store(new Vocabulary(groups, 2), weights, { scale: 1, maxFeatures: 2 }));
  assert.deepEqual([common, rare, huge, once].map(weightOf), [1, undefined, 127, undefined]);
});
