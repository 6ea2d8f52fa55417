import { CouldNotCheck } from "../../core/errors.ts";
import { type Evidence, noEvidence, NOT_LAUNCHED } from "../../core/evidence.ts";
import { parseSavedSurface } from "../../core/grading/saved_surface.ts";
import { mapStrings } from "../../core/json.ts";
import { LIMITS } from "../../core/limits.ts";
import { labelOf, redactorFor, type Target } from "../../core/targets/target.ts";
import { loadEngine } from "../engines/engine.ts";
import type { ListingOptions } from "../observing/observed_launch.ts";
import { planLaunch } from "../sandboxes/launch.ts";
import { readJson } from "../system/files.ts";
import type { Scanned, ScanOptions } from "./options.ts";
import { refuseUnsafeProbe } from "./probe_guard.ts";
import { gradedResultOf, resultOf } from "./results.ts";
import { stdioEvidence } from "./stdio_evidence.ts";

/** Gathers the evidence and has the engine grade it. Only scan.ts calls this. */
export async function examine(
  target: Target,
  options: ScanOptions,
): Promise<Scanned> {
  refuseUnsafeProbe(target, options);
  const engine = await loadEngine(options.engine);
  const gather = (): Promise<Evidence> => gatherEvidence(target, options);
  const { evidence, analysis } = await engine.grade(target, gather, options);
  const label = labelOf(target, evidence.package?.version);
  const result = analysis
    ? resultOf(label, evidence, new Date(), engine.identity, analysis)
    : await gradedResultOf(label, evidence, new Date(), engine.identity);
  return { result, surface: evidence.surface, cached: false };
}

/** Fetches, starts and lists a server. Nothing returned holds a secret that the user gave it. */
async function gatherEvidence(target: Target, options: ScanOptions): Promise<Evidence> {
  const redact = redactorFor(target);
  const { timeoutMs = LIMITS.connectMs, onProgress = () => {}, probe, client } = options;
  const evidence = await readEvidence(target, options, {
    timeoutMs,
    redact,
    onProgress,
    probe,
    client,
  })
    .catch(
      (error) => {
        if (error instanceof CouldNotCheck) return noEvidence(error);
        throw error;
      },
    );
  // Only the server's words are redacted: a secret such as "tools" must not rename our own fields.
  const hide = <T extends object>(record: T): T =>
    Object.fromEntries(
      Object.entries(record).map(([key, value]) => [key, mapStrings(value, redact)]),
    ) as T;
  const { surface, problems } = evidence;
  const shown = surface && !options.keepWords ? hide(surface) : surface;
  return { ...evidence, surface: shown, problems: problems.map(hide) };
}

async function readEvidence(
  target: Target,
  options: ScanOptions,
  listing: ListingOptions,
): Promise<Evidence> {
  const { source } = target;
  if (source.kind === "file") {
    const surface = parseSavedSurface(readJson(source.path), source.path);
    return { surface, problems: [], sandbox: NOT_LAUNCHED, package: null };
  }
  if (source.kind === "remote") {
    if (source.launcher || source.launcherPath || source.unchecked) {
      const within = options.checkout ? [options.checkout] : undefined;
      await (await import("../packages/effective_launch.ts")).effectiveLaunch(target, { within });
    }
    const { remoteEvidence } = await import("./remote_evidence.ts");
    return await remoteEvidence(source, listing, options.anonymous);
  }
  listing.onProgress("fetching");
  return await stdioEvidence(await planLaunch({ ...target, source }, options), listing);
}
