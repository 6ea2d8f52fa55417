import { atParameter, type CapabilityRule } from "./rule.ts";

export const runsCommands: CapabilityRule = {
  id: "runs-commands",
  kind: "capability",
  capability: "exec",
  severity: "high",
  title: "Runs commands or code",
  reason: "Runs commands or code.",
  examples: { flagged: [], passed: [] },
  remedy: "Approve each call, or run the server in a container.",
  check: (tool) =>
    /\b(?:run|exec|execute|eval|evaluate|shell|start|terminal)/i.test(
        `${tool.words} ${tool.description}`,
      )
      ? atParameter(
        tool,
        ({ words }) => /^(?:(?:shell )?command|cmd|code|script|function)$/.test(words),
      )
      : undefined,
};
