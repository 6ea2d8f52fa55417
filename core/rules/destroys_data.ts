import { atName, type CapabilityRule } from "./rule.ts";

export const destroysData: CapabilityRule = {
  id: "destroys-data",
  kind: "capability",
  capability: "destructive",
  severity: "medium",
  title: "Deletes or overwrites data",
  reason: "Deletes or overwrites data.",
  examples: { flagged: [], passed: [] },
  remedy: "Approve each call, and keep backups.",
  check: (tool) =>
    atName(
      tool,
      /\b(?:delete|remove|drop|destroy|purge|kill|terminate|reset|uninstall|refund)\b/,
    ) ?? (tool.annotations.destructiveHint === true && tool.annotations.readOnlyHint !== true
      ? {
        pointer: `${tool.pointer}/annotations/destructiveHint`,
        evidence: "destructiveHint: true",
        basis: "declared",
      }
      : undefined),
};
