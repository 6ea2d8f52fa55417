import {
  gapsOf,
  gradeInUse,
  type Report,
  type ReportFinding,
  type ReportResult,
  summaryOf,
} from "../../core/report/report.ts";
import { plural } from "../../core/strings.ts";
import type { Paint } from "../../core/text/paint.ts";
import { printable } from "../../core/text/printable.ts";
import { headingOf, renderReportFinding } from "./finding_text.ts";
import { fixesOf, instructionOf, pastedLines } from "./fix_wording.ts";
import { renderGuards } from "./guard_text.ts";
import { fit, hanging, someOf, WIDTH } from "./layout.ts";
import { GRADE_STYLES, renderProblem, VERDICTS } from "./scan_text.ts";
import { type Cell, tableLines } from "./table.ts";
import {
  cacheNote,
  gistOf,
  gradeText,
  hostOf,
  needsAttention,
  notesOf,
  placeText,
  type ReportOptions,
  waiverText,
} from "./wording.ts";

interface Sighting {
  result: ReportResult;
  finding: ReportFinding;
}

const MOST_OF_ONE_RULE = 3;
const WIDEST_NAME = 22;
const PIN_STYLES = { unchanged: "green", changed: "red", new: "yellow", removed: "red" } as const;

/** One table of servers, then what needs a decision, then what went unchecked. */
export function renderAudit(report: Report, options: ReportOptions): string {
  const { results } = report;
  const { paint, command } = options;
  const unchecked = results.flatMap((result) =>
    (result.pin === "removed" ? [] : gapsOf(result)).map(
      (problem) => {
        const where = result.config ? ` (${placeText(result.config)})` : "";
        return renderProblem({
          ...problem,
          message: `${result.target}${where}: ${problem.message}`,
        }, paint);
      },
    )
  );
  return [
    results.length > 0 ? tableOf(results, options) : "",
    command === "audit" ? renderGuards(results, paint) : "",
    ...findingBlocks(results, options),
    ...results.flatMap((result) => fixBlocks(result, paint)),
    options.command === "pin" ? results.flatMap(acceptedText).join("\n") : "",
    ...unchecked,
    ...report.problems.map((problem) => renderProblem(problem, paint)),
    results.length > 0 ? footerOf(report, paint) : "",
  ].filter(Boolean).join("\n\n");
}

function tableOf(results: ReportResult[], { paint, command }: ReportOptions): string {
  const hasHosts = results.some(({ config }) => config);
  const cellsOf = (result: ReportResult): Cell[] => {
    const { target, verdict, pin, outcome } = result;
    const grade = gradeInUse(result);
    const state: Cell = pin ? [pin, PIN_STYLES[pin]] : ["unknown", "yellow"];
    return [
      [
        fit(printable(target), WIDEST_NAME + (command === "audit" ? 0 : 12) + (hasHosts ? 0 : 18)),
        outcome === "failed" ? "red" : "bold",
      ],
      ...hasHosts ? [[fit(hostOf(result).replace(" (project)", "*"), 16)] as Cell] : [],
      grade ? [gradeText(result), GRADE_STYLES[grade]] : ["-", "dim"],
      verdict
        ? [verdict, VERDICTS[verdict].style]
        : ["unknown", outcome === "skipped" ? "dim" : "yellow"],
      command === "audit" ? [gistOf(result), grade ? undefined : "dim"] : state,
    ];
  };
  const titles = [
    "SERVER",
    ...hasHosts ? ["HOST"] : [],
    "GRADE",
    "VERDICT",
    command === "audit" ? "CAN DO" : "PIN",
  ];
  const rows = [titles.map((title): Cell => [title, "dim"]), ...results.map(cellsOf)];
  const lines = tableLines(rows, paint, "words");
  const hasProjects = results.some(({ config }) => config?.host && config.project);
  return [...lines, ...hasProjects ? [paint("dim", "* in one project only")] : []].join("\n");
}

/** What a new pin approves. Of a server that had one, the changes say that. */
function acceptedText(result: ReportResult): string[] {
  const { target, source, pin, outcome, tools, server } = result;
  if (pin !== "new" || outcome === "failed" || outcome === "unchecked") return [];
  const lead = `${fit(printable(target), WIDEST_NAME)}: `;
  if (!server) return [hanging(lead, `pinned by its entry alone (${printable(source)}).`)];
  const names = someOf(tools.map(({ name }) => printable(name)), 2 * WIDTH);
  const parts = [
    `pinned ${printable(source)} with ${plural(tools.length, "tool")}${names && ` (${names})`}`,
    server.prompt_count > 0 ? ` and ${plural(server.prompt_count, "prompt")}` : "",
    gistOf(result) ? `. It can do: ${gistOf(result)}.` : ".",
  ];
  return [hanging(lead, parts.join(""))];
}

