import { CouldNotCheck, InputError } from "../../core/errors.ts";
import { NOT_LAUNCHED, problemOf } from "../../core/evidence.ts";
import { canonicalJson } from "../../core/json.ts";
import type { Problem } from "../../core/model.ts";
import type { Gates } from "../../core/policy/gates.ts";
import { type Checked, checkedOf } from "../../core/report/report.ts";
import type { Server } from "../../core/report/server.ts";
import { skip } from "../../core/report/skips.ts";
import { inParallel, type StartProgress } from "../scan/in_parallel.ts";
import type { Scanned, ScanOptions } from "../scan/options.ts";
import { resultOf } from "../scan/results.ts";
import { scanTarget } from "../scan/scan.ts";
import { homeFolder } from "../system/machine.ts";
import { withAuditFindings } from "./findings.ts";
import { type HostId, HOSTS } from "./hosts/hosts.ts";

export interface CheckOptions {
  scan: ScanOptions;
  gates: Gates;
  /** Also contact the remote servers of configs. */
  remote?: boolean;
  /** Told which servers were found, before any is fetched or contacted. */
  onServers?: (servers: Server[]) => void;
  startProgress?: StartProgress;
  /** The tree to scan in place of the one that a launcher would pick, as for a guarded server. */
  treeOf?: (server: Server) => ScanOptions["tree"];
}

export function leaveRemotesAlone(servers: Server[]): Server[] {
  return servers.map((server) =>
    server.target?.source.kind === "remote"
      ? { ...server, skipped: server.skipped ?? skip("REMOTE_NOT_CONTACTED") }
      : server
  );
}

/** Scans each distinct server once, then checks the configs and each host's servers together. */
export async function checkServers(servers: Server[], options: CheckOptions): Promise<Checked[]> {
  options.onServers?.(servers);
  const launches = new Map(
    servers.filter(({ skipped }) => !skipped).map((server) => [server, launchOf(server)]),
  );
  const distinct = [...Map.groupBy(launches.keys(), (server) => launches.get(server)!)];
  // Python servers take the longest to resolve and to start, so they go first.
  const isPython = ([, [first]]: [string, Server[]]): number =>
    Number(first!.target!.source.kind === "pypi");
  distinct.sort((a, b) => isPython(b) - isPython(a));
  const scan = { ...options.scan, unchanged: new Map() };
  const scans = new Map(
    await inParallel(
      distinct,
      ([, [first]]) => first!.name,
      async ([launch, same], onProgress): Promise<[string, Scanned]> => {
        const strictest = same.find(({ checkout }) => checkout) ?? same[0]!;
        return [launch, await scanOne(strictest, { ...scan, onProgress }, options.treeOf)];
      },
      options.startProgress,
    ),
  );
  const checked = await Promise.all(servers.map(async (server) => {
    const { result, surface, cached } = server.skipped
      ? await skippedScan(server, server.skipped, options.scan)
      : scans.get(launches.get(server)!)!;
    return checkedOf(server, result, surface, cached);
  }));
  return withAuditFindings(checked, homeFolder());
}

/** Who names a server matters only where it could be shown the user's own files, or be pulled. */
function launchOf({ target, checkout, config }: Server): string {
  const isShared = /^(?:npm|pypi|remote)$/.test(target!.source.kind);
  // A local server is told its host's name, and may list other tools for it.
  const host = target!.source.kind === "remote" ? null : config?.origin.host;
  return canonicalJson([target, isShared ? null : checkout, host, config?.entry.guard]);
}

async function scanOne(
  server: Server,
  options: ScanOptions,
  treeOf: CheckOptions["treeOf"],
): Promise<Scanned> {
  const { checkout, config } = server;
  const target = server.target!;
  if (checkout && options.sandbox === "none" && !/^(?:remote|file)$/.test(target.source.kind)) {
    const message = "It comes with a checkout, so it runs only in a sandbox";
    return unscanned(
      server,
      problemOf(new CouldNotCheck("NO_SANDBOX", message, "Leave out --sandbox none.")),
    );
  }
  // Its secrets were withheld, and redacting its other values would let it blank out a threat.
  const keepWords = checkout && config ? true : undefined;
  try {
    return await scanTarget(target, {
      ...options,
      checkout: checkout ?? options.checkout,
      keepWords,
      tree: treeOf?.(server) ?? options.tree,
      client: HOSTS[config?.origin.host as HostId]?.client ?? options.client,
    });
  } catch (error) {
    // One bad entry must not keep the rest from being scanned.
    if (!config || !(error instanceof InputError)) throw error;
    return unscanned(server, skip("INVALID_ENTRY", error.message, error.hint));
  }
}

/** The bridge to a remote server runs here, so it is looked up even if the server is left alone. */
async function skippedScan(
  server: Server,
  problem: Problem,
  options: ScanOptions,
): Promise<Scanned> {
  const [{ target }, skipped] = [server, unscanned(server, problem)];
  const isBridged = target?.source.kind === "remote" && target.source.bridge;
  if (!isBridged || problem.code !== "REMOTE_NOT_CONTACTED") return skipped;
  const { scanWithAdvisories } = await import("../scan/with_advisories.ts");
  return await scanWithAdvisories(target, {}, options.advisories, () => Promise.resolve(skipped));
}

export function unscanned({ source }: Server, problem: Problem): Scanned {
  const evidence = { surface: null, problems: [problem], sandbox: NOT_LAUNCHED, package: null };
  return { result: resultOf(source, evidence, new Date()), surface: null, cached: false };
}
