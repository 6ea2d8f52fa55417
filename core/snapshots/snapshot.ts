import type { Listing, ScanDetails, SourceRecord } from "../catalog/records.ts";
import { MIB } from "../limits.ts";
import type { Dimensions, Finding, Grade, Severity, Transparency, Verdict } from "../model.ts";

export const SNAPSHOT_VERSION = 2;

export const SNAPSHOT_LIMITS = {
  bytes: MIB,
  servers: 256,
  findings: 1024,
  tools: 2048,
  text: 4096,
} as const;

/** Of schema version 3. A record has the same limits in both. */
export const INDEXED_LIMITS = { bytes: 512 * MIB, servers: 200_000, recordBytes: 2 * MIB } as const;

export const REQUIRED_KEYS: readonly string[] =
  `slug name description homepage grade transparency danger_score dimensions
  annotation_coverage findings evidence source engine engine_version scan_mode sandbox scanned_at
  scan_age_days grade_change requires_credentials`.split(/\s+/);

export const NO_LOCAL_PROCESS = "remote_endpoint_no_local_process";
export const CONFINED_MODES: readonly string[] = ["deno+bwrap", "deno", "bwrap", "docker"];

/** Each scan mode, with the sandbox modes and the network that it stands for. */
export const SCAN_MODES = {
  "mcpaudit-remote-live-network": { modes: ["not_applicable"], network: null },
  "mcpaudit-local-network-off": { modes: ["docker"], network: "none" },
  "mcpaudit-local-network-unknown": { modes: ["docker"], network: "unknown" },
  "mcpaudit-local-provenance-unknown": { modes: ["unknown"], network: "unknown" },
  "native-remote-live-network": { modes: ["not_applicable"], network: null },
  "native-local-network-off": { modes: CONFINED_MODES, network: "none" },
  "native-local-network-allowlist": { modes: CONFINED_MODES, network: "allowlist" },
  "native-local-unconfined": { modes: ["none"], network: "unrestricted" },
  "native-local-provenance-unknown": { modes: ["unknown"], network: "unknown" },
} satisfies Record<string, { modes: readonly string[]; network: string | null }>;
export type ScanMode = keyof typeof SCAN_MODES;

export interface SnapshotFinding {
  rule_id: string;
  title: string;
  severity: Severity;
  category: string;
  kind?: Finding["kind"];
  tool?: string | null;
}

export interface SnapshotTool {
  name: string;
  has_input_schema: boolean;
  input_schema_sha256: string | null;
  has_annotations: boolean;
}

/** One server of an admitted snapshot. It may hold further keys, which are kept. */
export interface SnapshotServer extends Pick<Listing, "registry_name" | "status" | "successor"> {
  slug: string;
  name: string;
  description: string;
  homepage: string | null;
  grade: Grade;
  transparency: Transparency;
  danger_score: number;
  dimensions: Dimensions;
  annotation_coverage: number;
  findings: SnapshotFinding[];
  evidence: {
    tool_count: number;
    tools: SnapshotTool[];
    prompt_count: number;
    resource_count: number;
    schema_hash_algorithm: string;
  } | null;
  source: { kind: SourceRecord["kind"]; reference: string; env_keys: string[]; args?: string[] };
  engine: string;
  engine_version: string;
  scan_mode: ScanMode;
  sandbox: { mode: string; network?: string; image?: string | null; reason?: string };
  scanned_at: string;
  scan_age_days: number;
  grade_change: {
    changed_at: string;
    previous_grade: string;
    current_grade: string;
    cause: string;
    surface_comparison: string;
  } | null;
  requires_credentials: boolean;
  /** The remaining keys are vouched for only in a `native` record. */
  verdict?: Verdict | null;
  summary?: string | null;
  package?: ScanDetails["package"];
  probed?: boolean;
}

/** A catalog of grades in one file, as schema version 2 defines it. */
export interface Snapshot {
  schema_version: typeof SNAPSHOT_VERSION;
  generated_at: string;
  generated_from_scan_at: string;
  server_count: number;
  servers: SnapshotServer[];
}
