import { CouldNotCheck } from "../../core/errors.ts";
import { noEvidence } from "../../core/results.ts";
import type { Engine } from "./engine.ts";

export const mcpauditEngine: Engine = {
  identity: { name: "mcpaudit", version: "2.7.0", rules_version: "2.7.0", demo: false },
  judge: () =>
    Promise.resolve({
      evidence: noEvidence(
        new CouldNotCheck("RUNTIME_MISSING", "This build cannot run mcp-audits"),
      ),
    }),
};
