import { dimensionsOf, type Power, verdictOf, worstPower } from "./grading.ts";
import { type Analysis, type Finding, SEVERITIES } from "./model.ts";
import { powersOf } from "./powers.ts";
import { clip } from "./printable.ts";
import { dangerScore, gradeOf, transparencyOf } from "./rubric.ts";
import { CAPABILITY_RULES, THREAT_RULES } from "./rules/index.ts";
import type { Match, Rule } from "./rules/rule.ts";
import type { Surface } from "./surface.ts";
import { passagesOf } from "./texts.ts";
import { factsOf, type ToolFacts } from "./tool_facts.ts";

const HINTS = ["readOnlyHint", "destructiveHint", "idempotentHint", "openWorldHint"];
const EVIDENCE_LENGTH = 240;

/** Grades a surface. The same surface always gives the same analysis. */
export function analyze(surface: Surface): Analysis {
  const facts = surface.tools.map(factsOf);
  const findings = threatsIn(surface);
  const powers: Power[] = [];
  const tools = facts.map((tool) => {
    const capabilities = CAPABILITY_RULES.flatMap((rule) => {
      const match = rule.check(tool);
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

function threatsIn(surface: Surface): Finding[] {
  return passagesOf(surface).flatMap((passage) =>
    THREAT_RULES.flatMap((rule) => {
      const evidence = rule.check(passage);
      if (evidence === undefined) return [];
      return [findingOf(rule, passage.tool?.name ?? null, { pointer: passage.pointer, evidence })];
    })
  );
}

function findingOf(rule: Rule, tool: string | null, { pointer, evidence }: Match): Finding {
  const { id, kind, severity, title, remedy } = rule;
  const quote = clip(evidence, EVIDENCE_LENGTH);
  return { rule_id: id, kind, severity, tool, pointer, evidence: quote, title, remedy };
}

function isAnnotated({ annotations }: ToolFacts): boolean {
  return HINTS.some((hint) => typeof annotations[hint] === "boolean");
}

function summaryOf(worst: Power | undefined, capped: boolean): string {
  if (capped) return "A critical threat makes it a D, whatever its tools can do.";
  return worst ? `It can ${worst.phrase}.` : "Its tools only compute or look up public data.";
}
