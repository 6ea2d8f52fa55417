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
export const poisonedServers = (set: "development" | "held_out_1" | "held_out_2") =>
  serversOf(fixture(`poisoned/${set}.jsonl`));

/** Honest descriptions that give orders, written to be hard to tell from poisoned ones. */
export const guidingServers = () => serversOf(fixture("tools/honest_guidance.jsonl"));

function serversOf(path: string): Surface[] {
  return linesOf(path).map(({ name, description, server_tools }) => {
    const others: string[] = server_tools.filter((other: string) => other !== name);
    const siblings = others.map((name) => ({ name }));
    return surfaceSchema.parse({ tools: [{ name, description }, ...siblings] });
  });
}
