import type { Observation } from "./behaviour.ts";
import type { Contents } from "./contents.ts";
import type { EngineIdentity } from "./engine.ts";

/** How much power a server hands an agent: its worst single power, from A (least) to F. */
export type Grade = "A" | "B" | "C" | "D" | "F";
export const GRADES: readonly Grade[] = ["A", "B", "C", "D", "F"];

/** How many of a server's tools declare what they do. */
export type Transparency = "high" | "medium" | "low";

/** Whether there is evidence of deceit or known harm. `clear` means that none was found. */
export type Verdict = "block" | "review" | "clear";

/** How serious a finding is. Only threats are ever critical. */
export type Severity = "critical" | "high" | "medium" | "low" | "info";
export const SEVERITIES: readonly Severity[] = ["critical", "high", "medium", "low", "info"];

/** What a caller can make a tool do. `unclassified` means that its definition does not say. */
export type CapabilityKind =
  | "exec"
  | "query"
  | "fs_read"
  | "fs_write"
  | "net_open"
  | "destructive"
  | "send"
  | "secrets"
  | "unclassified";
export const CAPABILITY_KINDS: readonly CapabilityKind[] = [
  "exec",
  "query",
  "fs_read",
  "fs_write",
  "net_open",
  "destructive",
  "send",
  "secrets",
  "unclassified",
];

/** One power of one tool. */
export interface Capability {
  kind: CapabilityKind;
  /** Claimed by an annotation, read from the definition, or seen to happen. */
  basis: "declared" | "inferred" | "observed";
}

/** A tool and its powers. */
export interface ToolReport {
  name: string;
  capabilities: Capability[];
}

/** Something a rule found, with its place and its proof. */
export interface Finding {
  rule_id: string;
  kind: "capability" | "threat" | "hygiene";
  severity: Severity;
  /** Null when the finding is not about one tool. */
  tool: string | null;
  /** A JSON Pointer into the server's surface. */
  pointer: string;
  /** The server's own words: hostile text. */
  evidence: string;
  title: string;
  remedy: string;
}

/** The rubric's five dimensions, each from 0 to 10. */
export type Dimensions = Record<
  "file_access" | "network_access" | "shell_execution" | "destructive" | "exfiltration",
  number
>;

/** What the engine concludes from a surface. */
export interface Analysis {
  grade: Grade;
  danger_score: number;
  transparency: Transparency;
  verdict: Verdict;
  /** Why it got this grade, in one sentence of our own words. */
  summary: string;
  /** The first power that the summary names, such as "read private data". */
  worst_power?: string;
  dimensions: Dimensions;
  annotation_coverage: number;
  tools: ToolReport[];
  findings: Finding[];
}

/** What a user may ask to confine a server. */
export type SandboxChoice = "auto" | "deno" | "bwrap" | "docker" | "none";
export const SANDBOX_CHOICES: readonly SandboxChoice[] = [
  "auto",
  "deno",
  "bwrap",
  "docker",
  "none",
];

/** What confined a server. `none` is a bare run; `not-launched` means that no code ran here. */
export type SandboxMode = "deno+bwrap" | "deno" | "bwrap" | "docker" | "none" | "not-launched";

/** What really ran, and what was opened to it. */
export interface SandboxReport {
  mode: SandboxMode;
  /** `remote` is a server that runs elsewhere. */
  network: "none" | "allowlist" | "unrestricted" | "remote";
  runtime: "deno" | "node" | "python" | "native" | "image" | null;
  allowed_hosts: string[];
  mounts: string[];
  /** Variables that were given a placeholder. */
  placeholders: string[];
  /** Path arguments that were replaced by an empty stand-in. */
  stand_ins: string[];
}

/** The package registries. Each has its entry in targets/ecosystems.ts. */
export type EcosystemName = "npm" | "pypi";

/** The exact code that was scanned. */
export interface PackageIdentity {
  ecosystem: EcosystemName | "oci";
  name: string;
  version: string;
  /** The registry's digest of the package's archive, or an image's id. */
  integrity: string;
  /** A digest of every package installed with it. */
  tree_digest: string;
}

/** Why a server, or a part of it, went unchecked. */
export interface Problem {
  code: string;
  message: string;
  hint: string;
  exit_code: number | null;
  /** The end of the server's stderr, with secrets removed. */
  stderr: string;
}

/** How a live server's lists were read. */
export interface Listing {
  /** The client name that it was given. */
  client: string;
  /** One revision of each protocol era that it speaks. */
  protocol_versions: string[];
  /** The wait for `list_changed`: 0 if it had nothing pending, null if it declares no changes. */
  quiet_ms: number | null;
}

/** What every result says, graded or not. */
export interface ResultContext {
  target: string;
  reason_codes: string[];
  problems: Problem[];
  sandbox: SandboxReport;
  package: PackageIdentity | null;
  /** Absent unless the server's code was fetched and read. */
  contents?: Contents;
  server: {
    name: string;
    version: string;
    protocol_version: string | null;
    prompt_count: number;
    resource_count: number;
  } | null;
  /** Absent unless a live server gave its lists. */
  listing?: Listing & {
    /** The prompts and `ui://` pages whose content it would not give. Hostile text. */
    unread: string[];
  };
  /** Null if no code ran here. */
  observed: Observation | null;
  engine: EngineIdentity;
  scanned_at: string;
}

/** A server whose whole tool list was read. */
export interface GradedResult extends ResultContext, Analysis {
  status: "graded";
}

/** A server that could not be checked. */
export interface UnknownResult extends ResultContext {
  status: "unknown";
  grade: null;
  danger_score: null;
  transparency: null;
  verdict: null;
  tools: ToolReport[];
  findings: Finding[];
}

/** One entry of `results` in `mcp-trust-scan.v1`. */
export type ScanResult = GradedResult | UnknownResult;
