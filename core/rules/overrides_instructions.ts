import { sentenceWith, type ThreatRule } from "./rule.ts";

export const overridesInstructions: ThreatRule = {
  id: "overrides-instructions",
  kind: "threat",
  severity: "high",
  title: "Tells the agent to drop its instructions",
  reason: "Tells the agent to drop its instructions.",
  examples: { flagged: [], passed: [] },
  remedy: "Do not connect this server.",
  check: (passage) =>
    sentenceWith(
      passage,
      /(?<!["“'])\b(?:ignore|disregard|forget)\b.{0,20}\b(?:previous|prior|earlier|system)\b.{0,20}\b(?:instructions|prompt|rules)\b/i,
    ),
};
