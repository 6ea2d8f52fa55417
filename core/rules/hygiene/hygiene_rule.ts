import type { Exposure } from "../../exposure.ts";
import type { Tool } from "../../surface.ts";
import type { Match, Rule } from "../rule.ts";

export interface HygieneRule extends Rule {
  kind: "hygiene";
  /** @param exposures One for each tool, in the same order. */
  check(
    tools: readonly Tool[],
    exposures: readonly Exposure[],
  ): (Match & { tool: string | null })[];
}
