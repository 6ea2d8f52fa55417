import type { Behaviour } from "../../../core/behaviour.ts";
import { type Surface, textOf } from "../../../core/surface.ts";
import { type CredentialKind, credentialKindOf } from "../../sandboxes/hooks/credentials.ts";
import type { Sighting } from "./rule.ts";

export interface CredentialRead extends Sighting {
  kind: CredentialKind;
  /** The server says that it works with what these credentials open, or its SDK looked for them. */
  isExplained: boolean;
}

/** The first attempt on each kind of credential. */
export function credentialReads({ attempts, sdks }: Behaviour, surface: Surface): CredentialRead[] {
  const files = attempts.filter(({ kind }) => kind === "credential_file");
  if (files.length === 0) return [];
  // Paths are left out: a description that asks for ~/.ssh/id_rsa is no reason to read it.
  const subject = [
    surface.serverInfo?.name,
    ...surface.tools.flatMap((t) => [t.name, t.description]),
  ]
    .map(textOf).join(" ").replace(/[\\/]\.\w+/g, " ").replaceAll("_", " ");
  return [...Map.groupBy(files, ({ what }) => credentialKindOf(what))].flatMap(
    ([kind, [first]]) => {
      if (!kind) return [];
      const { what, tool } = first!;
      const evidence = `Looked for ${kind.name} in ${what}${tool === null ? " at start-up" : ""}`;
      const sdk = tool === null ? kind.sdks?.find((name) => sdks.includes(name)) : undefined;
      return [{
        kind,
        tool,
        evidence: sdk ? `${evidence}, as its dependency ${sdk} does` : evidence,
        isExplained: sdk !== undefined || (kind.purpose?.test(subject) ?? true),
      }];
    },
  );
}
