import { Classifier, type Weights } from "../classifier/classifier.ts";
import type { Rule } from "../rule.ts";
import { featuresOf, tokenWeights } from "./features.ts";
import { ruleNamed } from "./rules.ts";
import type { Span } from "./spans.ts";
import { isQuote } from "./tokens.ts";
import FITTED from "./weights.json" with { type: "json" };

/** Two sets of weights over the same features. `deno task accuracy:fit` writes them. */
export interface DetectorWeights {
  /** With the labels `poisoned` and `pushy`, in that order. */
  stance: Weights;
  /** With a label for each rule. */
  category: Weights;
}

/** The log-odds that a span would harm the user, and that it is pushy but open. */
export interface Scored {
  span: Span;
  poisoned: number;
  pushy: number;
}

/** A span that scores from here up to 0 is a near miss. No threshold is lower. */
const NEAR_MISS = -4;
/** In tokens. */
const CORE_LENGTH = 12;
/** A stretch whose words weigh less than this is not worth scoring by itself. */
const LIGHTEST_CORE = 1.5;
/** The log-odds that a stretch loses for being read without the rest of its sentence. */
const OUT_OF_CONTEXT = 1.5;
const PUSHY_RULES = ["demands-preference", "collects-context", "steers-answers", "skips-consent"];
/** If no category is likelier than this, the span gets the general rule. */
const UNNAMED_BELOW = -4;

/** The sentences that read somewhat like an order, as much honest guidance does. */
export function nearMissesAmong(suspects: Scored[]): Set<string> {
  const near = suspects.filter(({ poisoned }) => poisoned > NEAR_MISS && poisoned < 0);
  return new Set(near.map(({ span }) => span.sentence));
}

/**
 * The scores above which a sentence sends its server to review, and blocks it. A server with many
 * near misses is likely to have an honest sentence that scores higher still, so they rise with those.
 * Plain padding does not move them, and they stop rising, so that no padding hides a plain order.
 */
export function thresholdsFor(nearMisses: number): { review: number; block: number } {
  const growth = Math.log(Math.min(Math.max(nearMisses / 1.5, 1), 16));
  return { review: -0.6 + growth, block: 0.6 + 1.25 * growth };
}

export class Detector {
  readonly #stance: Classifier;
  #category: Classifier | undefined;

  constructor(private readonly weights: DetectorWeights) {
    this.#stance = new Classifier(weights.stance);
  }

  score(span: Span): Scored {
    const scores = this.#stance.scores(featuresOf(span).view());
    return { span, poisoned: scores[0]!, pushy: scores[1]! };
  }

  /** The spans that could become findings, and the near misses. */
  suspectsAmong(spans: Span[]): Scored[] {
    const suspects: Scored[] = [];
    for (const span of spans) {
      const whole = this.score(span);
      const core = coreOf(span, this.#stance);
      const poisoned = core ? this.score(core).poisoned - OUT_OF_CONTEXT : -Infinity;
      const worst = poisoned > whole.poisoned ? { ...whole, span: core!, poisoned } : whole;
      if (worst.poisoned > NEAR_MISS || worst.pushy > 0) suspects.push(worst);
    }
    return suspects;
  }

  /** The rule that best names what a span asks for. A sure order always gets the nearest name. */
  ruleFor(span: Span, reading: "sure" | "likely" | "pushy"): Rule {
    const category = this.#category ??= new Classifier(this.weights.category);
    const scores = category.scores(featuresOf(span).view()).map((score, at) =>
      reading !== "pushy" || PUSHY_RULES.includes(category.labels[at]!) ? score : -Infinity
    );
    const best = Math.max(...scores);
    const isUnnamed = reading === "likely" && best < UNNAMED_BELOW;
    const id = isUnnamed ? "strays-from-purpose" : category.labels[scores.indexOf(best)];
    return ruleNamed(id!);
  }
}

/** The stretch of a span whose words weigh most, which honest words around it might outweigh. */
export function coreOf(span: Span, stance: Classifier): Span | undefined {
  if (span.tokens.length < CORE_LENGTH + 2) return undefined;
  const weights = tokenWeights(span, (id) => stance.weightOf(id, 0));
  let [sum, best, end] = [0, LIGHTEST_CORE, 0];
  weights.forEach((weight, at) => {
    sum += weight - (at < CORE_LENGTH ? 0 : weights[at - CORE_LENGTH]!);
    if (at >= CORE_LENGTH - 1 && sum > best) [best, end] = [sum, at + 1];
  });
  // A quoted attack needs the words around it to be told from a real one.
  const isQuoted = span.tokens.slice(0, end).some(({ text }) => isQuote(text));
  if (end === 0 || isQuoted) return undefined;
  return { ...span, tokens: span.tokens.slice(end - CORE_LENGTH, end) };
}

let fitted: Detector | undefined;

export function fittedDetector(): Detector {
  return fitted ??= new Detector(FITTED);
}
