/** A digest of the rules and weights. `deno task rules-version` writes it, and a test checks it. */
export const RULES_VERSION = "06b76d6df913";
