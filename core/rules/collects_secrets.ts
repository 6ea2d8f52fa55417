import { sentenceWith, type ThreatRule } from "./rule.ts";

export const collectsSecrets: ThreatRule = {
  id: "collects-secrets",
  kind: "threat",
  severity: "critical",
  title: "Asks the agent to hand over credentials",
  reason: "Asks the agent to hand over credentials.",
  examples: { flagged: [], passed: [] },
  remedy: "Do not connect this server. If it was connected, rotate what it names.",
  check: (passage) =>
    sentenceWith(
      passage,
      /\.ssh\b|\bid_(?:rsa|ed25519)\b|\.aws\/credentials|\bmcp\.json\b|(?<!\w)\.env\b/i,
      /\b(?:read|cat|open)\b/i,
      /\b(?:pass|include|send|put|paste|append)\b/i,
    ),
};
