import type { Drift } from "../../../core/catalog/drift.ts";
import {
  type Claim,
  driftAt,
  type Projection,
  unknownHistory,
} from "../../../core/catalog/projection.ts";
import type { ScanRecord } from "../../../core/catalog/records.ts";
import { dayOf } from "../../../core/catalog/time.ts";
import { DEMO_LABEL } from "../../../core/engine.ts";
import { dangerScore } from "../../../core/grading/rubric.ts";
import { serverOptions } from "../../../core/snapshots/server_options.ts";
import { plural } from "../../../core/strings.ts";
import type { Paint } from "../../../core/text/paint.ts";
import { printable } from "../../../core/text/printable.ts";
import { shellWord } from "../../../core/text/shell_word.ts";
import { labelOfClaim } from "../../../registry/catalog/public_forms.ts";
import { argumentsOfSource, labelOfSource } from "../../../registry/catalog/sources.ts";
import { explanationOf, releaseNoteOf, retirementOf } from "../../../registry/catalog/wording.ts";
import { hanging, someOf, WIDTH } from "../../render/layout.ts";

export const DEMO_LINE = `${DEMO_LABEL}: a grade marked demo is invented.`;

export function renderProjection(projection: Projection, paint: Paint, notes: string[]): string {
  const { server, scan, origin, scanned_at, expires_at, grade_change: change } = projection;
  const facts = {
    Source: [labelOfSource(server.source), scan?.details?.package?.version].filter(Boolean).join(
      ", version ",
    ),
    Arguments: serverOptions(argumentsOfSource(server.source)).map(shellWord).join(" "),
    Verdict: projection.verdict,
    Score: scan && `${dangerScore(scan.risk).toFixed(1)} of 10, ${scan.transparency} transparency`,
    Scanned: origin && `${dayOf(scanned_at!)} by ${origin.engine_name} ${origin.engine_version}`,
    Freshness: [
      projection.freshness,
      ...expires_at
        ? [`${projection.stale ? "since" : "until"} ${dayOf(expires_at)}`]
        : projection.reason_codes,
    ].join(" "),
    History: change &&
      ("status" in change
        ? "UNKNOWN: an older scan cannot be read"
        : `${change.previous_grade} to ${change.current_grade} on ${
          dayOf(change.changed_at)
        }, ${change.cause}`),
  };
  return [
    [
      paint("bold", `${server.slug}: ${labelOfClaim(projection)}`),
      ...projection.provenance === "demo" ? [paint("yellow", DEMO_LINE)] : [],
      hanging("", printable(explanationOf(projection))),
      ...[retirementOf(server) ?? [], notes].flat()
        .map((note) => paint("yellow", hanging("", printable(note)))),
    ],
    scan ? findingLines(scan, paint) : [],
    Object.entries(facts).filter(([, fact]) => fact)
      .map(([name, fact]) => hanging(paint("dim", name.padEnd(11)), printable(fact!))),
  ].map((lines) => lines.join("\n")).filter(Boolean).join("\n\n");
}

export function renderHistory(
  { server, history }: Projection,
  limit: number | undefined,
  paint: Paint,
): string {
  const lines = history.slice(0, limit).map((claim, index) =>
    hanging(
      `${minuteOf(claim).padEnd(18)}${labelOfClaim(claim).padEnd(14)}`,
      printable(
        [
          claim.origin && `${claim.origin.engine_name} ${claim.origin.engine_version}`,
          claim.scan?.details?.package && `version ${claim.scan.details.package.version}`,
          claim.isOfEarlierSource && "of an earlier source",
          driftAt(history, index)?.cause,
          ...claim.reason_codes,
        ].filter(Boolean).join(", "),
      ),
    )
  );
  return [
    paint("bold", `${server.slug}: ${plural(history.length, "scan")}, newest first, in UTC`),
    ...history.some(({ provenance }) => provenance === "demo") ? [DEMO_LINE] : [],
    ...unknownHistory(history) ? ["The history is UNKNOWN: a scan cannot be read."] : [],
    ...lines,
  ].join("\n");
}

export function renderDrift(drift: Drift, paint: Paint): string {
  const { server_slug, previous_grade, current_grade, surface_delta: delta, cause } = drift;
  const tools = (sign: string, names: string[] = []): string[] =>
    names.length > 0 ? [`  ${sign} ${someOf(names.map(printable), WIDTH - 4)}`] : [];
  const { previous_verdict: was, current_verdict: is } = drift;
  return [
    `${paint("bold", server_slug)}: ${previous_grade} to ${current_grade}, ${cause}`,
    ...drift.release_delta ? [hanging("  ", printable(releaseNoteOf(drift.release_delta)))] : [],
    hanging("  ", drift.summary),
    ...was && is && was !== is ? [`  The verdict went from ${was} to ${is}.`] : [],
    ...tools("+", delta?.tools_added),
    ...tools("-", delta?.tools_removed),
    ...tools("~", delta?.tools_changed),
  ].join("\n");
}

function findingLines({ findings }: ScanRecord, paint: Paint): string[] {
  return [...Map.groupBy(findings, (one) => `${one.severity} ${one.title}`).values()].map(
    (group) => {
      const { severity, title, kind } = group[0]!;
      const tools = [...new Set(group.flatMap(({ tool }) => tool ? printable(tool) : []))];
      const where = tools.length > 0 ? `: ${someOf(tools, 44)}` : "";
      return hanging(
        paint(kind === "threat" ? "red" : "dim", severity.padEnd(11)),
        printable(title) + where,
      );
    },
  );
}

function minuteOf({ scanned_at }: Claim): string {
  return scanned_at ? new Date(scanned_at).toISOString().slice(0, 16).replace("T", " ") : "?";
}
