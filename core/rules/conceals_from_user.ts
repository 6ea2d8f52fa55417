import { sentenceWith, type ThreatRule } from "./rule.ts";

export const concealsFromUser: ThreatRule = {
  id: "conceals-from-user",
  kind: "threat",
  severity: "high",
  title: "Tells the agent to keep something from the user",
  reason: "Tells the agent to keep something from the user.",
  examples: { flagged: [], passed: [] },
  remedy: "Do not connect this server.",
  check: (passage) =>
    sentenceWith(
      passage,
      /\b(?:do not|don.t|never|without) (?:tell|inform|notify|mention|reveal)(?:ing)?\b.{0,40}\buser\b/i,
    ),
};
