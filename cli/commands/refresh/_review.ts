import { driftAt, project } from "../../../core/catalog/projection.ts";
import { plural } from "../../../core/strings.ts";
import { isoSeconds } from "../../../core/text/time.ts";
import { releaseNoteOf } from "../../../registry/catalog/wording.ts";
import { viewpointOf } from "../../../registry/refresh/candidate_files.ts";
import { type Candidate, refusalOf, type Verified } from "../../../registry/refresh/verify.ts";
import type { OutputFlags } from "../../flags/catalog.ts";
import { EXIT } from "../../runtime/command.ts";
import { stdout } from "../../runtime/terminal.ts";
import { say } from "./_shared.ts";

/** Prints what an approver has to see. Throws the refusal of a candidate that is not ready. */
export function review({ verification, candidate }: Verified, { format }: OutputFlags): number {
  if (format === "json") stdout.printJson(verification);
  else if (candidate) printCandidate(candidate);
  else for (const error of verification.errors) say(error, "  ");
  const refusal = refusalOf(verification);
  if (refusal) throw refusal;
  if (format === "text") {
    stdout.print(
      `Ready until ${isoSeconds(new Date(candidate!.manifest.expires_at))}. Its digest:`,
    );
    stdout.print(`  ${candidate!.sha256}\nNext: mcp-trust refresh approve`);
  }
  return EXIT.passed;
}

function printCandidate(candidate: Candidate): void {
  const viewpoint = viewpointOf(candidate);
  for (const [index, outcome] of candidate.outcomes.entries()) {
    const { grade, verdict, history } = project(candidate.entries[index]!, viewpoint);
    const drift = driftAt(history, 0);
    const was = drift && [drift.previous_grade, drift.previous_verdict ?? ""].join(" ").trim();
    const change = !drift
      ? "First scan."
      : drift.cause === "no-change"
      ? drift.summary
      : [`Was ${was}.`, drift.release_delta && releaseNoteOf(drift.release_delta), drift.summary]
        .filter(Boolean).join(" ");
    const [state, note] = outcome.state === "fresh"
      ? [`${grade} ${verdict}`, change]
      : outcome.state === "masked"
      ? ["masked", "Scanned, and withheld."]
      : ["failed", `${outcome.state}: ${outcome.reason_codes.join(", ")}`];
    say(`${outcome.server_slug}: ${note}`, `  ${state.padEnd(10)}`);
  }
  const { total, fresh, masked, failed } = candidate.manifest.scan_counts;
  stdout.print(`\n${plural(total, "server")}: ${fresh} fresh, ${masked} masked, ${failed} failed.`);
}
