import { NATIVE_ENGINE } from "../../core/engine.ts";
import { CouldNotCheck } from "../../core/errors.ts";
import { LIMITS } from "../../core/limits.ts";
import type { Target } from "../../core/targets/target.ts";
import { isPackage, isPinned } from "../../core/targets/ecosystems.ts";
import { treeDigestOf } from "../packages/server_code.ts";
import { cacheRecord } from "../system/cache_records.ts";
import { statOf } from "../system/files.ts";
import { findProgram, once } from "../system/machine.ts";
import type { PlainScan, Scanned, ScanOptions } from "./options.ts";

const NO_BEARING = new Set(["onProgress", "timeoutMs", "installTimeoutMs", "unchanged"]);

/** What decides which sandbox and runtime a scan gets, found without starting any of them. */
const toolsOfMachine = once(() =>
  ["bwrap", "docker", "podman", "node", "uv", "python3"].map((name) => {
    const path = findProgram(name);
    return path && [path, statOf(path)?.mtime?.getTime()];
  })
);

/** Scans a server, unless the very same code was scanned in the very same way before. */
export async function scanOrRecall(
  target: Target,
  options: ScanOptions,
  scan: PlainScan,
): Promise<Scanned> {
  const { source } = target;
  const settings = Object.entries(options)
    .filter(([name]) => !NO_BEARING.has(name));
  // A server that sees the outside may list something else tomorrow.
  const seesOutside = options.sandbox === "none" || options.mounts?.length ||
    options.allowNet?.length;
  if (!isPackage(source) || seesOutside) {
    return await scan(target, options);
  }
  const key = [
    target,
    Object.fromEntries(settings),
    NATIVE_ENGINE,
    Deno.version.deno,
    toolsOfMachine(),
  ];
  const record = cacheRecord<Scanned>("results", key);
  const earlier = record.read();
  const tree = earlier?.result?.package?.tree_digest;
  // A tree that was asked for is part of the key.
  if (tree && (options.tree || tree === await currentTree(target, options))) {
    return { ...earlier, cached: true };
  }

  const scanned = await scan(target, options);
  const { status, problems, package: identity } = scanned.result;
  if (status === "graded" && problems.length === 0 && identity) record.write(scanned);
  return scanned;
}

/** The digest of the tree that a scan would start now, if it would start nothing else. */
async function currentTree(
  target: Target,
  { installTimeoutMs = LIMITS.installMs, onProgress, checkout, unchanged }: ScanOptions,
): Promise<string | undefined> {
  if (!isPinned(target.source)) onProgress?.("resolving");
  const signal = AbortSignal.timeout(installTimeoutMs);
  try {
    return await treeDigestOf(target, {
      signal,
      unchanged,
      within: checkout ? [checkout] : undefined,
    });
  } catch (error) {
    // The scan that follows reports the cause.
    if (!(error instanceof CouldNotCheck)) throw error;
  }
}
