import { dangerScore, DIMENSIONS } from "../grading/rubric.ts";
import { type Dimensions, type Grade, GRADES, type Transparency } from "../model.ts";
import { plural } from "../strings.ts";
import { byCodePoint } from "../text/sorted_json.ts";
import type { EvidenceRecord, ScanDetails, ScanRecord } from "./records.ts";

export type SurfaceComparison = "changed" | "unchanged" | "unknown";
export type DriftCause =
  | "surface-changed"
  | "version-changed"
  | "no-change"
  | "engine-changed"
  | "score-moved"
  | "undetermined";

export interface SurfaceDelta {
  tools_added: string[];
  tools_removed: string[];
  tools_changed: string[];
  prompt_count_delta: number;
  resource_count_delta: number;
}

/** How the server's own package differs. Names, versions and facts are its publisher's words. */
export interface ReleaseDelta {
  previous: Release;
  current: Release;
  capabilities_gained: string[];
  facts_gained: string[];
}

type Release = Pick<NonNullable<ScanDetails["package"]>, "name" | "version">;

/** What differs between two scans of one server, and why. */
export interface Drift {
  server_slug: string;
  previous_scan_id: string;
  current_scan_id: string;
  previous_scanned_at: string;
  current_scanned_at: string;
  previous_grade: ScanRecord["grade"];
  current_grade: ScanRecord["grade"];
  previous_transparency: Transparency;
  current_transparency: Transparency;
  previous_verdict: ScanRecord["verdict"];
  current_verdict: ScanRecord["verdict"];
  previous_danger_score: number;
  current_danger_score: number;
  dimension_deltas: Dimensions;
  previous_engine: string;
  current_engine: string;
  surface_comparison: SurfaceComparison;
  surface_delta: SurfaceDelta | null;
  /** Null unless both scans recorded a package, and they differ. */
  release_delta: ReleaseDelta | null;
  cause: DriftCause;
  grade_direction: "improved" | "declined" | "unchanged";
  transparency_changed: boolean;
  danger_score_delta: number;
  engine_changed: boolean;
  /** Our own words only: it counts tools and never names them. */
  summary: string;
}

export interface GradeChange {
  changed_at: string;
  previous_grade: ScanRecord["grade"];
  current_grade: ScanRecord["grade"];
  cause: DriftCause;
  surface_comparison: SurfaceComparison;
}

const NOISE = 1e-6;

export function driftBetween(previous: ScanRecord, current: ScanRecord): Drift {
  const [before, after] = [dangerScore(previous.risk), dangerScore(current.risk)];
  const deltas = DIMENSIONS.map((name) =>
    [name, current.risk[name] - previous.risk[name]] as const
  );
  const delta = previous.evidence && current.evidence &&
    surfaceDelta(previous.evidence, current.evidence);
  const surface = !delta ? "unknown" : changesIn(delta).length > 0 ? "changed" : "unchanged";
  const engineChanged = engineOf(previous) !== engineOf(current);
  const moved = previous.grade !== current.grade ||
    previous.transparency !== current.transparency || verdictMoved(previous, current) ||
    [after - before, ...deltas.map(([, by]) => by)].some((by) => Math.abs(by) > NOISE);
  const release = previous.details && current.details &&
    releaseDelta(previous.details, current.details);
  const cause = causeOf(surface, moved, engineChanged, release !== null);
  const [oldTree, newTree] = [previous, current].map((one) => one.details?.package?.tree_digest);
  return {
    server_slug: current.server_slug,
    previous_scan_id: previous.id,
    current_scan_id: current.id,
    previous_scanned_at: previous.scanned_at,
    current_scanned_at: current.scanned_at,
    previous_grade: previous.grade,
    current_grade: current.grade,
    previous_transparency: previous.transparency,
    current_transparency: current.transparency,
    previous_verdict: previous.verdict,
    current_verdict: current.verdict,
    previous_danger_score: before,
    current_danger_score: after,
    dimension_deltas: Object.fromEntries(deltas) as Dimensions,
    previous_engine: engineOf(previous),
    current_engine: engineOf(current),
    surface_comparison: surface,
    surface_delta: delta,
    release_delta: release,
    cause,
    grade_direction: directionOf(previous.grade, current.grade),
    transparency_changed: previous.transparency !== current.transparency,
    danger_score_delta: after - before,
    engine_changed: engineChanged,
    summary: cause === "surface-changed"
      ? `The server changed: ${changesIn(delta!).join(", ")}.`
      : cause === "no-change" && !delta
      ? "The result is the same, but the tool lists were not recorded."
      : cause === "no-change" && oldTree && newTree && oldTree !== newTree
      ? "Only its dependencies changed."
      : SUMMARIES[cause],
  };
}

