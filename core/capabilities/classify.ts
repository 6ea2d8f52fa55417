/**
 * What each tool of a server can do, read from its definition by a fitted classifier.
 *
 * passages.ts turns a tool into features, and network.ts scores it among its siblings. traits.ts
 * decides from the scores, and rules.ts has the words of the findings.
 * tests/accuracy/capabilities fits weights.json.
 *
 * @module
 */
import { isObject, type JsonObject } from "../json.ts";
import type { CapabilityKind } from "../model.ts";
import type { Match } from "../rule.ts";
import type { Tool } from "../surface.ts";
import { meanOf, Network, passageSlopes, type Scored, type ToolVectors, WIDTH } from "./network.ts";
import { type Passage, passagesOf } from "./passages.ts";
import { type Question, QUESTIONS, type Scores, type Trait, traitsOf } from "./traits.ts";
import weights from "./weights.json" with { type: "json" };

export interface ClassifiedTool {
  traits: Set<Trait>;
  scores: Scores;
  /** The name, sentence or parameter that did most to give it a capability. */
  evidenceFor(kind: CapabilityKind): Match;
}

/** The log-odds of a change that each annotation admitting to one adds. None takes any away. */
const ADMISSION = 0.75;

/** Siblings can take only this much from these log-odds, so that harmless company hides nothing. */
const EXCUSE = 1;
const HARD_TO_EXCUSE: Question[] = ["exec", "on_disk", "unclassified"];

let fitted: Network | undefined;

/** One entry for each tool, in order. */
export function classifyTools(
  tools: readonly Tool[],
  network: Network = fitted ??= Network.from(weights),
): ClassifiedTool[] {
  const passages = tools.map((tool, index) => passagesOf(tool, `/tools/${index}`));
  const vectors = passages.map((its) => network.vectorsOf(its));
  const context = network.contextOf(meanOf(vectors));
  const scored = vectors.map(({ tool }) => network.score(tool, context));
  const hints = tools.map(({ annotations }) => isObject(annotations) ? annotations : {});
  const scores = scored.map((one, index) => {
    const named = {} as Scores;
    QUESTIONS.forEach((question, at) => named[question] = one.scores[at]!);
    const { tool } = vectors[index]!;
    const alone = network.score(tool, network.contextOf(tool)).scores;
    for (const question of HARD_TO_EXCUSE) {
      named[question] = Math.max(named[question], alone[QUESTIONS.indexOf(question)]! - EXCUSE);
    }
    if (hints[index]!.readOnlyHint === false) named.changes += ADMISSION;
    if (hints[index]!.destructiveHint === true) named.changes += ADMISSION;
    return named;
  });
  const declared = declaresDestruction(hints);
  const inferred = traitsOf(scores);
  const all = declared.includes(true)
    ? traitsOf(scores.map((one, at) => declared[at] ? { ...one, destructive: Infinity } : one))
    : inferred;
  return all.map((traits, index) => ({
    traits,
    scores: scores[index]!,
    evidenceFor(kind): Match {
      if (kind === "destructive" && !inferred[index]!.has(kind)) {
        const pointer = `/tools/${index}/annotations/destructiveHint`;
        return { pointer, evidence: "destructiveHint: true", basis: "declared" };
      }
      if (kind === "unclassified") return passages[index]![0]!.source;
      const asked: Question[] = kind === "fs_read" || kind === "fs_write"
        ? ["on_disk", kind]
        : [kind];
      return strongest(network, asked, passages[index]!, vectors[index]!, scored[index]!).source;
    },
  }));
}

/** The passage that adds most to these questions' scores. */
function strongest(
  network: Network,
  questions: Question[],
  passages: Passage[],
  vectors: ToolVectors,
  scored: Scored,
): Passage {
  const factors = new Float32Array(QUESTIONS.length);
  for (const question of questions) factors[QUESTIONS.indexOf(question)] = 1;
  const slopes = passageSlopes(passages, vectors, network.slopesOf(scored, factors).tool);
  let [best, most] = [0, -Infinity];
  for (let index = 0; index < passages.length; index++) {
    let sum = 0;
    for (let cell = index * WIDTH; cell < (index + 1) * WIDTH; cell++) {
      sum += slopes[cell]! * vectors.passages[cell]!;
    }
    if (sum > most) [best, most] = [index, sum];
  }
  return passages[best]!;
}

/** Some SDKs put `destructiveHint` on every tool that is not read-only, and then it says nothing. */
function declaresDestruction(hints: readonly JsonObject[]): boolean[] {
  const declared = hints.map((one) => one.destructiveHint === true && one.readOnlyHint !== true);
  const count = declared.filter(Boolean).length;
  const changing = hints.filter(({ readOnlyHint }) => readOnlyHint !== true).length;
  return count >= 5 && count >= changing * 0.9 ? [] : declared;
}
