/** @jsxImportSource hono/jsx */
import { raw } from "hono/html";
import type { Child } from "hono/jsx";
import { GRADE_MEANINGS } from "../../core/grading/rubric.ts";
import { type CapabilityKind, GRADES, type Problem } from "../../core/model.ts";
import {
  gradeInUse,
  type Report,
  type ReportFinding,
  type ReportResult,
  summaryOf,
} from "../../core/report/report.ts";
import { wasNotAsked } from "../../core/report/skips.ts";
import { clip, plural } from "../../core/strings.ts";
import { changeText } from "../../core/text/diff.ts";
import { printable } from "../../core/text/printable.ts";
import { VERSION } from "../../core/version.ts";
import { ROLE_NAMES } from "../../scanners/audit/rules/leak_path.ts";
import { fixesOf, instructionOf, type Offered, pastedLines } from "./fix_wording.ts";
import { STYLE } from "./html_style.ts";
import { upgradeLines } from "./upgrade_text.ts";
import {
  capabilitiesOf,
  CAVEAT,
  factsOf,
  hostOf,
  needsAttention,
  notesOf,
  placeText,
  type ReportOptions,
  worstPowerOf,
} from "./wording.ts";

const TITLES: Record<string, string> = {
  scan: "MCP server scan",
  audit: "MCP server audit",
  pin: "MCP servers to approve",
  verify: "MCP servers against what was approved",
};
const CAN_DO: Record<CapabilityKind, string> = {
  exec: "run commands",
  query: "query a database",
  fs_read: "read files",
  fs_write: "write files",
  net_open: "fetch any URL",
  destructive: "delete or spend",
  send: "send or publish",
  secrets: "reveal credentials",
  unclassified: "something unexplained",
};
const VERDICTS = { block: "Blocked", review: "Needs review", clear: "Clear" };
const OUTCOMES = {
  failed: "Failed",
  unchecked: "Not checked",
  passed: "Passed",
  skipped: "Left out",
};
const KINDS = { threat: "threat", capability: "capability", hygiene: "weakness" };

/** Blocked servers first, then by outcome, verdict and grade. */
function rankOf(result: ReportResult): number {
  const { verdict, outcome } = result;
  const place = verdict === "block" ? 0 : 1 + Object.keys(OUTCOMES).indexOf(outcome);
  return place * 100 + (verdict === "review" ? 0 : 10) - GRADES.indexOf(gradeInUse(result)!);
}

/** One page for a reader with no terminal. It runs no script and loads nothing. */
export function renderHtml(report: Report, { command }: ReportOptions): string {
  const { problems } = report;
  const results = report.results.toSorted((a, b) => rankOf(a) - rankOf(b));
  const now = new Date();
  const date = now.toLocaleString("en-GB", {
    dateStyle: "long",
    timeStyle: "short",
    timeZone: "UTC",
  });
  const page = (
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <meta
          http-equiv="Content-Security-Policy"
          content="default-src 'none'; style-src 'unsafe-inline'"
        />
        <title>{TITLES[command]}</title>
        <style>{raw(STYLE)}</style>
      </head>
      <body>
        <main>
          <h1>{TITLES[command]}</h1>
          <p class="quiet">
            <time datetime={now.toISOString()}>{date} UTC</time>
          </p>
          {blockedOf(results)}
          <p class="summary">{summaryOf(report)}</p>
          {problems.map(problemOf)}
          {results.length > 0 && tableOf(results)}
          {results.map(serverOf)}
          <footer>
            <ul>
              {GRADES.map((grade) => (
                <li key={grade}>
                  <b>{grade}</b> {GRADE_MEANINGS[grade]}
                </li>
              ))}
            </ul>
            {CAVEAT} Made by mcp-trust {VERSION}.
          </footer>
        </main>
      </body>
    </html>
  );
  return `<!doctype html>\n${page}`;
}

function blockedOf(results: ReportResult[]): Child {
  const count = results.filter(({ verdict }) => verdict === "block").length;
  return count > 0 && (
    <p class="summary block">
      Do not connect the first {count === 1 ? "server" : `${count} servers`}{" "}
      below: there is evidence of deceit or harm.
    </p>
  );
}

