import { diagnose, stderrExcerpt } from "../core/diagnosis.ts";
import { CouldNotCheck, messageOf } from "../core/errors.ts";
import { mapStrings } from "../core/json.ts";
import { missingVariables } from "../core/placeholders.ts";
import { type Evidence, problemOf } from "../core/results.ts";
import type { Redactor } from "../core/secrets.ts";
import { connectStdio } from "../mcp/connection.ts";
import { readSurface } from "../mcp/read_surface.ts";
import { type LaunchPlan, setStage } from "./launch.ts";
import { findRuntime } from "./runtimes.ts";
import type { Sandbox } from "./sandboxes/sandbox.ts";

export interface ListingOptions {
  timeoutMs: number;
  redact: Redactor;
  onProgress: (step: string) => void;
}

interface Attempt {
  evidence: Evidence;
  /** Variables that the server said it lacks. */
  missing: string[];
}

const MOST_PLACEHOLDER_ROUNDS = 6;
const MOST_NAMES_A_ROUND = 12;
/** Failures that another runtime would only repeat. */
const FINAL = new Set(["OUTPUT_LIMIT", "MEMORY_LIMIT", "DISK_LIMIT", "NEEDS_CREDENTIALS"]);

/** Starts a server and reads its surface, retrying with placeholders and in the next sandbox. */
export async function stdioEvidence(plan: LaunchPlan, options: ListingOptions): Promise<Evidence> {
  const env = { ...plan.env };
  const [first, ...retries] = plan.sandboxes;
  let evidence = await withPlaceholders({ ...plan, env }, first, options);
  for (const sandbox of retries) {
    if (evidence.surface || FINAL.has(evidence.problems[0]!.code)) break;
    if (!await findRuntime("node")) break;
    evidence = await withPlaceholders({ ...plan, env }, sandbox, options);
  }
  return evidence;
}

/** Adds to `plan.env` the placeholders that the server asks for. */
async function withPlaceholders(
  plan: LaunchPlan,
  sandbox: Sandbox,
  options: ListingOptions,
): Promise<Evidence> {
  for (let round = 0;; round++) {
    const { evidence, missing } = await attempt(plan, sandbox, options);
    const untried = missing.filter((name) => !(name in plan.env)).slice(0, MOST_NAMES_A_ROUND);
    if (untried.length === 0 || round === MOST_PLACEHOLDER_ROUNDS) return evidence;
    for (const name of untried) plan.env[name] = null;
  }
}

async function attempt(
  plan: LaunchPlan,
  sandbox: Sandbox,
  { timeoutMs, redact, onProgress }: ListingOptions,
): Promise<Attempt> {
  onProgress(`starting in ${sandbox.mode === "none" ? "no sandbox" : sandbox.mode}`);
  using stage = await setStage(plan, sandbox);
  const context = { sandbox: stage.report, package: plan.code.package };
  const signal = AbortSignal.timeout(timeoutMs);
  try {
    await using connection = await connectStdio(stage.launch, { signal, timeoutMs });
    const { surface, gaps } = await readSurface(connection, signal);
    const restored = mapStrings(surface, stage.restorePaths);
    return {
      evidence: { ...context, surface: restored, problems: gaps.map(problemOf) },
      missing: [],
    };
  } catch (error) {
    if (!stage.process) throw error;
    const timedOutMs = signal.aborted ? timeoutMs : undefined;
    const { exitCode, breach } = await stage.process.stop();
    const stderr = stage.restorePaths(stage.process.stderrTail());
    const diagnosis = diagnose({ exitCode, timedOutMs, stderr, error: redact(messageOf(error)) });
    // Dying after the handshake has the same causes as dying before it.
    const causes = !(error instanceof CouldNotCheck)
      ? [breach ?? diagnosis]
      : breach || exitCode !== null
      ? [breach ?? diagnosis, error]
      : [error];
    const problems = causes.map(problemOf);
    problems[0] = { ...problems[0]!, exit_code: exitCode, stderr: stderrExcerpt(stderr, redact) };
    const missing = causes[0]!.code === "NEEDS_CREDENTIALS" ? missingVariables(stderr) : [];
    return { evidence: { ...context, surface: null, problems }, missing };
  }
}
