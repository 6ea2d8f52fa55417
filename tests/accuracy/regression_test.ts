import assert from "node:assert/strict";
import { Classifier } from "../../core/classifier/classifier.ts";
import { Features } from "../../core/classifier/features.ts";
import { fit } from "./regression.ts";

function featuresOf(text: string) {
  const features = new Features();
  for (const word of text.split(" ")) features.add(word);
  return features;
}

const EXAMPLES = Array.from({ length: 20 }, () => [
  { features: featuresOf("the red apple"), labels: ["red", "fruit"] },
  { features: featuresOf("the green apple"), labels: ["fruit"] },
  { features: featuresOf("the red car"), labels: ["red"] },
  { features: featuresOf("the green car"), labels: [] },
  { features: featuresOf("the apple"), labels: [], unknown: ["red", "fruit"], weight: 50 },
]).flat();

Deno.test("fit() learns each label, skips unknown ones, and is repeatable", () => {
  const weights = fit(["red", "fruit"], EXAMPLES);
  assert.deepEqual(fit(["red", "fruit"], EXAMPLES), weights);
  const classifier = new Classifier(JSON.parse(JSON.stringify(weights)));
  const labelsOf = (text: string) => classifier.scores(featuresOf(text)).map((score) => score > 0);
  assert.deepEqual(labelsOf("the red car unseen"), [true, false]);
  assert.deepEqual(labelsOf("the green apple"), [false, true]);
});
