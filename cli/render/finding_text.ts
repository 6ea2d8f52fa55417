import type { Finding, Severity } from "../../core/model.ts";
import { plural, printable } from "../../core/printable.ts";
import type { Paint, Style } from "../terminal.ts";
import { fit, hanging, someOf, WIDTH } from "./layout.ts";

const SEVERITY_STYLES: Record<Severity, Style> = {
  critical: "magenta",
  high: "red",
  medium: "yellow",
  low: "cyan",
  info: "dim",
};

/** One finding, as a compiler shows an error: what, where, the words themselves, what to do. */
export function renderFinding(finding: Finding, paint: Paint): string {
  const { kind, severity, rule_id, title, tool, pointer, evidence, remedy } = finding;
  const label = paint(SEVERITY_STYLES[severity], `${severity} ${kind}[${rule_id}]`);
  const place = tool === null ? pointer : `${fit(printable(tool), 60)} at ${pointer}`;
  return [
    hanging("", `${label}: ${paint("bold", printable(title))}`),
    hanging(paint("dim", "  --> "), fit(printable(place), 3 * WIDTH)),
    hanging(paint("dim", "    | "), fit(printable(evidence), 4 * WIDTH))
      .replaceAll("\n      ", `\n${paint("dim", "    | ")}`),
    hanging(paint("dim", "    = "), printable(remedy)),
  ].join("\n");
}

/** All findings of one capability rule in about `lines` lines, with the first tool's evidence. */
export function renderCapability(
  findings: readonly Finding[],
  lines: number,
  paint: Paint,
): string {
  // Wrapping leaves the end of each line but the last empty.
  const room = WIDTH + Math.max(0, lines - 3) * (WIDTH - 24);
  const { severity, title, tool, pointer, evidence, remedy } = findings[0]!;
  const names = [...new Set(findings.map((finding) => printable(finding.tool ?? "")))];
  const heading = `${title} (${plural(names.length, "tool")}): `;
  const field = printable(pointer.split("/").at(-1)!);
  const quote = fit(
    `${fit(printable(tool ?? ""), 32)}.${field}: "${printable(evidence)}"`,
    WIDTH - 6,
  );
  return [
    hanging("", paint(SEVERITY_STYLES[severity], heading) + someOf(names, room - heading.length)),
    paint("dim", "  --> ") + (quote.endsWith("…") ? `${fit(quote, WIDTH - 7)}"` : quote),
    hanging(paint("dim", "    = "), remedy),
  ].join("\n");
}
