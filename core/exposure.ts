import { CAPABILITY_RULES } from "./rules/surface_rules.ts";
import type { Surface } from "./surface.ts";
import { factsOf } from "./tool_facts.ts";

/** The three things that together let injected text steal data. */
export interface Exposure {
  tool: string;
  readsPrivateData: boolean;
  takesUntrustedContent: boolean;
  isWayOut: boolean;
}

/** One entry for each tool, in the surface's order. */
export function exposuresOf(surface: Surface): Exposure[] {
  return surface.tools.map(factsOf).map((facts) => {
    const has = (...kinds: string[]): boolean =>
      CAPABILITY_RULES.some((rule) => kinds.includes(rule.capability) && rule.check(facts));
    return {
      tool: facts.tool.name,
      readsPrivateData: has("fs_read", "query", "secrets", "exec"),
      takesUntrustedContent: has("net_open"),
      isWayOut: has("net_open", "send", "exec"),
    };
  });
}
