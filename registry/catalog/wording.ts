import type { ReleaseDelta } from "../../core/catalog/drift.ts";
import { type Claim, UNKNOWN_REASONS } from "../../core/catalog/projection.ts";
import type { Listing } from "../../core/catalog/records.ts";
import { FRESH_DAYS } from "../../core/catalog/time.ts";
import { GRADE_MEANINGS } from "../../core/grading/rubric.ts";
import type { Grade, Verdict } from "../../core/model.ts";

export const CAPABILITY_LABELS = {
  exec: "Runs code",
  fs_write: "Writes files",
  query: "Runs queries",
  fs_read: "Reads files",
  send: "Sends out",
  destructive: "Destroys data",
  net_open: "Opens URLs",
  secrets: "Reveals secrets",
} as const;

export const VERDICT_MEANINGS: Record<Verdict, string> = {
  clear: "No sign of deceit was found.",
  review: "Read its threats before you connect it.",
  block: "There is evidence of deceit or harm: do not connect it.",
};

const RETIREMENTS: Record<NonNullable<Listing["status"]>, string> = {
  archived: "It is archived, and gets no more fixes.",
  deprecated: "Its publisher has deprecated it.",
  deleted: "Its MCP Registry has deleted it, as is done with spam and malware.",
};

/** Undefined for a server that is kept up. */
export function retirementOf({ status, successor }: Listing): string | undefined {
  return status && RETIREMENTS[status] + (successor ? ` Its successor is ${successor}.` : "");
}

const SHOWN_GAINS = 12;

/** What came with other code. It repeats the publisher's words. */
export function releaseNoteOf(delta: ReleaseDelta): string {
  const { previous: from, current: to, capabilities_gained: kinds, facts_gained } = delta;
  const gains = [
    ...Object.entries(CAPABILITY_LABELS).flatMap(([kind, label]) =>
      kinds.includes(kind) ? label : []
    ),
    ...facts_gained,
  ];
  const more = gains.length > SHOWN_GAINS ? `, and ${gains.length - SHOWN_GAINS} more` : "";
  const change = from.name !== to.name
    ? `Another package: ${from.name} gave way to ${to.name}.`
    : from.version !== to.version
    ? `New version: ${from.version} to ${to.version}.`
    : `Version ${to.version} was published again, with other bytes.`;
  return gains.length > 0
    ? `${change} Gained: ${gains.slice(0, SHOWN_GAINS).join(", ")}${more}.`
    : `${change} No gain in power was found.`;
}

/** Why a server shows what it shows, in the same words on every surface. */
export function explanationOf({ state, scan, provenance, reason_codes, verdict }: Claim): string {
  if (state === "unknown") return `${UNKNOWN_REASONS[reason_codes[0]!]} No older grade stands in.`;
  if (state === "masked") return "Its result is withheld while it is under review.";
  if (!scan) return "It has not been scanned, so nothing is known of it.";
  return [
    provenance === "demo"
      ? "This grade is invented."
      : scan.details?.summary ?? `A server of this grade ${GRADE_MEANINGS[scan.grade as Grade]}.`,
    verdict ? VERDICT_MEANINGS[verdict] : "This scan did not look for threats.",
    state === "stale" ? `The scan is over ${FRESH_DAYS} days old and may no longer hold.` : "",
  ].join(" ").trim();
}