function tableOf(results: ReportResult[]): Child {
  const hasHosts = results.some(({ config }) => config);
  const titles = [
    "Server",
    ...hasHosts ? ["Host"] : [],
    "Grade",
    "Verdict",
    "Can do",
    "Findings",
    "Outcome",
  ];
  return (
    <div class="scroll" tabindex={0}>
      <table>
        <thead>
          <tr>{titles.map((title) => <th key={title} scope="col">{title}</th>)}</tr>
        </thead>
        <tbody>
          {results.map((result, index) => (
            <tr key={index}>
              <td>
                <a href={`#server-${index}`}>{printable(result.target)}</a>
              </td>
              {hasHosts && <td>{hostOf(result)}</td>}
              <td>{gradeOf(result)}{ownGradeOf(result)}</td>
              <td class={result.verdict ?? "quiet"}>
                {result.verdict ? VERDICTS[result.verdict] : "Unknown"}
              </td>
              <td class={result.grade ? "" : "quiet"}>{gistOf(result)}</td>
              <td>{result.findings.length}</td>
              <td class={result.outcome}>
                {[OUTCOMES[result.outcome], result.pin].filter(Boolean).join(", ")}
              </td>
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

function gistOf(result: ReportResult): string {
  if (!result.grade) return printable(clip(result.problems[0]?.message ?? "", 90));
  return capabilitiesOf(result).map((kind) => CAN_DO[kind]).join(", ") || worstPowerOf(result);
}

function ownGradeOf(result: ReportResult): Child {
  return gradeInUse(result) !== result.grade && (
    <small class="quiet">{result.grade} with all tools on</small>
  );
}

function gradeOf(result: ReportResult): Child {
  const grade = gradeInUse(result);
  return <span class={`grade grade-${grade ?? "none"}`}>{grade ?? "?"}</span>;
}

function serverOf(result: ReportResult, index: number): Child {
  const { target, source, config, findings, problems, waived } = result;
  const details = findings.filter((finding) => !needsAttention(finding));
  const origin = [
    source === target ? "" : printable(source),
    hostOf(result),
    config && placeText(config),
  ];
  return (
    <section id={`server-${index}`}>
      <h2>{gradeOf(result)} {printable(target)}</h2>
      <p class="quiet">{origin.filter(Boolean).join(" · ")}</p>
      <p>
        {gradeInUse(result) !== result.grade && `With all tools on it is ${result.grade}. `}
        {result.status === "graded" && result.summary} {factsOf(result)}
      </p>
      {findings.filter(needsAttention).map(findingOf)}
      {fixesOf(result).map(fixOf)}
      {problems.map(problemOf)}
      {waived.map(({ definition, title, tool, waiver }) => (
        <p key={definition} class="quiet">
          {printable(
            `Accepted until ${waiver.expires}: ${title}${
              tool ? ` (${tool})` : ""
            }. Reason: ${waiver.reason}`,
          )}
        </p>
      ))}
      {notesOf(result).map((note) => <p key={note} class="quiet">{note}</p>)}
      {details.length > 0 && (
        <details>
          <summary>{plural(details.length, "finding")} about its tools</summary>
          {details.map(findingOf)}
        </details>
      )}
    </section>
  );
}

function findingOf(finding: ReportFinding): Child {
  const { severity, kind, title, remedy, fails, lapsed_waiver, place, tool } = finding;
  const where = place ? placeText(place) : tool && printable(tool);
  return (
    <article class={`finding ${severity}`}>
      <h3>{printable(title)}</h3>
      <p class="quiet">
        {fails && <b class="failed">Fails</b>}
        {fails && " · "}
        {severity === "info" ? "A note" : `${severity} ${KINDS[kind]}`}
        {where && (
          <>
            {place ? " at " : " in the tool "}
            <code>{where}</code>
          </>
        )}
      </p>
      {evidenceOf(finding)}
      <p>{withCode(remedy)} {lapsed_waiver}</p>
    </article>
  );
}

function fixOf({ fix: { summary, steps } }: Offered): Child {
  return (
    <article class="fix">
      <h3>Fix: {printable(summary)}</h3>
      {steps.map((step) => (
        <>
          <p>{instructionOf(step)}</p>
          {step.text && <pre>{pastedLines(step).join("\n")}</pre>}
        </>
      ))}
    </article>
  );
}

function withCode(advice: string): Child {
  return printable(advice).split("`").map((part, at) =>
    at % 2 ? <code key={at}>{part}</code> : part
  );
}

function evidenceOf({ evidence, path, change, upgrade }: ReportFinding): Child {
  if (upgrade && upgrade.gains.length + upgrade.changes.length > 1) {
    return (
      <pre>{upgradeLines(upgrade, { paint: (_, text) => text, verbose: true }, "").join("\n")}</pre>
    );
  }
  if (path) {
    return (
      <ol class="path">
        {path.map(({ role, server, tool }) => (
          <li key={role}>
            <b>{ROLE_NAMES[role]}</b> <code>{printable(`${server}: ${tool}`)}</code>
          </li>
        ))}
      </ol>
    );
  }
  if (!change) return <pre>{printable(evidence)}</pre>;
  // Printable text holds no NUL, so one can mark where a run of words starts and ends.
  const runs = changeText(change, (_, run) => `\0${run}\0`).split("\0").map((run, at) => {
    if (at % 2 === 0) return run;
    const words = run.slice(2, -2);
    return run.startsWith("{") ? <ins key={at}>{words}</ins> : <del key={at}>{words}</del>;
  });
  return <pre>{runs}</pre>;
}

function problemOf(problem: Problem): Child {
  const { message, stderr, hint } = problem;
  return (
    <article class={wasNotAsked(problem) ? "problem" : "problem medium"}>
      <h3>Not checked: {printable(message)}</h3>
      {stderr && <pre>{stderr.split("\n").map(printable).join("\n")}</pre>}
      <p>Ask whoever made this report for a new one. What they need to do: {withCode(hint)}</p>
    </article>
  );
}
