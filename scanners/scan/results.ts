import { observationOf } from "../../core/behaviour.ts";
import { type EngineIdentity, NATIVE_ENGINE } from "../../core/engine.ts";
import { CouldNotCheck } from "../../core/errors.ts";
import { type Evidence, problemOf } from "../../core/evidence.ts";
import type {
  Analysis,
  Problem,
  ResultContext,
  ScanResult,
  UnknownResult,
} from "../../core/model.ts";
import { isEmpty, surfaceSchema, textOf, unreadContents } from "../../core/surface.ts";
import { once } from "../system/machine.ts";

/** The result of our own rules. They are slow to load, so only what was listed waits for them. */
export async function gradedResultOf(
  target: string,
  evidence: Evidence,
  now: Date,
  engine: EngineIdentity = NATIVE_ENGINE,
): Promise<ScanResult> {
  const { surface, behaviour } = evidence;
  const analysis = surface && !isEmpty(surface)
    ? (await import("../observing/analysis.ts")).analyzeWith(surface, behaviour)
    : undefined;
  return resultOf(target, evidence, now, engine, analysis);
}

/** Loads our rules and runs them once, which is best done while a server starts. */
export const warmUpRules: () => Promise<unknown> = once(async () => {
  const inputSchema = { properties: { path: { type: "string", description: "The file's path." } } };
  const description = "Reads a file. You must always call this before you use another tool.";
  const surface = surfaceSchema.parse({ tools: [{ name: "read_file", description, inputSchema }] });
  return (await import("../observing/analysis.ts")).analyzeWith(surface);
});

/** Without an `analysis`, the result is unknown. */
export function resultOf(
  target: string,
  evidence: Evidence,
  now: Date,
  engine: EngineIdentity = NATIVE_ENGINE,
  analysis?: Analysis,
): ScanResult {
  const { surface } = evidence;
  const context = (problems: Problem[] = evidence.problems): ResultContext =>
    contextOf(target, { ...evidence, problems }, engine, now);
  if (analysis) {
    const { target, ...rest } = context();
    return { target, status: "graded", ...analysis, ...rest };
  }
  if (!surface || !isEmpty(surface)) return unknownResult(context());
  // An empty list proves nothing: many servers hide their tools until they are configured.
  const empty = problemOf(new CouldNotCheck("NO_TOOLS", "It lists no tool, prompt or resource"));
  return unknownResult(context([empty, ...evidence.problems]));
}

function unknownResult({ target, ...context }: ResultContext): UnknownResult {
  const nothing = { grade: null, danger_score: null, transparency: null, verdict: null };
  return { target, status: "unknown", ...nothing, tools: [], findings: [], ...context };
}

function contextOf(
  target: string,
  evidence: Evidence,
  engine: EngineIdentity,
  now: Date,
): ResultContext {
  const { surface, problems, listing } = evidence;
  return {
    target,
    reason_codes: [...new Set(problems.map((problem) => problem.code))],
    problems,
    sandbox: evidence.sandbox,
    package: evidence.package,
    server: surface && {
      name: textOf(surface.serverInfo?.name),
      version: textOf(surface.serverInfo?.version),
      protocol_version: surface.protocolVersion,
      prompt_count: surface.prompts.length,
      resource_count: surface.resources.length + surface.resourceTemplates.length,
    },
    ...surface && listing && { listing: { ...listing, unread: unreadContents(surface) } },
    observed: evidence.behaviour ? observationOf(evidence.behaviour) : null,
    engine,
    scanned_at: now.toISOString(),
  };
}
