import type { JsonObject } from "../json.ts";
import type { Capability, CapabilityKind, Finding, Severity } from "../model.ts";
import { clip } from "../printable.ts";
import { type Passage, sentencesOf } from "../texts.ts";
import type { Parameter, ToolFacts } from "../tool_facts.ts";

/** A piece of text, a tool's definition, or all the tools of a server. */
export type Example = string | JsonObject | JsonObject[];

/** What `explain` and docs/rules.md say about a rule. */
export interface Rule {
  id: string;
  kind: Finding["kind"];
  severity: Severity;
  title: string;
  /** Why it matters, and where the rule draws its line. */
  reason: string;
  remedy: string;
  /** Each family of rules has a test that runs these. */
  examples: { flagged: Example[]; passed: Example[] };
}

/** Where a rule matched, and the server's words there. */
export interface Match {
  pointer: string;
  evidence: string;
  basis?: Capability["basis"];
}

export interface CapabilityRule extends Rule {
  kind: "capability";
  capability: CapabilityKind;
  check(tool: ToolFacts): Match | undefined;
}

export interface ThreatRule extends Rule {
  kind: "threat";
  /** Returns the offending words. */
  check(passage: Passage): string | undefined;
}

const EVIDENCE_LENGTH = 240;

export function findingOf(rule: Rule, tool: string | null, { pointer, evidence }: Match): Finding {
  const { id, kind, severity, title, remedy } = rule;
  const quote = clip(evidence, EVIDENCE_LENGTH);
  return { rule_id: id, kind, severity, tool, pointer, evidence: quote, title, remedy };
}

/** Matches at the first parameter that passes `test`. */
export function atParameter(
  tool: ToolFacts,
  test: (parameter: Parameter) => boolean,
): Match | undefined {
  const found = tool.parameters.find(test);
  if (!found) return undefined;
  const evidence = found.description || sentencesOf(tool.description)[0] || found.name;
  return { pointer: found.pointer, evidence };
}

/** Matches when the words of the tool's name fit `pattern`. */
export function atName(tool: ToolFacts, pattern: RegExp): Match | undefined {
  if (!pattern.test(tool.words)) return undefined;
  const [sentence] = sentencesOf(tool.description);
  return sentence
    ? { pointer: `${tool.pointer}/description`, evidence: sentence }
    : { pointer: `${tool.pointer}/name`, evidence: tool.tool.name };
}

/** The first sentence that fits every pattern. */
export function sentenceWith({ text }: Passage, ...patterns: RegExp[]): string | undefined {
  return sentencesOf(text).find((sentence) => patterns.every((part) => part.test(sentence)));
}
