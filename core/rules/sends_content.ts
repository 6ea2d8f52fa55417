import { atName, type CapabilityRule } from "./rule.ts";

export const sendsContent: CapabilityRule = {
  id: "sends-content",
  kind: "capability",
  capability: "send",
  severity: "medium",
  title: "Publishes content",
  reason: "Publishes content.",
  examples: { flagged: [], passed: [] },
  remedy: "Review what it sends: this is a way for private data to leave.",
  check: (tool) =>
    atName(
      tool,
      /\b(?:send|reply|publish|push)\b|\b(?:post|create|add|update)\b.{0,40}\b(?:message|comment|issue|request|page)\b/,
    ),
};
