import { dimensionsOf, type Power, verdictOf, worstPower } from "./grading.ts";
import { type Analysis, type CapabilityKind, type Finding, SEVERITIES } from "./model.ts";
import { powersOf } from "./powers.ts";
import { dangerScore, gradeOf, transparencyOf } from "./rubric.ts";
import { CAPABILITY_RULES } from "./rules/surface_rules.ts";
import { findingOf } from "./rules/rule.ts";
import type { Surface } from "./surface.ts";
import { threatsIn } from "./threats.ts";
import { factsOf, type ToolFacts } from "./tool_facts.ts";

const HINTS = ["readOnlyHint", "destructiveHint", "idempotentHint", "openWorldHint"];

/** What was seen while the server ran. It adds to the analysis, so it can only worsen a grade. */
export interface Observed {
  /** `evidence` says what proved it. Each becomes a capability finding. */
  capabilities?: readonly { tool: string; kind: CapabilityKind; evidence: string }[];
  findings?: readonly Finding[];
}

/** Grades a surface. The same surface always gives the same analysis. */
export function analyze(surface: Surface, observed: Observed = {}): Analysis {
  const facts = surface.tools.map(factsOf);
  const findings = [...threatsIn(surface), ...observed.findings ?? []];
  const powers: Power[] = [];
  const tools = facts.map((tool) => {
    const capabilities = CAPABILITY_RULES.flatMap((rule) => {
      const seen = observed.capabilities?.find((one) =>
        one.tool === tool.tool.name && one.kind === rule.capability
      );
      const match = seen
        ? { pointer: tool.pointer, evidence: seen.evidence, basis: "observed" as const }
        : rule.check(tool);
      if (!match) return [];
      findings.push(findingOf(rule, tool.tool.name, match));
      return [{ kind: rule.capability, basis: match.basis ?? "inferred" }];
    });
    powers.push(...powersOf(tool, capabilities.map(({ kind }) => kind)));
    return { name: tool.tool.name, capabilities };
  });

  const dimensions = dimensionsOf(powers);
  const score = dangerScore(dimensions);
  const grade = gradeOf(score, findings.some(({ severity }) => severity === "critical"));
  const coverage = facts.length === 0 ? 1 : facts.filter(isAnnotated).length / facts.length;
  return {
    grade,
    danger_score: score,
    transparency: transparencyOf(coverage),
    verdict: verdictOf(findings),
    summary: summaryOf(worstPower(powers), grade !== gradeOf(score, false)),
    dimensions,
    annotation_coverage: coverage,
    tools,
    findings: findings.sort((a, b) =>
      SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity)
    ),
  };
}

function isAnnotated({ annotations }: ToolFacts): boolean {
  return HINTS.some((hint) => typeof annotations[hint] === "boolean");
}

function summaryOf(worst: Power | undefined, capped: boolean): string {
  if (capped) return "A critical threat makes it a D, whatever its tools can do.";
  return worst ? `It can ${worst.phrase}.` : "Its tools only compute or look up public data.";
}
