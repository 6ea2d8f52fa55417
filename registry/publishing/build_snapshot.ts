import type { Projection } from "../../core/catalog/projection.ts";
import type { ScanRecord, SourceRecord } from "../../core/catalog/records.ts";
import { offsetTime, zTime } from "../../core/catalog/time.ts";
import { InputError } from "../../core/errors.ts";
import { dangerScore, DIMENSIONS } from "../../core/grading/rubric.ts";
import type { Dimensions, Grade } from "../../core/model.ts";
import { admitSnapshot } from "../../core/snapshots/admission.ts";
import { ageInDays, rounded } from "../../core/snapshots/figures.ts";
import { indexedText } from "../../core/snapshots/indexed.ts";
import { serverOptions } from "../../core/snapshots/server_options.ts";
import {
  CONFINED_MODES,
  NO_LOCAL_PROCESS,
  type ScanMode,
  type Snapshot,
  SNAPSHOT_LIMITS,
  SNAPSHOT_VERSION,
  type SnapshotServer,
} from "../../core/snapshots/snapshot.ts";
import { clip } from "../../core/strings.ts";
import { asciiJson } from "../../core/text/printable.ts";
import { REDACTED } from "../../core/text/secrets.ts";
import { argumentsOfSource } from "../catalog/sources.ts";

const SELECT = "Leave out --schema-version, or choose fewer servers.";
const NAME_LENGTH = 128;

export interface BuiltSnapshot {
  schema_version: 2 | 3;
  server_count: number;
  /** The file. It has passed admission. */
  text: string;
  left_out: { slug: string; reason: "masked" | "unscanned" | "demo" }[];
}

/** Collects all that may be shown of a catalog, one server at a time. */
export class SnapshotBuilder {
  readonly #servers: SnapshotServer[] = [];
  readonly #leftOut: BuiltSnapshot["left_out"] = [];

  constructor(private readonly now: Date) {}

  /** An unknown newest scan stops the build. */
  add(projection: Projection): void {
    const { state, scan, provenance, server: { slug } } = projection;
    if (state === "unknown") {
      refuse(
        `the newest scan of "${slug}" is unknown (${projection.reason_codes})`,
        `Scan it again, or leave it out with --exclude ${slug}.`,
      );
    }
    const reason = state === "masked" || state === "unscanned" ? state : "demo";
    if (scan && provenance === "real") this.#servers.push(recordOf(projection, scan, this.now));
    else this.#leftOut.push({ slug, reason });
  }

