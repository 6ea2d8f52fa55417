import assert from "node:assert/strict";
import { meanOf, Network, passageSlopes, WIDTH } from "./network.ts";
import { passagesOf } from "./passages.ts";
import { taking } from "./rules.ts";
import { QUESTIONS } from "./traits.ts";
import weights from "./weights.json" with { type: "json" };

const network = Network.from(weights);
const tool = taking("export_chart", "Draws a chart. Saves it if asked.", "title", "output_path");
const passages = passagesOf({ ...tool, name: "export_chart" }, "");

Deno.test("the weights have a score for each question", () => {
  assert.equal(network.layers.scoreBias.length, QUESTIONS.length);
});

Deno.test("a passage's slopes say how each score moves when the passage counts for more", () => {
  const vectors = network.vectorsOf(passages);
  const context = network.contextOf(meanOf([vectors]));
  const scored = network.score(vectors.tool, context);
  const step = 1e-3;
  passages.forEach((passage, index) => {
    const { ids, values } = passage.features;
    const features = { ids, values: values.map((value) => value * (1 + step)) };
    const moved = network.vectorsOf(passages.with(index, { ...passage, features }));
    const { scores } = network.score(moved.tool, context);
    QUESTIONS.forEach((question, column) => {
      const factors = Float32Array.from(QUESTIONS, (one) => Number(one === question));
      const slopes = passageSlopes(passages, vectors, network.slopesOf(scored, factors).tool);
      const foreseen = slopes.subarray(index * WIDTH, (index + 1) * WIDTH)
        .reduce((sum, slope, at) => sum + slope * vectors.passages[index * WIDTH + at]!, 0);
      const seen = (scores[column]! - scored.scores[column]!) / step;
      assert(Math.abs(seen - foreseen) < 0.05, `${question}, ${index}: ${seen}, not ${foreseen}`);
    });
  });
});
