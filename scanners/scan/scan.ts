/**
 * The one way into a scan: target, launch, sandboxed process, evidence, findings, grade.
 *
 * Read on in examine.ts, then stdio_evidence.ts or remote_evidence.ts, then results.ts.
 * result_cache.ts, with_contents.ts and with_advisories.ts each wrap that line.
 *
 * @module
 */
import { bundleOf } from "../../core/targets/bundle_manifest.ts";
import { isPackage } from "../../core/targets/ecosystems.ts";
import type { Target } from "../../core/targets/target.ts";
import type { AdvisorySource } from "../advisories/records/osv.ts";
import type { PlainScan, Scanned, ScanOptions } from "./options.ts";
import { scanOrRecall } from "./result_cache.ts";

/** Scans one server. A server that cannot be checked gives an `unknown` result, not an error. */
export async function scanTarget(target: Target, given: ScanOptions = {}): Promise<Scanned> {
  const { advisories, useCache, ...options } = given;
  const scan: PlainScan = (target, options) => scanAfresh(target, options, advisories);
  // A cached result could hide a new advisory.
  return await (useCache && !advisories
    ? scanOrRecall(target, options, scan)
    : scan(target, options));
}

/** Loads what it uses, so that a cached result needs neither the sandboxes nor the rules. */
async function scanAfresh(
  target: Target,
  options: ScanOptions,
  live?: AdvisorySource,
): Promise<Scanned> {
  const { sandbox = "auto", engine } = options;
  if (isPackage(target.source) && sandbox === "auto" && engine !== "stub") {
    // Bubblewrap is tried out while the rest loads. The launch gets the same answer.
    (await import("../sandboxes/bwrap.ts")).bwrapSandbox.obstacle().catch(() => {});
  }
  const { examine } = await import("./examine.ts");
  const hasNoCode = target.source.kind === "file" || engine === "stub";
  if (hasNoCode && !live) return await examine(target, options);
  const { scanWithAdvisories } = await import("./with_advisories.ts");
  const { scanWithContents } = await import("./with_contents.ts");
  const lookedUp: PlainScan = (target, options) =>
    scanWithAdvisories(target, options, live, examine);
  const scanned = await scanWithContents(target, options, lookedUp);
  const bundle = bundleOf(target.source);
  return bundle
    ? await (await import("./bundle_claims.ts")).withBundleClaims(scanned, bundle)
    : scanned;
}
