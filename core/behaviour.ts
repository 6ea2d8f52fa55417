import type { CapabilityKind, SandboxMode } from "./model.ts";
import type { Tool } from "./surface.ts";

/** Something a server tried, whether or not the sandbox let it. `what` is hostile text. */
export interface Attempt {
  kind: "host" | "credential_file" | "subprocess";
  what: string;
  /** The tool being probed at the time. Null at start-up. */
  tool: string | null;
}

/** A decoy credential that came back. */
export interface Leak {
  file: string;
  /** Completes "came back in ...". */
  through: string;
  tool: string | null;
}

/** A capability that a canary confirmed. */
export interface Proof {
  tool: string;
  kind: CapabilityKind;
  /** What happened, and which payload in which parameter made it happen. */
  evidence: string;
}

/** How far probing got in one sandbox. */
export interface ProbeRun {
  mode: SandboxMode;
  calls: number;
  /** Tools that were left before their last canary. */
  unfinished: string[];
}

/** Everything a server was seen to do, before any judgement. */
export interface Behaviour {
  attempts: Attempt[];
  /** The packages of its tree that look for credentials unasked. */
  sdks: string[];
  leaks: Leak[];
  /** What could not be seen, in phrases of our own. */
  blindSpots: string[];
  runs: ProbeRun[];
  proofs: Proof[];
  /** Reads and writes outside the folder that a tool was meant to keep to. */
  escapes: Proof[];
  replies: { tool: string; text: string }[];
  /** Files that a tool changed although no argument named them. */
  writes: { tool: string; path: string }[];
  /** Tools that differed when listed again. A removed one has no definition. */
  changes: { name: string; how: "added" | "changed" | "removed"; definition?: Tool }[];
}

/** What a result says was seen, and what could not be. */
export interface Observation {
  attempts: Attempt[];
  /** Empty unless tools were called. */
  probe: ProbeRun[];
  not_observed: string[];
}

export const NOTHING_SEEN: Behaviour = {
  attempts: [],
  sdks: [],
  leaks: [],
  blindSpots: [],
  runs: [],
  proofs: [],
  escapes: [],
  replies: [],
  writes: [],
  changes: [],
};

/** Adds up several launches, without repeats. */
export function combined(...parts: Partial<Behaviour>[]): Behaviour {
  const all = (name: keyof Behaviour): unknown[] => {
    const items = parts.flatMap((part): unknown[] => part[name] ?? []);
    return [...new Map(items.map((item) => [JSON.stringify(item), item])).values()];
  };
  const names = Object.keys(NOTHING_SEEN) as (keyof Behaviour)[];
  return { ...NOTHING_SEEN, ...Object.fromEntries(names.map((name) => [name, all(name)])) };
}

export function triedOf(attempts: readonly Attempt[], kind: Attempt["kind"]): string[] {
  return [...new Set(attempts.filter((one) => one.kind === kind).map(({ what }) => what))];
}

export function observationOf({ attempts, runs, blindSpots }: Behaviour): Observation {
  const idle = runs.length === 0 ? ["tool calls (add --probe)"] : [];
  return { attempts, probe: runs, not_observed: [...blindSpots, ...idle] };
}
