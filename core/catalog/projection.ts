import type { Grade, Transparency, Verdict } from "../model.ts";
import { type Drift, driftBetween, type GradeChange, gradeChangeOf } from "./drift.ts";
import type { Entry, ScanRecord, ServerRecord } from "./records.ts";
import { isScanOf, publicSource } from "./scanned_source.ts";
import { expiryOf, type Freshness, freshnessOf, zTime } from "./time.ts";

export type Provenance = "real" | "demo" | "unscanned" | "unknown";
export type ShownGrade = Grade | "unscanned" | "unknown" | "under review";

/** What a claim depends on besides the records. */
export interface Viewpoint {
  now: Date;
  /** Servers whose results are withheld. */
  masks: ReadonlySet<string>;
  /** Masked servers that were scanned although no scan is among the records. */
  maskedProofs?: ReadonlySet<string>;
}

/** All that may be said of one scan. Every surface shows this and never the stored row. */
export interface Claim {
  state: "fresh" | "stale" | "unknown" | "masked" | "unscanned";
  grade: ShownGrade;
  verdict: Verdict | null;
  transparency: Transparency | null;
  freshness: Freshness;
  provenance: Provenance;
  stale: boolean;
  masked: boolean;
  /** Why the state is unknown. */
  reason_codes: (keyof typeof UNKNOWN_REASONS)[];
  scanned_at: string | null;
  expires_at: string | null;
  /** Null unless the result may be shown. */
  scan: ScanRecord | null;
  /** Which scan it was, without its result. Present when masked, too. */
  origin:
    | Pick<ScanRecord, "id" | "server_slug" | "engine_name" | "engine_version" | "sandbox_image">
    | null;
}

export interface Unknown {
  status: "UNKNOWN";
  reason_codes: string[];
}

/** All that may be said of one server: the claim of its newest scan, and its past. */
export interface Projection extends Claim {
  server: ServerRecord;
  grade_change: GradeChange | Unknown | null;
  /** A claim for each scan, newest first. */
  history: (Claim & { isOfEarlierSource?: boolean })[];
}

export const UNKNOWN_REASONS = {
  SCAN_RECORD_UNREADABLE: "The stored scan is damaged or over a limit.",
  SCAN_TIME_INVALID: "The scan is dated in the future, so its age cannot be told.",
} as const;

const MASKED_DESCRIPTION = "This entry is under review. Its details are withheld until then.";

const REAL_ENGINES = new Set(["native", "mcpaudit"]);

const UNSCANNED: Claim = {
  state: "unscanned",
  grade: "unscanned",
  verdict: null,
  transparency: null,
  freshness: "NOT_APPLICABLE",
  provenance: "unscanned",
  stale: false,
  masked: false,
  reason_codes: [],
  scanned_at: null,
  expires_at: null,
  scan: null,
  origin: null,
};
const WITHHELD = { state: "masked", grade: "under review", masked: true } as const;

export function isRealEngine(name: string): boolean {
  return REAL_ENGINES.has(name.trim().toLowerCase());
}

/**
 * Decides what may be shown of a server. An older scan never stands in for the newest, and a
 * scan of what the slug named before says nothing of what it names now.
 */
export function project({ server, scans }: Entry, viewpoint: Viewpoint): Projection {
  const isMasked = viewpoint.masks.has(server.slug);
  const history = scans.map((scan) => ({
    ...claimOf(scan, isMasked, viewpoint.now),
    ...scan && !isScanOf(server.source, scan) && { isOfEarlierSource: true },
  }));
  const isProven = isMasked && viewpoint.maskedProofs?.has(server.slug);
  const claim: Claim = (history[0]?.isOfEarlierSource ? undefined : history[0]) ??
    (isProven
      ? { ...UNSCANNED, ...WITHHELD, freshness: "UNKNOWN", provenance: "real" }
      : UNSCANNED);
  return {
    ...claim,
    server: {
      ...server,
      description: isMasked ? MASKED_DESCRIPTION : server.description,
      source: publicSource(server.source),
    },
    grade_change: claim.scan &&
      (unknownHistory(history) ?? gradeChangeOf(history.flatMap(({ scan }) => scan ?? []))),
    history,
  };
}

/** Null when every scan can be read. */
export function unknownHistory(history: readonly Claim[]): Unknown | null {
  return history.some(({ state }) => state === "unknown")
    ? { status: "UNKNOWN", reason_codes: ["SCAN_HISTORY_UNREADABLE"] }
    : null;
}

/** How a scan differs from the one before it. Null unless both may be shown. */
export function driftAt(history: readonly Claim[], index: number): Drift | null {
  const [current, previous] = [history[index]?.scan, history[index + 1]?.scan];
  return current && previous ? driftBetween(previous, current) : null;
}

function claimOf(scan: ScanRecord | null, isMasked: boolean, now: Date): Claim {
  if (!scan) return unknownClaim("SCAN_RECORD_UNREADABLE");
  const freshness = freshnessOf(scan.scanned_at, now);
  if (freshness === "UNKNOWN") return unknownClaim("SCAN_TIME_INVALID");
  if (scan.grade === "unscanned") return UNSCANNED;

  const { id, server_slug, engine_name, engine_version, sandbox_image } = scan;
  const dated: Claim = {
    ...UNSCANNED,
    freshness,
    provenance: isRealEngine(engine_name) ? "real" : "demo",
    stale: freshness === "STALE",
    scanned_at: scan.scanned_at,
    expires_at: zTime(expiryOf(scan.scanned_at)),
    origin: { id, server_slug, engine_name, engine_version, sandbox_image },
  };
  if (isMasked) return { ...dated, ...WITHHELD };
  const { grade, verdict, transparency } = scan;
  return { ...dated, state: dated.stale ? "stale" : "fresh", grade, verdict, transparency, scan };
}

function unknownClaim(code: keyof typeof UNKNOWN_REASONS): Claim {
  const unknown = { state: "unknown", grade: "unknown", provenance: "unknown" } as const;
  return { ...UNSCANNED, ...unknown, freshness: "UNKNOWN", reason_codes: [code] };
}
