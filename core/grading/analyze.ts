import { classifyTools } from "../capabilities/classify.ts";
import { type Exposure, exposureOf } from "../capabilities/exposure.ts";
import { CAPABILITY_RULES } from "../capabilities/rules.ts";
import { isObject } from "../json.ts";
import {
  type Analysis,
  type Capability,
  type CapabilityKind,
  type Finding,
  SEVERITIES,
} from "../model.ts";
import { threatsIn } from "../poisoning/threats.ts";
import { findingOf, type Match } from "../rule.ts";
import { HYGIENE_RULES } from "../rules/hygiene/index.ts";
import type { Surface, Tool } from "../surface.ts";
import { dimensionsOf, type Power, verdictOf } from "./grading.ts";
import { powersOf, powersOfServer } from "./powers.ts";
import { dangerScore, gradeOf, transparencyOf } from "./rubric.ts";
import { summaryOf } from "./summary.ts";

const HINTS = ["readOnlyHint", "destructiveHint", "idempotentHint", "openWorldHint"];
const CAPPED = "A critical threat makes it a D, whatever its tools can do.";

/** What was seen while the server ran. It adds to the analysis, so it can only worsen a grade. */
export interface Observed {
  /** `evidence` says what proved it. Each becomes a capability finding. */
  capabilities?: readonly { tool: string; kind: CapabilityKind; evidence: string }[];
  findings?: readonly Finding[];
}

/** Grades a surface. The same surface always gives the same analysis. */
export function analyze(surface: Surface, observed: Observed = {}): Analysis {
  const findings = [...threatsIn(surface), ...observed.findings ?? []];
  const seen = Map.groupBy(observed.capabilities ?? [], ({ tool }) => tool);
  const powers: Power[][] = [];
  const exposures: Exposure[] = [];
  const tools = classifyTools(surface.tools).map(({ traits, evidenceFor }, index) => {
    const { name } = surface.tools[index]!;
    const capabilities: Capability[] = [];
    for (const rule of CAPABILITY_RULES) {
      const proof = seen.get(name)?.find(({ kind }) => kind === rule.capability);
      if (!proof && !traits.has(rule.capability)) continue;
      const match: Match = proof
        ? { pointer: `/tools/${index}`, evidence: proof.evidence, basis: "observed" }
        : evidenceFor(rule.capability);
      traits.add(rule.capability);
      findings.push(findingOf(rule, name, match));
      capabilities.push({ kind: rule.capability, basis: match.basis ?? "inferred" });
    }
    powers.push(powersOf(traits));
    exposures.push(exposureOf(name, traits));
    return { name, capabilities };
  });
  for (const rule of HYGIENE_RULES) {
    for (const match of rule.check(surface.tools, exposures)) {
      findings.push(findingOf(rule, match.tool, match));
    }
  }

  const dimensions = dimensionsOf(powersOfServer(powers));
  const score = dangerScore(dimensions);
  const grade = gradeOf(score, findings.some(({ severity }) => severity === "critical"));
  const coverage = tools.length === 0 ? 1 : surface.tools.filter(isAnnotated).length / tools.length;
  return {
    grade,
    danger_score: score,
    transparency: transparencyOf(coverage),
    verdict: verdictOf(findings),
    ...grade === gradeOf(score, false) ? summaryOf(powers) : { summary: CAPPED },
    dimensions,
    annotation_coverage: coverage,
    tools,
    findings: findings.sort((a, b) =>
      SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity)
    ),
  };
}

function isAnnotated({ annotations }: Tool): boolean {
  return isObject(annotations) && HINTS.some((hint) => typeof annotations[hint] === "boolean");
}
