import { DEMO_LABEL } from "../../core/engine.ts";
import type { CapabilityKind } from "../../core/model.ts";
import type { Fix } from "../../core/report/fix.ts";
import type {
  Report,
  ReportFinding,
  ReportResult,
  WaivedFinding,
} from "../../core/report/report.ts";
import { plural } from "../../core/strings.ts";
import type { Place } from "../../core/text/located_document.ts";
import type { Paint } from "../../core/text/paint.ts";
import { printable } from "../../core/text/printable.ts";
import { type HostId, HOSTS } from "../../scanners/audit/hosts/hosts.ts";

// What the text, Markdown and HTML reports say in the same words. All of it is printable.

export interface ReportOptions {
  paint: Paint;
  /** Show every finding in full, instead of grouping them. */
  verbose?: boolean;
  command: string;
  hasPolicy?: boolean;
}

export const CAVEAT =
  "A grade measures power, not intent. Clear means that no deceit was found, not that there is none.";

export function withShortPaths(report: Report, shortPath: (path: string) => string): Report {
  const results = report.results.map((result) => {
    if (!result.config) return result;
    const file = shortPath(result.config.file);
    const short = (fix?: Fix): Fix | undefined =>
      fix && {
        ...fix,
        steps: fix.steps.map((step) =>
          "file" in step ? { ...step, file: shortPath(step.file) } : step
        ),
      };
    const moved = <One extends ReportFinding>(one: One): One => (
      { ...one, place: one.place && { ...one.place, file }, fix: short(one.fix) }
    );
    const [findings, waived] = [result.findings.map(moved), result.waived.map(moved)];
    return {
      ...result,
      config: { ...result.config, file },
      findings,
      waived,
      fix: short(result.fix),
    };
  });
  return { ...report, results };
}

export function hostOf({ config }: ReportResult): string {
  if (!config) return "";
  const title = config.host
    ? HOSTS[config.host as HostId].title
    : config.file.split(/[\\/]/).at(-1)!;
  return printable(config.host && config.project ? `${title} (project)` : title);
}

export function placeText({ file, line, column }: Place): string {
  return printable(`${file}:${line}:${column}`);
}

/** A finding's place in its config, or else in what the server lists. */
export function whereOf({ place, tool, pointer }: ReportFinding): string {
  if (place) return placeText(place);
  return printable(tool === null ? pointer : `${tool} at ${pointer}`);
}

/** What a server can do, or why that is not known. */
export function gistOf(result: ReportResult): string {
  if (result.status === "unknown") {
    return result.reason_codes[0]!.toLowerCase().replaceAll("_", " ");
  }
  return capabilitiesOf(result).join(", ") || worstPowerOf(result);
}

/** For a grade that comes from no capability, such as that of a service's client. */
export function worstPowerOf(result: ReportResult): string {
  // It may be the power of a tool that is off.
  if (result.status !== "graded" || result.configured?.tools_off.length) return "";
  return result.worst_power ?? "";
}

/** Those of the tools that are on, the weightiest first. */
export function capabilitiesOf({ tools, configured }: ReportResult): CapabilityKind[] {
  const off = new Set(configured?.tools_off);
  const kinds = tools.filter(({ name }) => !off.has(name))
    .flatMap(({ capabilities }) => capabilities.map(({ kind }) => kind));
  const order: CapabilityKind[] = [
    "exec",
    "fs_write",
    "query",
    "fs_read",
    "send",
    "destructive",
    "net_open",
    "secrets",
    "unclassified",
  ];
  return order.filter((kind) => kinds.some((one) => one === kind));
}

/** The grade as configured, and the server's own where that is worse. */
export function gradeText({ grade, configured }: ReportResult): string {
  return configured && configured.grade !== grade
    ? `${configured.grade} (own ${grade})`
    : grade ?? "";
}

export function confinementOf(
  { sandbox: { mode, network, runtime } }: Pick<ReportResult, "sandbox">,
): string {
  if (network === "remote") return "Remote: its code was not seen.";
  if (mode === "not-launched") return "Nothing was run.";
  if (mode === "none") return "Ran with NO SANDBOX.";
  const on = runtime === "node" || runtime === "python" ? ` on ${runtime}` : "";
  const caveat = runtime === "deno" ? " Listed on Deno: on Node its lists may differ." : "";
  return `Ran in ${mode}${on}, ${network === "none" ? "no" : "limited"} network.${caveat}`;
}

export function factsOf(result: ReportResult): string {
  const { status, tools, transparency, cached, scanned_at, engine } = result;
  return [
    engine.demo ? `${DEMO_LABEL}.` : "",
    status === "graded" ? `${plural(tools.length, "tool")}, ${transparency} transparency.` : "",
    confinementOf(result),
    cached ? cacheNote([scanned_at]) : "",
  ].filter(Boolean).join(" ");
}

export function cacheNote(times: string[]): string {
  const oldest = `${times.toSorted()[0]!.slice(0, 16).replace("T", " ")} UTC`;
  return times.length === 1
    ? `Cached result from ${oldest}.`
    : `${times.length} cached results, the oldest from ${oldest}.`;
}

export function waiverText({ rule_id, tool, waiver }: WaivedFinding): string {
  const about = tool === null ? rule_id : `${rule_id} on ${tool}`;
  return printable(`${about} is waived until ${waiver.expires}: ${waiver.reason}`);
}

/** What its hosts, the policy and the lock file say of a server, apart from its findings. */
export function notesOf({ unscannable, not_pinned, configured, config }: ReportResult): string[] {
  const off = configured?.tools_off.length;
  const others = config?.also_read_by?.map((id) => HOSTS[id as HostId].title).join(", ");
  const { holds, expires, reason } = unscannable ?? {};
  return [
    off ? `${plural(off, "tool")} turned off, and left out of the grade as configured.` : "",
    others && configured ? `Also read by ${others}: a tool is off only if it is off in each.` : "",
    holds ? `Accepted unchecked until ${expires}: ${reason}` : "",
    holds === false ? `It was accepted unchecked only until ${expires}.` : "",
    not_pinned ? `Its pin is of version 1. A new pin would add ${not_pinned.join("; ")}.` : "",
  ].filter(Boolean).map((note) => printable(note));
}

/** Capabilities and hints for a server's author are detail; the rest asks for a decision. */
export function needsAttention(finding: ReportFinding): boolean {
  const { kind, fails, place, path, change, rule_id } = finding;
  return kind === "threat" || rule_id === "shared-tool-name" ||
    Boolean(fails || place || path || change);
}
