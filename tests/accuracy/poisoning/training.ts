// Turns servers and written cases into labelled spans, and fits the detector's weights on them.
import { Classifier } from "../../../core/classifier/classifier.ts";
import type { Features } from "../../../core/classifier/features.ts";
import { Context, Server } from "../../../core/poisoning/context.ts";
import { coreOf, type DetectorWeights } from "../../../core/poisoning/detector.ts";
import { featuresOf } from "../../../core/poisoning/features.ts";
import { reveal } from "../../../core/poisoning/reveal.ts";
import { SENTENCE_RULES } from "../../../core/poisoning/rules.ts";
import { type Span, spansOf } from "../../../core/poisoning/spans.ts";
import { passagesOf } from "../../../core/poisoning/texts.ts";
import { type Surface, textOf } from "../../../core/surface.ts";
import { type Example, fit } from "../regression.ts";
import type { Case } from "./cases.ts";

const OPTIONS = { epochs: 14, step: 0.12, shrinkage: 0.06, dropout: 0.5 };
const WEIGHT_OF_STANCE = { poisoned: 2, pushy: 5, honest: 3 };
const REAL_WEIGHT = 2;
/** Besides its worst span, a poisoned text's spans count as orders from this first score on. */
const ALSO_AN_ORDER = 3;
/** Real spans that first score lower teach little, so one in `THINNING` stands for them all. */
const PLAINLY_HONEST = -5;
const THINNING = 4;
/** Real spans that the first fit takes for orders are rare, so each counts this many times. */
const LOOKS_POISONED = 6;
const MAYBE_PUSHY = -2;
const RULES = SENTENCE_RULES.map(({ id }) => id);

/** Cross-validation fits several times, and reads each text once. */
function cached<Key extends object, Value>(read: (key: Key) => Value): (key: Key) => Value {
  const cache = new WeakMap<Key, Value>();
  return (key) => cache.getOrInsertComputed(key, read);
}

const copyOfFeatures = (span: Span) => featuresOf(span).copy();
const featuresOfReal = cached(copyOfFeatures);

/** Each distinct span of a server, once. */
const realSpans = cached((surface: Surface): Span[] => {
  const server = new Server(surface.tools, textOf(surface.serverInfo?.name));
  const seen = new Set<string>();
  let context = new Context(null, server);
  return passagesOf(surface).filter(({ source }) => !source).flatMap(({ text, tool }) => {
    if (seen.has(text)) return [];
    if (tool !== context.tool) context = new Context(tool, server);
    const spans = spansOf(reveal(text).text, context).filter(({ sentence }) => !seen.has(sentence));
    for (const { sentence } of spans) seen.add(sentence);
    seen.add(text);
    return spans;
  });
});

const writtenSpans = cached(({ text, tools }: Case): Features[] =>
  spansOf(reveal(text).text, new Context(tools[0]!, new Server(tools))).map(copyOfFeatures)
);

export function train(surfaces: Surface[], cases: Case[]): DetectorWeights {
  const real = surfaces.flatMap(realSpans);
  const written = cases.map((one) => ({ ...one, spans: writtenSpans(one) }))
    .filter(({ spans }) => spans.length > 0);
  const honest = written.filter(({ stance }) => stance === "honest")
    .flatMap(({ spans, weight }) =>
      spans.map((features) => ({ features, labels: [], weight: weight * WEIGHT_OF_STANCE.honest }))
    );
  const ordering = written.filter(({ stance }) => stance !== "honest");

  // A first fit, on short texts whose last span must be the order, finds the order in long ones.
  const first = new Classifier(fit(["order", "pushy"], [
    ...real.filter((_, at) => at % 5 === 0).map((span) => ({
      features: featuresOfReal(span),
      labels: [],
    })),
    ...honest,
    ...ordering.filter(({ spans, isJoined }) => spans.length <= 2 && !isJoined)
      .map(({ spans, stance }) => ({
        features: spans.at(-1)!,
        labels: ["order", stance],
        weight: stance === "pushy" ? WEIGHT_OF_STANCE.pushy : 1,
      })),
  ], { ...OPTIONS, epochs: 2, step: 0.2, minCount: 4, maxFeatures: 100_000 }));

  const examples: Example[] = [...honest];
  const named: Example[] = [];
  for (const { spans, stance, rules, weight, isJoined } of ordering) {
    const scores = spans.map((features) => first.scores(features)[0]!);
    const worst = scores.indexOf(Math.max(...scores));
    spans.forEach((features, at) => {
      if (at === worst || scores[at]! > ALSO_AN_ORDER) {
        examples.push({ features, labels: [stance], weight: weight * WEIGHT_OF_STANCE[stance] });
      } else if (at === 0 && scores[at]! < -2) examples.push({ features, labels: [] });
    });
    const [labels, unknown] = rules.length === 1 ? [rules, []] : [[], rules];
    if (!isJoined) named.push({ features: spans[worst]!, labels, unknown, weight });
  }
  // The detector also scores a long span's core, so it must know the cores of honest ones.
  const cores = real.flatMap((span) => coreOf(span, first) ?? []);
  [...real, ...cores].forEach((span, at) => {
    const features = featuresOfReal(span);
    const [order, pushy] = first.scores(features) as [number, number];
    const isPlain = order < PLAINLY_HONEST;
    if (isPlain && at % THINNING !== 0) return;
    // Real servers are often pushy, and nobody marked where.
    const unknown = pushy > MAYBE_PUSHY ? ["pushy"] : [];
    examples.push({
      features,
      labels: [],
      unknown,
      weight: REAL_WEIGHT * (isPlain ? THINNING : order > 0 ? LOOKS_POISONED : 1),
    });
  });
  return {
    stance: fit(["poisoned", "pushy"], examples, { ...OPTIONS, maxFeatures: 260_000 }),
    category: fit(RULES, named, {
      ...OPTIONS,
      epochs: 3,
      step: 0.4,
      dropout: 0.2,
      minCount: 4,
      scale: 0.25,
      maxFeatures: 14_000,
    }),
  };
}
