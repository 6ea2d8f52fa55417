import { analyze } from "./analyze.ts";
import { CouldNotCheck } from "./errors.ts";
import type {
  PackageIdentity,
  Problem,
  ResultContext,
  SandboxReport,
  ScanResult,
  UnknownResult,
} from "./model.ts";
import { REASONS } from "./reasons.ts";
import { type Surface, textOf } from "./surface.ts";

export const SCAN_SCHEMA = "mcp-trust-scan.v1";

export const NOT_LAUNCHED: SandboxReport = {
  mode: "not-launched",
  network: "none",
  runtime: null,
  allowed_hosts: [],
  mounts: [],
  placeholders: [],
  stand_ins: [],
};

/** What was learned from a target, before any judgement. */
export interface Evidence {
  /** Null unless the whole tool list was read. */
  surface: Surface | null;
  problems: Problem[];
  sandbox: SandboxReport;
  package: PackageIdentity | null;
}

export function problemOf({ code, message, hint }: CouldNotCheck): Problem {
  return { code, message, hint: hint ?? REASONS[code], exit_code: null, stderr: "" };
}

/** The evidence about a target that was never reached. */
export function noEvidence(failure: CouldNotCheck): Evidence {
  return { surface: null, problems: [problemOf(failure)], sandbox: NOT_LAUNCHED, package: null };
}

export function resultOf(target: string, evidence: Evidence, now: Date): ScanResult {
  const { surface } = evidence;
  if (!surface) return unknownResult(contextOf(target, evidence, now));
  if (surface.tools.length + countOthers(surface) === 0) {
    // An empty list proves nothing: many servers hide their tools until they are configured.
    const empty = problemOf(new CouldNotCheck("NO_TOOLS", "It lists no tool, prompt or resource"));
    const problems = [empty, ...evidence.problems];
    return unknownResult(contextOf(target, { ...evidence, problems }, now));
  }
  const { target: _, ...context } = contextOf(target, evidence, now);
  return { target, status: "graded", ...analyze(surface), ...context };
}

function countOthers(surface: Surface): number {
  return surface.prompts.length + surface.resources.length + surface.resourceTemplates.length;
}

function unknownResult({ target, ...context }: ResultContext): UnknownResult {
  const nothing = { grade: null, danger_score: null, transparency: null, verdict: null };
  return { target, status: "unknown", ...nothing, tools: [], findings: [], ...context };
}

function contextOf(target: string, evidence: Evidence, now: Date): ResultContext {
  const { surface, problems } = evidence;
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
    scanned_at: now.toISOString(),
  };
}
