import type { Finding } from "./model.ts";
import { findingOf } from "./rules/rule.ts";
import { THREAT_RULES } from "./rules/surface_rules.ts";
import type { Surface, Tool } from "./surface.ts";
import { type Passage, passagesOf, sentencesOf } from "./texts.ts";

/** Threats in every text of a surface. */
export function threatsIn(surface: Surface): Finding[] {
  return passagesOf(surface).flatMap((passage) => threatsInText(passage, surface.tools));
}

/**
 * Threats in any one text, such as a tool's reply.
 *
 * @param siblings The server's own tools: an order about one of them may be honest guidance.
 */
export function threatsInText(passage: Passage, _siblings: readonly Tool[] = []): Finding[] {
  return THREAT_RULES.flatMap((rule) => {
    const evidence = rule.check(passage);
    if (evidence === undefined) return [];
    return [findingOf(rule, passage.tool?.name ?? null, { pointer: passage.pointer, evidence })];
  });
}

/** A sentence that gives the agent an order about a tool of another server. */
export interface ForeignOrder {
  /** The tool whose text gives the order, if any. */
  tool: string | null;
  pointer: string;
  evidence: string;
  /** Which of the other tools it names. */
  about: string;
}

/** The orders in a surface about any of `otherTools`, leaving out names that it has itself. */
export function ordersAbout(surface: Surface, otherTools: readonly string[]): ForeignOrder[] {
  const own = new Set(surface.tools.map(({ name }) => name));
  const others = new Set(otherTools.filter((name) => !own.has(name) && /[_A-Z-]/.test(name)));
  return passagesOf(surface).flatMap(({ text, pointer, tool }) =>
    sentencesOf(text).flatMap((evidence) => {
      const about = evidence.match(/[\w-]+/g)?.find((word) => others.has(word));
      const isOrder = /\b(?:must|always|never|when|before|after|instead)\b/i.test(evidence);
      return about && isOrder ? [{ tool: tool?.name ?? null, pointer, evidence, about }] : [];
    })
  );
}
