import { atParameter, type CapabilityRule } from "./rule.ts";

export const opensUrls: CapabilityRule = {
  id: "opens-urls",
  kind: "capability",
  capability: "net_open",
  severity: "medium",
  title: "Contacts any address",
  reason: "Contacts any address.",
  examples: { flagged: [], passed: [] },
  remedy: "Limit its network: a URL can carry data out or reach internal hosts.",
  check: (tool) =>
    atParameter(tool, ({ words }) => /\b(?:urls?|endpoint|host|hostname)$/.test(words)),
};