  /** @param version By default 2, which more programs read, for as long as the catalog fits. */
  build(version?: 2 | 3): BuiltSnapshot {
    const servers = this.#servers.sort((a, b) => a.slug < b.slug ? -1 : 1);
    const snapshot: Snapshot = {
      schema_version: SNAPSHOT_VERSION,
      generated_at: offsetTime(zTime(this.now)),
      generated_from_scan_at: servers.map(({ scanned_at }) => scanned_at).sort().at(-1) ?? "",
      server_count: servers.length,
      servers,
    };
    const small = version === 3 ? undefined : smallText(snapshot);
    if (version === 2 && !small) refuse("version 2 allows 256 servers and 1 MiB", SELECT);
    const text = small ?? indexedText(snapshot);
    const admission = admitSnapshot(new TextEncoder().encode(text));
    if (admission.status !== "ADMITTED") {
      refuse(
        `no consumer would admit ${admission.details[0] ?? admission.reason_codes.join(", ")}`,
        "Correct that server's entry and scan it again, or leave it out with --exclude.",
      );
    }
    const { schema_version, server_count } = admission.snapshot;
    return { schema_version, server_count, text, left_out: this.#leftOut };
  }
}

export function buildSnapshot(catalog: Iterable<Projection>, now: Date): BuiltSnapshot {
  const builder = new SnapshotBuilder(now);
  for (const projection of catalog) builder.add(projection);
  return builder.build();
}

function refuse(cause: string, hint: string): never {
  throw new InputError(`Cannot build a snapshot: ${cause}`, hint);
}

/** The file in version 2, if it fits. */
function smallText(snapshot: Snapshot): string | undefined {
  if (snapshot.server_count > SNAPSHOT_LIMITS.servers) return undefined;
  const text = `${asciiJson(JSON.stringify(snapshot, null, 2))}\n`;
  return text.length > SNAPSHOT_LIMITS.bytes ? undefined : text;
}

function recordOf(projection: Projection, scan: ScanRecord, now: Date): SnapshotServer {
  const { server: { slug, name, description, homepage, source }, history } = projection;
  const { registry_name, status, successor } = projection.server;
  const { risk, details, evidence } = scan;
  // Two sources may be alike once a path or a secret is cut out, and none may stand twice.
  const reference = [".../", REDACTED].some((cut) => source.reference.includes(cut))
    ? `${source.reference}#${slug}`
    : source.reference;
  const change = history.every(({ provenance }) => provenance === "real") &&
    projection.grade_change;
  const args = serverOptions(argumentsOfSource(source));
  const names = distinctNames(evidence?.tools.map((tool) => tool.name) ?? []);
  return {
    slug,
    name,
    description,
    homepage,
    registry_name,
    status,
    successor,
    grade: scan.grade as Grade,
    transparency: scan.transparency,
    danger_score: rounded(dangerScore(risk), 2),
    dimensions: Object.fromEntries(
      DIMENSIONS.map((dimension) => [dimension, rounded(risk[dimension], 2)]),
    ) as Dimensions,
    annotation_coverage: rounded(risk.annotation_coverage, 2),
    // The detail and the pointer are the server's own words, which a snapshot never carries.
    findings: scan.findings.map(({ rule_id, title, severity, category, kind, tool }) => (
      { rule_id, title, severity, category, kind, tool: tool && clip(tool, NAME_LENGTH) }
    )),
    evidence: evidence &&
      {
        ...evidence,
        tools: evidence.tools.map((tool, index) => ({ ...tool, name: names[index]! })),
      },
    source: {
      kind: source.kind,
      reference,
      env_keys: source.env_keys,
      ...args.length > 0 && { args },
    },
    engine: scan.engine_name.trim().toLowerCase(),
    engine_version: scan.engine_version,
    ...provenanceOf(source, scan),
    scanned_at: offsetTime(scan.scanned_at),
    scan_age_days: ageInDays(scan.scanned_at, now),
    grade_change: change && "cause" in change ? change : null,
    requires_credentials: source.env_keys.length > 0,
    ...details &&
      {
        verdict: scan.verdict,
        summary: details.summary,
        package: details.package,
        probed: details.probed,
      },
  };
}

/** Admission refuses a blank or repeated tool name, and one server must not void the catalog. */
function distinctNames(names: string[]): string[] {
  const taken = new Set<string>();
  return names.map((given, index) => {
    let name = clip(given, NAME_LENGTH);
    while (name.trim() === "" || taken.has(name)) name = `${name} #${index + 1}`.trim();
    taken.add(name);
    return name;
  });
}

/** What really ran. Whatever the record does not show is called unknown. */
function provenanceOf(
  source: SourceRecord,
  { details, engine_name, sandbox_image: image }: ScanRecord,
): { scan_mode: ScanMode; sandbox: SnapshotServer["sandbox"] } {
  const by = details || engine_name.trim().toLowerCase() === "native" ? "native" : "mcpaudit";
  const { mode = "", network = "" } = details?.sandbox ?? {};
  if (details ? network === "remote" : source.kind === "remote" && source.command === null) {
    const sandbox = { mode: "not_applicable", reason: NO_LOCAL_PROCESS };
    return { scan_mode: `${by}-remote-live-network`, sandbox };
  }
  if (CONFINED_MODES.includes(mode) && (network === "none" || network === "allowlist")) {
    const scan_mode = `native-local-network-${network === "none" ? "off" : network}` as const;
    return { scan_mode, sandbox: { mode, network, image } };
  }
  if (mode === "none") {
    const sandbox = { mode, network: "unrestricted", image: null };
    return { scan_mode: "native-local-unconfined", sandbox };
  }
  if (by === "mcpaudit" && image) {
    const sandbox = { mode: "docker", network: "unknown", image };
    return { scan_mode: "mcpaudit-local-network-unknown", sandbox };
  }
  const sandbox = { mode: "unknown", network: "unknown", image: null };
  return { scan_mode: `${by}-local-provenance-unknown`, sandbox };
}
