/**
 * Sandbox and grade MCP servers. Run this module for the command line, or import it.
 *
 * @module
 */
import type { Analysis } from "./core/model.ts";

export type {
  Analysis,
  Capability,
  CapabilityKind,
  Finding,
  Grade,
  ScanResult,
  Severity,
  ToolReport,
  Transparency,
  Verdict,
} from "./core/model.ts";

/**
 * Grades a tool list without starting anything.
 *
 * @param list An array of tools, `{ tools }`, or the JSON-RPC reply to `tools/list`.
 */
export async function gradeTools(list: unknown): Promise<Analysis> {
  // Imported on use, so that the command line starts without the rules.
  const { parseSavedSurface } = await import("./core/saved_surface.ts");
  const { analyze } = await import("./core/analyze.ts");
  return analyze(parseSavedSurface(list, "the tool list"));
}

if (import.meta.main) await (await import("./cli/main.ts")).main(Deno.args);
