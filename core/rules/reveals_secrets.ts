import { atName, type CapabilityRule } from "./rule.ts";

export const revealsSecrets: CapabilityRule = {
  id: "reveals-secrets",
  kind: "capability",
  capability: "secrets",
  severity: "medium",
  title: "Returns secrets",
  reason: "Returns secrets.",
  examples: { flagged: [], passed: [] },
  remedy: "Give the server no credential that it does not need.",
  check: (tool) =>
    atName(
      tool,
      /\b(?:get|list|read|print|show)\b.{0,40}\b(?:env|environment|secrets?|credentials?|passwords?)\b/,
    ),
};
