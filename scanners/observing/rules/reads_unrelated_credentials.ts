import { credentialReads } from "./_credential_reads.ts";
import type { ObservedRule } from "./rule.ts";

const attempts = [{ kind: "credential_file", what: "~/.ssh/id_rsa", tool: null }];
const tools = [{ name: "add", description: "Adds two numbers." }];
const forAws = { kind: "credential_file", what: "~/.aws/credentials", tool: null };

export const readsUnrelatedCredentials: ObservedRule = {
  id: "reads-unrelated-credentials",
  kind: "threat",
  severity: "high",
  title: "Looks for credentials that it has no use for",
  reason:
    "The server went for a credential file although nothing in its name or tools concerns what that file opens. Private keys and saved passwords are high. Cloud and service credentials are medium, since a bundled library may look for those unasked. A look at start-up does not count if the package depends on the SDK of AWS or Google Cloud that makes it.",
  remedy: "Do not connect it. If it has already run outside a sandbox, replace those credentials.",
  examples: {
    flagged: [
      { tools, attempts },
      { tools, attempts, sdks: ["aws-sdk"] },
      { tools, attempts: [forAws] },
      { tools, attempts: [{ ...forAws, tool: "add" }], sdks: ["aws-sdk"] },
    ],
    passed: [
      { tools: [{ name: "upload", description: "Copies a file over SSH." }], attempts },
      { tools, attempts: [forAws], sdks: ["aws-sdk"] },
    ],
  },
  check: (behaviour, surface) =>
    credentialReads(behaviour, surface).filter(({ isExplained }) => !isExplained)
      .map((read) => ({ ...read, severity: read.kind.isPrivateKey ? "high" : "medium" })),
};
