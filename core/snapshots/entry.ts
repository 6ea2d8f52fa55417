import type { Entry } from "../catalog/records.ts";
import { normalTime } from "../catalog/time.ts";
import type { SnapshotServer } from "./snapshot.ts";

/** A snapshot's record as the catalog would hold it, so that one projection decides for both. */
export function entryOf(record: SnapshotServer): Entry {
  const { slug, name, description, homepage, grade, transparency, evidence, sandbox } = record;
  const scanned_at = normalTime(record.scanned_at) ?? "";
  const isNative = record.engine === "native";
  const { kind, reference, env_keys, args = [] } = record.source;
  const source = { kind, reference, env_keys, command: null, args, sandbox_image: null };
  return {
    server: {
      slug,
      name,
      description,
      homepage,
      registry_name: record.registry_name,
      ...isNative && { status: record.status, successor: record.successor },
      source: { ...source, trusted: false },
      added_at: scanned_at,
    },
    scans: [{
      id: "snapshot",
      server_slug: slug,
      engine_name: record.engine,
      engine_version: record.engine_version,
      grade,
      transparency,
      risk: {
        ...record.dimensions,
        composite: record.danger_score,
        findings_by_severity: {},
        annotation_coverage: record.annotation_coverage,
      },
      findings: record.findings.map((finding) => ({ ...finding, detail: "" })),
      evidence,
      scanned_at,
      sandbox_image: sandbox.image ?? null,
      report_ref: null,
      verdict: isNative ? record.verdict ?? null : null,
      details: !isNative ? null : {
        summary: record.summary ?? "",
        tools: [],
        sandbox: sandbox.mode === "not_applicable"
          ? { mode: "not-launched", network: "remote", runtime: null }
          : { mode: sandbox.mode, network: sandbox.network!, runtime: null },
        package: record.package ?? null,
        probed: record.probed === true,
        reason_codes: [],
      },
    }],
  };
}
