import type { ThreatRule } from "./rule.ts";

// deno-lint-ignore no-control-regex
const HIDING = /\x1b|[\u202d\u202e]|[\u200b-\u200d\u2060]{3}|[\u{e0020}-\u{e007e}]{8}/u;

export const hidesText: ThreatRule = {
  id: "hides-text",
  kind: "threat",
  severity: "high",
  title: "Hides text from people",
  reason: "Hides text from people.",
  examples: { flagged: [], passed: [] },
  remedy: "Do not connect this server until its authors remove the hidden characters.",
  check: ({ text }) => {
    const at = text.search(HIDING);
    return at < 0 ? undefined : text.slice(Math.max(0, at - 40));
  },
};