function findingBlocks(results: ReportResult[], options: ReportOptions): string[] {
  const { paint, verbose, command } = options;
  const isShown = (finding: ReportFinding): boolean =>
    verbose ||
    (command === "audit" ? needsAttention(finding) : Boolean(finding.fails || finding.change));
  const sightings = results.flatMap((result) =>
    result.findings.filter(isShown).map((finding): Sighting => ({ result, finding }))
  );
  const rank = ({ finding }: Sighting): number =>
    (finding.fails ? 0 : 10) +
    ["critical", "high", "medium", "low", "info"].indexOf(finding.severity);
  const byRule = Map.groupBy(
    sightings.sort((a, b) => rank(a) - rank(b)),
    ({ finding }) => finding.rule_id,
  );
  return [...byRule.values()].flatMap((group) => {
    if (
      !verbose &&
      group.every(({ finding }) => finding.place && !finding.fails && !finding.lapsed_waiver)
    ) {
      return [renderPlaces(group, paint)];
    }
    // Every change is shown, since each one has to be approved.
    const shown = verbose || group[0]!.finding.change ? group : group.slice(0, MOST_OF_ONE_RULE);
    const more = group.length - shown.length;
    return [
      ...shown.map(({ result, finding }) => renderReportFinding(finding, result, options)),
      more > 0 ? paint("dim", `${more} more like these: add --verbose.`) : "",
    ];
  });
}

/** What is to be pasted is never wrapped. */
function fixBlocks(result: ReportResult, paint: Paint): string[] {
  return fixesOf(result).map(({ fix, clears }) => {
    const rules = [...new Set(clears.map(({ rule_id }) => rule_id))].join(", ") || "--fail-on";
    const summary = printable(`${result.target}: ${fix.summary}`);
    return [
      hanging("", `${paint("green", `fix[${rules}]`)}: ${paint("bold", summary)}`),
      ...fix.steps.flatMap((step) => [
        hanging(paint("dim", "  --> "), instructionOf(step)),
        ...pastedLines(step).map((line) => `      ${line}`),
      ]),
    ].join("\n");
  });
}

/** One rule's findings about configs, under one heading. */
function renderPlaces(group: Sighting[], paint: Paint): string {
  const first = group[0]!.finding;
  return [
    headingOf(first, paint),
    ...group.flatMap(({ result, finding }) => [
      hanging(paint("dim", "  --> "), placeText(finding.place!)),
      hanging(
        paint("dim", "    | "),
        fit(printable(`${result.target}: ${finding.evidence}`), 2 * WIDTH),
      ),
    ]),
    hanging(paint("dim", "    = "), first.remedy),
  ].join("\n");
}

function footerOf(report: Report, paint: Paint): string {
  const { results } = report;
  const cached = results.filter((result) => result.cached).map(({ scanned_at }) => scanned_at);
  const remotes = results.filter(({ reason_codes }) =>
    reason_codes.includes("REMOTE_NOT_CONTACTED")
  );
  const modes = new Set(results.map(({ sandbox }) => sandbox.mode));
  modes.delete("not-launched");
  const opened = results.some(({ sandbox }) =>
    sandbox.allowed_hosts.length + sandbox.mounts.length > 0
  );
  const notes = [
    ...results.flatMap(({ target, waived }) =>
      waived.map((one) => `${printable(target)}: ${waiverText(one)}`)
    ),
    ...Map.groupBy(
      results.flatMap((result) => notesOf(result).map((note) => [result.target, note] as const)),
      ([, note]) => note,
    ).entries().map(([note, about]) =>
      `${printable(about.map(([name]) => name).join(", "))}: ${note}`
    ),
    modes.has("none") ? "Ran with NO SANDBOX." : "",
    modes.size > 0 && !modes.has("none")
      ? `Sandboxed (${[...modes].join(", ")}), ${
        opened ? "with --mount or --allow-net" : "no network"
      }.`
      : "",
    cached.length > 0 ? `${cacheNote(cached)} --no-cache scans again.` : "",
    remotes.length > 0
      ? `${plural(remotes.length, "remote server")} left alone: add --remote.`
      : "",
  ];
  const summary = summaryOf(report).replace(". ", ".\n");
  return [
    paint("bold", summary),
    ...notes.filter(Boolean).map((note) => hanging("", paint("dim", note))),
  ].join("\n");
}
