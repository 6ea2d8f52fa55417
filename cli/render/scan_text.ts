import { DEMO_LABEL } from "../../core/engine.ts";
import type { Finding, Grade, Problem, ScanResult, Verdict } from "../../core/model.ts";
import { findingCounts, type Report } from "../../core/report/report.ts";
import { plural } from "../../core/strings.ts";
import type { Paint, Style } from "../../core/text/paint.ts";
import { printable } from "../../core/text/printable.ts";
import { contentsFacts } from "./contents_text.ts";
import { renderCapability, renderFinding, waiverHelp } from "./finding_text.ts";
import { fit, hanging, WIDTH } from "./layout.ts";
import { listingFacts, observedFacts } from "./observed_text.ts";
import { cacheNote, confinementOf, notesOf, type ReportOptions, waiverText } from "./wording.ts";

export interface TextOptions {
  paint: Paint;
  /** Show every finding in full, instead of grouping them. */
  verbose?: boolean;
}

export const GRADE_STYLES: Record<Grade, Style> = {
  A: "green",
  B: "green",
  C: "yellow",
  D: "red",
  F: "red",
};
export const VERDICTS: Record<Verdict, { style: Style; sentence: string }> = {
  clear: { style: "green", sentence: "No sign of deceit was found." },
  review: { style: "yellow", sentence: "Read the threats below before you connect it." },
  block: { style: "red", sentence: "There is evidence of deceit or harm: do not connect it." },
};
const MOST_OF_ONE_RULE = 3;
/** Shared among the capabilities, so that a report fits one screen. */
const CAPABILITY_LINES = 17;

export function renderScanReport(report: Report, options: ReportOptions): string {
  const { results } = report;
  const { paint } = options;
  const reports = results.map((result) => {
    // What fails a policy is shown last and in full, whatever its kind.
    const failing = result.findings.filter(({ fails, lapsed_waiver }) =>
      options.hasPolicy && (fails || lapsed_waiver)
    );
    const rest = { ...result, findings: result.findings.filter((one) => !failing.includes(one)) };
    const notes = [
      result.cached ? `${cacheNote([result.scanned_at])} --no-cache scans again.` : "",
      ...result.waived.map(waiverText),
      ...notesOf(result),
    ];
    return [
      renderScan(rest, options),
      ...notes.filter(Boolean).map((note) => hanging("", paint("dim", note))),
      ...failing.map((one) =>
        ["", renderFinding(one, paint), ...waiverHelp(one, result, options)].join("\n")
      ),
    ].join("\n");
  });
  if (results.length > 1) {
    reports.push(results.map((result) => headlineOf(result, paint, 16)).join("\n"));
  }
  const counts = hanging("", paint("dim", findingCounts(report)));
  return `${reports.join(`\n\n${paint("dim", "-".repeat(WIDTH))}\n`)}\n${counts}`;
}

function renderScan(result: ScanResult, options: TextOptions): string {
  const { paint } = options;
  const lacksLabel = result.engine.demo && result.status === "graded" &&
    !result.summary.startsWith(DEMO_LABEL);
  const demo = lacksLabel ? `${DEMO_LABEL}. ` : "";
  const why = result.status === "graded"
    ? `${demo}${result.summary} ${VERDICTS[result.verdict].sentence}`
    : "It could not be checked, so it has no grade.";
  return [
    `${headlineOf(result, paint)}\n${hanging("", why)}`,
    ...findingBlocks(result, options),
    ...result.problems.map((problem) => renderProblem(problem, paint)),
    [
      ...observedFacts(result, options.verbose),
      ...contentsFacts(result.contents, options.verbose),
      ...listingFacts(result, options.verbose),
      ...factsOf(result),
    ].map((fact) => hanging("", paint("dim", fact))).join("\n"),
  ].filter(Boolean).join("\n\n");
}

/** Grade, verdict and target. `column` lines the targets of several results up. */
export function headlineOf(result: ScanResult, paint: Paint, column: number = 0): string {
  const { grade, verdict, target } = result;
  const plain = grade ? `Grade ${grade}, ${verdict}` : "Unknown";
  const painted = grade
    ? `${paint(GRADE_STYLES[grade], `Grade ${grade}`)}, ${paint(VERDICTS[verdict].style, verdict)}`
    : paint("yellow", plain);
  const gap = column ? " ".repeat(column - plain.length + 1) : ": ";
  return hanging(painted + gap, paint("bold", fit(printable(target), 3 * WIDTH)));
}

function findingBlocks({ findings }: ScanResult, { paint, verbose }: TextOptions): string[] {
  if (verbose) return findings.map((finding) => renderFinding(finding, paint));
  const groupsOf = (kind: Finding["kind"]): Finding[][] => [
    ...Map.groupBy(findings.filter((one) => one.kind === kind), (one) => one.rule_id).values(),
  ];
  const firstFew = (group: Finding[]): string[] => {
    const blocks = group.slice(0, MOST_OF_ONE_RULE).map((one) => renderFinding(one, paint));
    const more = group.length - blocks.length;
    return more > 0 ? [...blocks, paint("dim", `${more} more like these: add --verbose.`)] : blocks;
  };
  const powers = groupsOf("capability");
  const lines = Math.floor(CAPABILITY_LINES / powers.length);
  return [
    ...groupsOf("threat").flatMap(firstFew),
    powers.map((group) => renderCapability(group, lines, paint)).join("\n"),
    ...groupsOf("hygiene").flatMap(firstFew),
  ];
}

export function renderProblem({ code, message, stderr, hint }: Problem, paint: Paint): string {
  const quoted = stderr.split("\n").filter(Boolean)
    .map((line) => hanging(paint("dim", "    | "), fit(printable(line), 2 * WIDTH - 16)));
  return [
    hanging("", `${paint("yellow", `unchecked[${code}]`)}: ${fit(printable(message), 6 * WIDTH)}`),
    ...quoted,
    hanging(paint("dim", "    = "), printable(hint)),
  ].join("\n");
}

function factsOf(result: ScanResult): string[] {
  const { sandbox } = result;
  const listed = (label: string, items: string[]): string =>
    items.length > 0 ? `${label}: ${items.join(", ")}.` : "";
  const opened = [
    listed("Allowed hosts", sandbox.allowed_hosts),
    listed("Mounted", sandbox.mounts),
    listed("Empty stand-ins", sandbox.stand_ins),
    listed("Placeholders", sandbox.placeholders),
  ];
  const tools = result.status === "graded"
    ? `${plural(result.tools.length, "tool")}, ${result.transparency} transparency.`
    : "";
  const integrity = result.package ? `Integrity: ${fit(result.package.integrity, 40)}` : "";
  return [[tools, confinementOf(result)], opened, [integrity]]
    .map((parts) => printable(parts.filter(Boolean).join(" "))).filter(Boolean);
}
