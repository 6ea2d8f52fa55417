import { isLocalPath, WRITING } from "./_paths.ts";
import { atParameter, type CapabilityRule } from "./rule.ts";

export const readsFiles: CapabilityRule = {
  id: "reads-files",
  kind: "capability",
  capability: "fs_read",
  severity: "medium",
  title: "Reads local files",
  reason: "Reads local files.",
  examples: { flagged: [], passed: [] },
  remedy: "Start it with only the folders it needs.",
  check: (tool) =>
    WRITING.test(tool.words)
      ? undefined
      : atParameter(tool, (parameter) => isLocalPath(tool, parameter)),
};