/** The newest change of letter among scans that are given newest first. */
export function gradeChangeOf(scans: readonly ScanRecord[]): GradeChange | null {
  const older = scans.findIndex((scan) => scan.grade !== scans[0]!.grade);
  if (older < 0) return null;
  const drift = driftBetween(scans[older]!, scans[older - 1]!);
  const { previous_grade, current_grade, cause, surface_comparison } = drift;
  const changed_at = drift.current_scanned_at;
  return { changed_at, previous_grade, current_grade, cause, surface_comparison };
}

const SUMMARIES: Record<Exclude<DriftCause, "surface-changed">, string> = {
  "version-changed": "Its code changed, and the result is the same.",
  "no-change": "Nothing changed.",
  "engine-changed": "The result moved with a change of scanner.",
  "score-moved": "The result moved, though the tools and the scanner are the same.",
  "undetermined": "The result moved, and the tool lists were not recorded to show why.",
};

function causeOf(
  surface: SurfaceComparison,
  moved: boolean,
  engineChanged: boolean,
  releaseChanged: boolean,
): DriftCause {
  if (surface === "changed") return "surface-changed";
  if (!moved) return releaseChanged ? "version-changed" : "no-change";
  if (engineChanged) return "engine-changed";
  return surface === "unchanged" ? "score-moved" : "undetermined";
}

function engineOf(scan: ScanRecord): string {
  return `${scan.engine_name} ${scan.engine_version}`;
}

function verdictMoved(previous: ScanRecord, current: ScanRecord): boolean {
  return !!previous.verdict && !!current.verdict && previous.verdict !== current.verdict;
}

function directionOf(previous: string, current: string): Drift["grade_direction"] {
  const [from, to] = [GRADES.indexOf(previous as Grade), GRADES.indexOf(current as Grade)];
  if (from === to || from < 0 || to < 0) return "unchanged";
  return to < from ? "improved" : "declined";
}

function releaseDelta(previous: ScanDetails, current: ScanDetails): ReleaseDelta | null {
  const [from, to] = [previous.package, current.package];
  if (!from || !to) return null;
  // A PyPI release has a file for each system, so there another digest proves nothing.
  const isRepublished = from.ecosystem === "npm" && from.integrity !== to.integrity;
  if (from.name === to.name && from.version === to.version && !isRepublished) return null;
  const kindsOf = ({ tools }: ScanDetails): Set<string> =>
    new Set(tools.flatMap(({ capabilities }) => capabilities.map(({ kind }) => kind)));
  return {
    previous: { name: from.name, version: from.version },
    current: { name: to.name, version: to.version },
    capabilities_gained: [...kindsOf(current).difference(kindsOf(previous))],
    // Against a scan that kept no facts, every one would look new.
    facts_gained: previous.facts
      ? [...new Set(current.facts).difference(new Set(previous.facts))]
      : [],
  };
}

function surfaceDelta(previous: EvidenceRecord, current: EvidenceRecord): SurfaceDelta {
  // Only some scans hash whole definitions, and a missing hash is not a change.
  const hashed = [...previous.tools, ...current.tools].every((tool) => tool.definition_sha256);
  const printsOf = ({ tools }: EvidenceRecord): Map<string, string> =>
    new Map([...Map.groupBy(tools, (tool) => tool.name)].map(([name, namesakes]) => [
      name,
      namesakes.map((tool) =>
        [
          tool.has_input_schema,
          tool.input_schema_sha256,
          tool.has_annotations,
          hashed && tool.definition_sha256,
        ].join()
      ).sort().join(),
    ]));
  const [before, after] = [printsOf(previous), printsOf(current)];
  const names = [...new Set([...before.keys(), ...after.keys()])].sort(byCodePoint);
  return {
    tools_added: names.filter((name) => !before.has(name)),
    tools_removed: names.filter((name) => !after.has(name)),
    tools_changed: names.filter((name) =>
      before.has(name) && after.has(name) && before.get(name) !== after.get(name)
    ),
    prompt_count_delta: current.prompt_count - previous.prompt_count,
    resource_count_delta: current.resource_count - previous.resource_count,
  };
}

function changesIn(delta: SurfaceDelta): string[] {
  const counted = (by: number, noun: string, verb = by > 0 ? "added" : "removed"): string[] =>
    by === 0 ? [] : [`${plural(Math.abs(by), noun)} ${verb}`];
  return [
    ...counted(delta.tools_added.length, "tool"),
    ...counted(-delta.tools_removed.length, "tool"),
    ...counted(delta.tools_changed.length, "tool", "changed"),
    ...counted(delta.prompt_count_delta, "prompt"),
    ...counted(delta.resource_count_delta, "resource"),
  ];
}
