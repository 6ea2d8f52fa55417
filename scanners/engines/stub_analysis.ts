import { createHash } from "node:crypto";
import { DEMO_LABEL } from "../../core/engine.ts";
import { dangerScore, DIMENSIONS, gradeOf, transparencyOf } from "../../core/grading/rubric.ts";
import type { Analysis, Dimensions, Finding, Severity } from "../../core/model.ts";

/** A finding as the registry's records spell it. */
export interface StubFinding {
  rule_id: string;
  title: string;
  severity: Severity;
  category: string;
  detail: string;
}

/** What the stub engine invents, in the shape of the registry's records. */
export interface StubScan {
  risk: Dimensions & {
    composite: number;
    findings_by_severity: Partial<Record<Severity, number>>;
    annotation_coverage: number;
  };
  findings: StubFinding[];
}

const COMPOSITE_WEIGHTS = [0.25, 0.2, 0.25, 0.2, 0.1];
const CATEGORIES = [...DIMENSIONS, "permissions", "injection"];
const HIGHEST_BYTES: [Severity, number][] = [
  ["critical", 15],
  ["high", 47],
  ["medium", 95],
  ["low", 175],
  ["info", 255],
];

/** Figures drawn from a hash of the server's reference. They say nothing about the server. */
export function stubScan(reference: string): StubScan {
  const hash = (label: string): Uint8Array =>
    Uint8Array.from(createHash("sha256").update(`${reference}:${label}`).digest());
  const tenths = (label: string, below: number): number =>
    new DataView(hash(label).buffer).getUint32(0) % below / 10;

  const intensity = tenths("intensity", 100) / 10;
  const values = DIMENSIONS.map((name) => tenths(name, 30) * intensity);
  const findings = Array.from({ length: hash("count")[0]! % 4 }, (_, index): StubFinding => {
    const template = hash(`tpl:${index}`)[0]! % CATEGORIES.length;
    const category = CATEGORIES[template]!;
    return {
      rule_id: `STUB00${template + 1}:${index}`,
      title: `${DEMO_LABEL}: an invented finding about ${category.replace("_", " ")}`,
      severity: HIGHEST_BYTES.find(([, highest]) => hash(`sev:${index}`)[0]! <= highest)![0],
      category,
      detail: "Drawn from a hash of the server's name.",
    };
  });
  const counts: StubScan["risk"]["findings_by_severity"] = {};
  for (const { severity } of findings) counts[severity] = (counts[severity] ?? 0) + 1;
  const risk = {
    composite: values.reduce((sum, value, index) => sum + value * COMPOSITE_WEIGHTS[index]!, 0),
    ...Object.fromEntries(DIMENSIONS.map((name, index) => [name, values[index]])) as Dimensions,
    findings_by_severity: counts,
    annotation_coverage: tenths("annotation_coverage", 100) / 10,
  };
  return { risk, findings };
}

/** The same figures as a scan's analysis. Nothing was looked at, so it is never `clear`. */
export function stubAnalysis(reference: string): Analysis {
  const { risk, findings } = stubScan(reference);
  const { composite: _, findings_by_severity, annotation_coverage, ...dimensions } = risk;
  const isCritical = findings_by_severity.critical !== undefined;
  const score = dangerScore(dimensions);
  return {
    grade: gradeOf(score, isCritical),
    danger_score: score,
    transparency: transparencyOf(annotation_coverage),
    verdict: isCritical ? "block" : "review",
    summary: `${DEMO_LABEL}: the stub engine invented this result without looking at the server.`,
    dimensions,
    annotation_coverage,
    tools: [],
    findings: findings.map(({ rule_id, title, severity, detail }): Finding => ({
      rule_id,
      kind: severity === "critical" ? "threat" : "hygiene",
      severity,
      tool: null,
      pointer: "",
      evidence: detail,
      title,
      remedy: "Scan with --engine native for a real result.",
    })),
  };
}
