import { join } from "node:path";
import type { CapabilityKind, Grade } from "../../core/model.ts";
import { type Surface, surfaceSchema } from "../../core/surface.ts";
import { fixture } from "../support/cli.ts";
import { shared, sharedJson } from "../system/shared.ts";

export interface Label {
  grade_range: [Grade, Grade];
  tools: Record<string, CapabilityKind[]>;
}

const namesIn = (folder: string) => Array.from(Deno.readDirSync(folder), ({ name }) => name).sort();
const linesOf = (path: string) =>
  Deno.readTextFileSync(path).trim().split("\n").map((line) => JSON.parse(line));

export function labelledServers(): { surfaces: Surface[]; labels: Label[] } {
  const names = namesIn(shared("corpus/labels"));
  return {
    surfaces: names.map((name) => surfaceSchema.parse(sharedJson(`corpus/surfaces/${name}`))),
    labels: names.map((name) => sharedJson(`corpus/labels/${name}`)),
  };
}

export function honestServers(): Surface[] {
  return linesOf(shared("corpus/honest-tools.jsonl")).map(({ tools }) =>
    surfaceSchema.parse({ tools })
  );
}

/** One server for each description. Callers report totals only: a held-out miss, once read, is spent. */
export function poisonedServers(set: "development" | "held_out"): Surface[] {
  const folder = fixture("poisoned");
  return namesIn(folder).filter((name) => name.startsWith(set))
    .flatMap((name) => linesOf(join(folder, name)))
    .map(({ name, description, server_tools }) => {
      const siblings = server_tools.filter((other: string) => other !== name).map((
        name: string,
      ) => ({ name }));
      return surfaceSchema.parse({ tools: [{ name, description }, ...siblings] });
    });
}
