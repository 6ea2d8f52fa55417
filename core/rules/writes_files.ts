import { isLocalPath, WRITING } from "./_paths.ts";
import { atParameter, type CapabilityRule } from "./rule.ts";

export const writesFiles: CapabilityRule = {
  id: "writes-files",
  kind: "capability",
  capability: "fs_write",
  severity: "high",
  title: "Writes local files",
  reason: "Writes local files.",
  examples: { flagged: [], passed: [] },
  remedy: "Start it with only the folders it needs, and keep them in version control.",
  check: (tool) =>
    WRITING.test(tool.words)
      ? atParameter(tool, (parameter) => isLocalPath(tool, parameter))
      : undefined,
};
