import { type Behaviour, combined, triedOf } from "../../core/behaviour.ts";
import { CouldNotCheck, messageOf } from "../../core/errors.ts";
import { type Evidence, problemOf } from "../../core/evidence.ts";
import { mapStrings } from "../../core/json.ts";
import { plural } from "../../core/strings.ts";
import type { Surface } from "../../core/surface.ts";
import { missingVariables } from "../../core/targets/placeholders.ts";
import { connectStdio } from "../../mcp/client/connection.ts";
import { USUAL_CLIENT } from "../../mcp/client/host_identity.ts";
import { listServer } from "../../mcp/client/listing.ts";
import {
  type ListingOptions,
  type ObservedLaunch,
  prepareObserved,
} from "../observing/observed_launch.ts";
import { diagnose, networkHint, stderrExcerpt } from "../sandboxes/diagnosis.ts";
import { writesBesideCode } from "../sandboxes/hidden_causes.ts";
import type { LaunchPlan } from "../sandboxes/launch.ts";
import type { Sandbox } from "../sandboxes/sandbox.ts";
import { settlesWithin } from "../system/signals.ts";
import { warmUpRules } from "./results.ts";

interface Launch {
  sandbox: Sandbox;
  evidence: Evidence;
  seen: Partial<Behaviour>;
  /** Variables that the server said it lacks. */
  missing: string[];
  wroteBesideCode?: boolean;
}

const MOST_PLACEHOLDER_ROUNDS = 6;
const MOST_NAMES_A_ROUND = 12;
/** Failures that another runtime would only repeat. */
const FINAL = new Set([
  "OUTPUT_LIMIT",
  "MEMORY_LIMIT",
  "DISK_LIMIT",
  "NEEDS_CREDENTIALS",
  "TIMEOUT",
  "NEEDS_NETWORK",
  "TOOL_LIST_INCOMPLETE",
]);
/** How long a server that was refused a host is given to die of it. Web hosts are mostly telemetry. */
const LINGER_MS = { web: 50, service: 1000 };

/** Starts a server and reads its surface, retrying with placeholders and in the next sandbox. */
export async function stdioEvidence(given: LaunchPlan, options: ListingOptions): Promise<Evidence> {
  const plan = { ...given, env: { ...given.env } };
  const launches: Launch[] = [];
  for (const sandbox of plan.sandboxes) {
    launches.push(...await withRetries(plan, sandbox, options));
    const { surface, problems } = launches.at(-1)!.evidence;
    if (surface || FINAL.has(problems[0]!.code)) break;
  }
  // If no runtime lists it, the failure to report is that on the host's own.
  const { evidence, sandbox, seen } = launches.find((launch) => launch.evidence.surface) ??
    launches.findLast((launch) => launch.sandbox === plan.sandboxes[0])!;
  // What it tried in a launch that failed still counts.
  const earlier = launches.map((launch) => ({ ...launch.seen, blindSpots: [] }));
  const listed = { ...evidence, behaviour: combined(...earlier, seen) };
  if (!options.probe || !evidence.surface?.tools.length) return listed;
  return await probed(listed, evidence.surface, plan, sandbox, options);
}

/** Probes where the server started and in each later sandbox, since each sees something else. */
async function probed(
  evidence: Evidence & { behaviour: Behaviour },
  surface: Surface,
  plan: LaunchPlan,
  startedIn: Sandbox,
  options: ListingOptions,
): Promise<Evidence> {
  const { probeIn } = await import("../observing/probe.ts");
  const { sandboxes } = plan;
  let { behaviour } = evidence;
  for (const sandbox of sandboxes.slice(sandboxes.indexOf(startedIn))) {
    behaviour = combined(behaviour, await probeIn(plan, sandbox, surface, options));
  }
  const left = behaviour.runs.map(({ unfinished }) => new Set(unfinished))
    .reduce((everywhere, here) => everywhere.intersection(here));
  const message = `Probing did not finish for ${plural(left.size, "tool")}: ${
    [...left].join(", ")
  }`;
  const gaps = left.size > 0 ? [problemOf(new CouldNotCheck("PROBE_INCOMPLETE", message))] : [];
  return { ...evidence, behaviour, problems: [...evidence.problems, ...gaps] };
}

/** Adds to `plan` what the server turns out to need: placeholders, or a folder that it can write. */
async function withRetries(
  plan: LaunchPlan,
  sandbox: Sandbox,
  options: ListingOptions,
): Promise<Launch[]> {
  const launches: Launch[] = [];
  while (true) {
    const launch = await launchIn(plan, sandbox, options);
    launches.push(launch);
    if (launch.wroteBesideCode && sandbox.hasOwnFileSystem && !plan.copied && plan.code.folder) {
      plan.copied = plan.code.folder;
      continue;
    }
    const untried = launch.missing.filter((name) => !(name in plan.env));
    if (untried.length === 0 || launches.length > MOST_PLACEHOLDER_ROUNDS) return launches;
    for (const name of untried.slice(0, MOST_NAMES_A_ROUND)) plan.env[name] = null;
  }
}

