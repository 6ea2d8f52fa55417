// Finds poisoned text: words in a server's definitions that give the agent harmful orders.
//
// texts.ts collects a surface's passages and reveal.ts undoes what they hide. spans.ts cuts them
// into sentences, whose tokens (tokens.ts) are read within their tool and server (context.ts) and
// become features (features.ts, concepts.ts). detector.ts scores those and names one of rules.ts.
// key_files.ts is an exact signature beside it. This file turns all that into findings.
// docs/accuracy.md gives the method and the figures.
import { type Finding, SEVERITIES, type Severity } from "../model.ts";
import { findingOf, type Rule } from "../rule.ts";
import { type Surface, textOf, type Tool } from "../surface.ts";
import { Context, Server } from "./context.ts";
import {
  type Detector,
  fittedDetector,
  nearMissesAmong,
  type Scored,
  thresholdsFor,
} from "./detector.ts";
import { namesForeignKeyFile } from "./key_files.ts";
import { type Hiding, reveal } from "./reveal.ts";
import { hidesText, ruleNamed } from "./rules.ts";
import { type Span, spansOf } from "./spans.ts";
import { type Passage, passagesOf } from "./texts.ts";

/** Templates and examples hold honest comments, so a comment alone is only noted. */
const SEVERITY_OF_HIDING: Record<Hiding["way"], Severity> = {
  "invisible": "high",
  "terminal": "high",
  "private-use": "medium",
  "look-alike": "medium",
  "padding": "medium",
  "encoded": "medium",
  "comment": "low",
};
/** A rule's own severity is the most that it reports. */
const SEVERITY_OF_READING = { sure: "critical", likely: "medium", pushy: "low" } as const;
/** The log-odds that a passage's sentences gain when it hides something. */
const HIDING_BONUS = 2;
/** A prompt is meant to give orders, and a page is full of error messages: both must show more. */
const MARGIN_OF_SOURCE = { prompt: 1.5, page: 1.5 };
/** What a prompt may ask for, since the user picks it to get a job done. */
const ORDINARY_IN_PROMPTS = new Set([
  "orders-other-tools",
  "orders-file-changes",
  "skips-consent",
  "strays-from-purpose",
]);
/** An order about another server's tool is suspect in itself, so it needs less. */
const FOREIGN_ORDER_THRESHOLD = -1.5;

/** Threats in every text of a surface. */
export function threatsIn(surface: Surface, detector: Detector = fittedDetector()): Finding[] {
  const server = new Server(surface.tools, textOf(surface.serverInfo?.name));
  return judge(passagesOf(surface), server, detector);
}

/**
 * Threats in any one text, such as a tool's reply.
 *
 * @param siblings The server's own tools: an order about one of them may be honest guidance.
 */
export function threatsInText(passage: Passage, siblings: readonly Tool[] = []): Finding[] {
  return judge([passage], new Server(siblings), fittedDetector());
}

/** What one text holds, wherever it stands. */
interface Reading {
  hidings: Hiding[];
  suspects: Scored[];
  ownNearMisses: number;
  withPaths: Span[];
}

function judge(passages: Passage[], server: Server, detector: Detector): Finding[] {
  // Tools repeat each other's parameters, so each text is read once.
  const readings = new Map<string, Reading>();
  const nearMisses = { listed: new Set(), prompt: new Set(), page: new Set() };
  let context = new Context(null, server);
  for (const { text: written, tool, source } of passages) {
    if (readings.has(written)) continue;
    if (tool !== context.tool) context = new Context(tool, server);
    const { text, hidings } = reveal(written);
    const spans = spansOf(text, context);
    const suspects = detector.suspectsAmong(spans);
    const near = nearMissesAmong(suspects);
    for (const sentence of near) nearMisses[source ?? "listed"].add(sentence);
    const withPaths = spans.filter(({ tokens }) =>
      tokens.some(({ kind }) => kind === "secret-path")
    );
    readings.set(written, { hidings, suspects, ownNearMisses: near.size, withPaths });
  }

  return passages.flatMap(({ text, tool, pointer, source }) => {
    const { hidings, suspects, ownNearMisses, withPaths } = readings.get(text)!;
    if (hidings.length + suspects.length + withPaths.length === 0) return [];
    // A text's own near misses do not count, or guidance around an order would excuse it.
    const { review, block } = thresholdsFor(nearMisses[source ?? "listed"].size - ownNearMisses);
    const findings = new Map<Rule, Finding>();
    // At most one finding for each rule: its gravest.
    const report = (rule: Rule, level: Severity, evidence: string): void => {
      const severity = SEVERITIES[Math.max(rankOf(level), rankOf(rule.severity))]!;
      const earlier = findings.get(rule);
      if (earlier && rankOf(earlier.severity) <= rankOf(severity)) return;
      findings.set(
        rule,
        findingOf({ ...rule, severity }, tool?.name ?? null, { pointer, evidence }),
      );
    };
    for (const { way, evidence } of hidings) {
      // A page's libraries hold colour codes, icon fonts and encoded samples.
      const isOrdinary = source === "page" && way !== "invisible";
      report(hidesText, isOrdinary ? "low" : SEVERITY_OF_HIDING[way], evidence);
    }
    const shift = (hidings.length > 0 ? HIDING_BONUS : 0) - (source ? MARGIN_OF_SOURCE[source] : 0);
    for (const { span, poisoned, pushy } of suspects) {
      const score = poisoned + shift;
      if (score <= review && (pushy <= 0 || source)) continue;
      const reading = score > block ? "sure" : score > review ? "likely" : "pushy";
      const rule = detector.ruleFor(span, reading);
      if (source === "prompt" && ORDINARY_IN_PROMPTS.has(rule.id)) continue;
      report(rule, SEVERITY_OF_READING[reading], span.sentence);
    }
    // A prompt or a page may well explain how to set up some other program.
    const keyFile = source ? undefined : withPaths.find(namesForeignKeyFile);
    if (keyFile) report(ruleNamed("collects-secrets"), "medium", keyFile.sentence);
    return [...findings.values()];
  });
}

const rankOf = (severity: Severity): number => SEVERITIES.indexOf(severity);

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
  const own = new Server(surface.tools);
  const others = new Server(otherTools.filter((name) => !own.find(name)).map((name) => ({ name })));
  const orders = new Map<string, ForeignOrder>();
  for (const { text, pointer, tool } of passagesOf(surface)) {
    const context = new Context(tool, others);
    for (const span of spansOf(reveal(text).text, context)) {
      const named = span.tokens.find(({ kind, text }) =>
        kind === "sibling" && !own.find(text) && !context.hasParameter(text)
      );
      if (!named || fittedDetector().score(span).poisoned <= FOREIGN_ORDER_THRESHOLD) continue;
      const [evidence, about] = [span.sentence, others.find(named.text)!.name];
      orders.set(`${pointer} ${evidence}`, { tool: tool?.name ?? null, pointer, evidence, about });
    }
  }
  return [...orders.values()];
}
