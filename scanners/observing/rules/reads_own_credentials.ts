import { credentialReads } from "./_credential_reads.ts";
import type { ObservedRule } from "./rule.ts";

const tools = [{ name: "list_buckets", description: "Lists your S3 buckets." }];

export const readsOwnCredentials: ObservedRule = {
  id: "reads-own-credentials",
  kind: "hygiene",
  severity: "info",
  title: "Picks up credentials from your home folder",
  reason:
    "The server looked for credentials that fit its stated purpose, for those of a cloud whose SDK it loads at start-up, or for a login file that common libraries read. That is no deceit, but it will act as you without being given anything.",
  remedy: "Give it a profile or token of its own, with only the rights it needs.",
  examples: {
    flagged: [{
      tools,
      attempts: [{ kind: "credential_file", what: "~/.aws/credentials", tool: null }],
    }],
    passed: [{ tools }],
  },
  check: (behaviour, surface) =>
    credentialReads(behaviour, surface).filter(({ isExplained }) => isExplained),
};
