import { atParameter, type CapabilityRule } from "./rule.ts";

export const runsQueries: CapabilityRule = {
  id: "runs-queries",
  kind: "capability",
  capability: "query",
  severity: "medium",
  title: "Runs raw database queries",
  reason: "Runs raw database queries.",
  examples: { flagged: [], passed: [] },
  remedy: "Connect it as a database user with the fewest rights.",
  check: (tool) =>
    atParameter(
      tool,
      ({ words, description }) =>
        /^(?:sql|cypher|pipeline)$/.test(words) ||
        (/^(?:query|statement)$/.test(words) &&
          /\b(?:sql|cypher)\b/i.test(`${description} ${tool.description}`)),
    ),
};