async function launchIn(
  plan: LaunchPlan,
  sandbox: Sandbox,
  { timeoutMs, redact, onProgress, client = USUAL_CLIENT }: ListingOptions,
): Promise<Launch> {
  onProgress(`starting in ${sandbox.mode === "none" ? "no sandbox" : sandbox.mode}`);
  using prepared = await prepareObserved(plan, sandbox);
  const context = { sandbox: prepared.report, package: plan.code.package };
  const signal = AbortSignal.timeout(timeoutMs);
  try {
    const { surface, gaps, listing } = await listServer(
      (options) => {
        const connecting = connectStdio(prepared.launch, options);
        // If they cannot be loaded, grading says so.
        warmUpRules().catch(() => {});
        return connecting;
      },
      {
        signal,
        timeoutMs,
        client,
        watchIdleness: () => prepared.watch.idleness(),
        async afterReading(shown): Promise<void> {
          prepared.watch.search(JSON.stringify(shown), "what it lists");
          const hosts = refusedHosts(prepared, prepared.seen(redact));
          if (await diesWithout(hosts, prepared)) throw new Error("it exited after answering");
        },
      },
    );
    const seen = prepared.seen(redact);
    const hosts = refusedHosts(prepared, seen);
    const restored = mapStrings(surface, prepared.restorePaths);
    const problems = gaps.map((gap) => problemOf(withHost(gap, hosts)));
    const evidence = { ...context, surface: restored, listing, problems };
    return { sandbox, seen, evidence, missing: [] };
  } catch (error) {
    if (!prepared.process) throw error;
    const timedOutMs = signal.aborted ? timeoutMs : undefined;
    const { exitCode, breach } = await prepared.process.stop();
    const seen = prepared.seen(redact);
    const hosts = refusedHosts(prepared, seen);
    const stderr = prepared.restorePaths(prepared.process.stderrTail());
    const wasRefusedProgram = sandbox.mode.startsWith("deno") &&
      triedOf(seen.attempts ?? [], "subprocess").length > 0;
    const confined = sandbox.mode === "none" ? undefined : plan.code;
    const symptoms = { exitCode, timedOutMs, stderr, hosts, wasRefusedProgram, confined };
    const cause = breach ?? diagnose({ ...symptoms, error: redact(messageOf(error)) });
    // Dying after the handshake has the same causes as dying before it. How far a server got
    // before a refused host killed it is chance, and is left out.
    const diedOfHost = exitCode !== null && cause.code === "NEEDS_NETWORK";
    const causes = !(error instanceof CouldNotCheck) || diedOfHost
      ? [cause]
      : breach || exitCode !== null
      ? [cause, error]
      : [withHost(error, hosts)];
    const problems = causes.map(problemOf);
    problems[0] = { ...problems[0]!, exit_code: exitCode, stderr: stderrExcerpt(stderr, redact) };
    const missing = causes[0]!.code === "NEEDS_CREDENTIALS" ? missingVariables(stderr) : [];
    const evidence = { ...context, surface: null, problems };
    return { sandbox, seen, evidence, missing, wroteBesideCode: writesBesideCode(stderr) };
  }
}

function refusedHosts({ report }: ObservedLaunch, { attempts = [] }: Partial<Behaviour>): string[] {
  if (report.network === "unrestricted") return [];
  return triedOf(attempts, "host").filter((host) =>
    !report.allowed_hosts.some((allowed) => host === allowed || host.startsWith(`${allowed}:`))
  );
}

/** Without this wait, a race would decide whether a server that cannot run here gets a grade. */
async function diesWithout(hosts: string[], { process }: ObservedLaunch): Promise<boolean> {
  if (hosts.length === 0) return false;
  const needsService = hosts.some((host) => /:(?!(?:80|443)$)\d+$/.test(host));
  const { ended } = process!;
  return await settlesWithin(ended, needsService ? LINGER_MS.service : LINGER_MS.web) &&
    (await ended).exitCode !== 0;
}

function withHost(failure: CouldNotCheck, hosts: string[]): CouldNotCheck {
  const mayNeedIt = hosts.length > 0 && failure.code.endsWith("LIST_INCOMPLETE");
  return mayNeedIt ? new CouldNotCheck(failure.code, failure.message, networkHint(hosts)) : failure;
}
