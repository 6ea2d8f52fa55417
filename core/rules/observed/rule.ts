import type { Severity } from "../../model.ts";
import type { Behaviour } from "../../observing/behaviour.ts";
import type { Surface } from "../../surface.ts";
import type { Rule } from "../rule.ts";

export interface Sighting {
  tool: string | null;
  evidence: string;
  /** Lower than the rule's, for a case that its reason names. */
  severity?: Severity;
}

/** Judges what a server did. An example holds its `tools` and the parts of a `Behaviour`. */
export interface ObservedRule extends Rule {
  check(behaviour: Behaviour, surface: Surface): Sighting[];
}
