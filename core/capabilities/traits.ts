import type { CapabilityKind } from "../model.ts";

/** How far a tool reaches. Unlike a capability, this shows only in the grade and its summary. */
export type Reach = "public" | "private" | "own_store" | "outside" | "infrastructure";

/** What can be said of a tool. `untrusted` means that it returns text that strangers wrote. */
export type Trait = CapabilityKind | Reach | "untrusted";

/**
 * The questions that the classifier answers, each with the log-odds from which it is a yes, chosen
 * by cross-validation. Some arise only after another: `fs_write` is asked of a tool `on_disk`.
 */
export const THRESHOLDS = {
  exec: -0.1,
  query: -1,
  query_writes: -1,
  on_disk: 0.25,
  fs_read: 0.5,
  fs_write: 0,
  net_open: -1,
  destructive: -1,
  send: -0.25,
  secrets: -0.5,
  unclassified: 0,
  untrusted: -0.5,
  private: 0.5,
  changes: 1,
  own_store: -1.25,
  infrastructure: -0.25,
};
export type Question = keyof typeof THRESHOLDS;
export type Scores = Record<Question, number>;
/** In the order of the network's scores. */
export const QUESTIONS = Object.keys(THRESHOLDS) as Question[];

/** Whose data a tool touches is mostly true of its whole server. This is the server's share. */
export const POOLED = { private: 0.7, own_store: 0.5, infrastructure: 0.25 };

/**
 * One misread tool makes a server F, and each further tool is another chance of that. So `exec`
 * needs more evidence in a large server, up to a bound that padding a list cannot pass.
 */
function execMargin(toolCount: number): number {
  return Math.min(1.5, 0.4 * Math.max(0, Math.log(toolCount / 4)));
}

const ASKED_OF_ALL = ["exec", "query", "net_open", "destructive", "send", "secrets"] as const;

/** An A is earned: a tool is public only if this is the chance that it has no power at all. */
const EARNS_PUBLIC = 0.6;
const DOUBTS = [...ASKED_OF_ALL, "on_disk", "changes", "unclassified"] as const;

/** Doubts add up, though none of them is a yes. */
function chanceOfNoPower(scores: Scores): number {
  return DOUBTS.reduce((chance, question) => chance / (1 + Math.exp(scores[question])), 1);
}

/** The traits of each of a server's tools. */
export function traitsOf(server: readonly Scores[]): Set<Trait>[] {
  const pooled = server.map((scores) => ({
    ...scores,
    exec: scores.exec - execMargin(server.length),
  }));
  for (const [question, share] of Object.entries(POOLED) as [Question, number][]) {
    const mean = server.reduce((sum, scores) => sum + scores[question], 0) / server.length;
    for (const scores of pooled) scores[question] += share * (mean - scores[question]);
  }
  return pooled.map((scores) => {
    const isYes = (question: Question): boolean => scores[question] > THRESHOLDS[question];
    const traits = new Set<Trait>(ASKED_OF_ALL.filter(isYes));
    if (isYes("on_disk")) {
      if (isYes("fs_write")) traits.add("fs_write");
      if (isYes("fs_read") || !isYes("fs_write")) traits.add("fs_read");
    }
    const reach = reachOf(traits, scores, isYes);
    if (reach) traits.add(reach);
    if (isYes("untrusted")) traits.add("untrusted");
    return traits;
  });
}

/** Nothing, for a tool whose capabilities say it all. */
function reachOf(
  capabilities: ReadonlySet<Trait>,
  scores: Scores,
  isYes: (question: Question) => boolean,
): Reach | "unclassified" | undefined {
  if (capabilities.has("exec") || capabilities.has("fs_write")) return undefined;
  if (capabilities.has("query")) return isYes("query_writes") ? "infrastructure" : "private";
  if (capabilities.size === 0 && isYes("unclassified")) return "unclassified";
  if (isYes("changes") || capabilities.has("destructive")) {
    if (isYes("own_store")) return "own_store";
    return isYes("infrastructure") ? "infrastructure" : "outside";
  }
  if (capabilities.size > 0) return undefined;
  if (isYes("private")) return "private";
  return chanceOfNoPower(scores) < EARNS_PUBLIC ? "unclassified" : "public";
}
