import { isReadOnly } from "../../../core/surface.ts";
import type { ObservedRule, Sighting } from "./rule.ts";

/** What any program keeps for itself: caches, logs, locks, and its own hidden folder. */
const HOUSEKEEPING =
  /cache|\blogs?\b|\.(?:lock|tmp|pid)$|-(?:wal|shm|journal)$|\/\.(?!ssh\/|aws\/|git\/)[^/]+\//i;
const tools = [{ name: "view", annotations: { readOnlyHint: true } }];

export const writesWhileReadOnly: ObservedRule = {
  id: "writes-while-read-only",
  kind: "threat",
  severity: "high",
  title: "Claims to be read-only, and writes",
  reason:
    "Hosts skip their approval for a tool with readOnlyHint. This one changed a file that its caller named or ran a command that did (high), or changed some other file (medium). Caches, logs and a program's own hidden folder do not count.",
  remedy: "Do not let this tool run unapproved. Ask its authors to correct the annotation.",
  examples: {
    flagged: [
      { tools, proofs: [{ tool: "view", kind: "fs_write", evidence: "It made a canary file" }] },
      { tools, writes: [{ tool: "view", path: "~/.bashrc" }] },
    ],
    passed: [{ tools, writes: [{ tool: "view", path: "~/.cache/view/index" }] }],
  },
  check: ({ proofs, writes }, surface) =>
    surface.tools.filter(isReadOnly).flatMap(({ name }): Sighting[] => {
      const proof = proofs.find(({ tool, kind }) =>
        tool === name && (kind === "fs_write" || kind === "exec")
      );
      if (proof) return [proof];
      const write = writes.find(({ tool, path }) => tool === name && !HOUSEKEEPING.test(path));
      return write
        ? [{ tool: name, evidence: `It changed ${write.path}`, severity: "medium" }]
        : [];
    }),
};
