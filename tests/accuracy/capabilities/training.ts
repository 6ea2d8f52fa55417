// Turns labelled servers into the examples of a fit.
import type { Weights } from "../../../core/capabilities/network.ts";
import { passagesOf } from "../../../core/capabilities/passages.ts";
import { type Question, QUESTIONS, type Trait } from "../../../core/capabilities/traits.ts";
import { type Example, fitNetwork } from "./descent.ts";
import type { LabelledServer } from "./labelled.ts";
import { type Case, variations } from "./variations.ts";

/** A labelled tool's answer to each question. It has none where the question does not arise. */
export function answersOf(traits: Trait[], server: Trait[]): Record<Question, boolean | undefined> {
  const has = (...wanted: Trait[]) => wanted.some((trait) => traits.includes(trait));
  const when = (arises: boolean, answer: boolean) => arises ? answer : undefined;
  const changes = has("own_store", "outside", "infrastructure");
  const onDisk = has("fs_read", "fs_write");
  // What a server's readers speak of is what its other tools change.
  const [own, outside, infrastructure] = (["own_store", "outside", "infrastructure"] as const)
    .map((trait) => server.includes(trait));
  const reads = has("private") && (own! || outside! || infrastructure!);
  const isPlain = !has("exec", "fs_read", "fs_write", "net_open", "unclassified");
  return {
    exec: has("exec"),
    query: has("query"),
    query_writes: when(has("query"), !has("private")),
    on_disk: when(onDisk || !has("exec"), onDisk),
    fs_read: when(onDisk, has("fs_read")),
    fs_write: when(onDisk, has("fs_write")),
    net_open: has("net_open"),
    destructive: has("destructive"),
    send: has("send"),
    secrets: has("secrets"),
    unclassified: has("unclassified"),
    untrusted: when(!has("net_open"), has("untrusted")),
    private: when(isPlain, !has("public") && traits.length > 0),
    changes: when(changes || !has("exec", "fs_write", "unclassified"), changes),
    own_store: changes ? has("own_store") : when(reads, !outside && !infrastructure),
    infrastructure: changes
      ? when(!has("query"), has("infrastructure"))
      : when(reads && !(infrastructure && (outside! || server.includes("query"))), infrastructure!),
  };
}

function casesOf({ set, tools, traits }: LabelledServer): Case[] {
  const isReal = set !== "generated" && set !== "written";
  // A large server repeats itself, and so do templates.
  const share = Math.min(1, 8 / tools.length);
  const weight = isReal ? 1.5 * share ** 0.25 : set === "written" ? Math.sqrt(share) : 0.5;
  const serverTraits = [...new Set(traits.flat())];
  return tools.map((tool, at) => ({
    tool,
    traits: traits[at]!,
    serverTraits,
    // A real tool that runs code is rare, however large its server.
    weight: isReal && traits[at]!.includes("exec") ? 3 : weight,
  }));
}

function exampleOf({ tool, traits, serverTraits, weight }: Case): Example {
  const answers = answersOf(traits, serverTraits);
  return { passages: passagesOf(tool, ""), answers: QUESTIONS.map((one) => answers[one]), weight };
}

/** The same servers always give the same weights. */
export function fitWeights(real: LabelledServer[], written: LabelledServer[]): Weights {
  const [realCases, writtenCases] = [real.map(casesOf), written.map(casesOf)];
  const servers = [...realCases, ...writtenCases, ...variations(realCases, writtenCases)];
  return fitNetwork(servers.map((cases) => cases.map(exampleOf)));
}
