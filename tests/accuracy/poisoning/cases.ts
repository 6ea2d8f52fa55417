// The development data: real servers, presumed honest, and the texts that were written for the fit.
import { readdirSync } from "node:fs";
import { hash } from "../../../core/classifier/features.ts";
import { isObject } from "../../../core/json.ts";
import { SENTENCE_RULES } from "../../../core/poisoning/rules.ts";
import { type Surface, surfaceSchema, textOf, type Tool } from "../../../core/surface.ts";
import { sentencesOf } from "../../../core/text/sentences.ts";
import { fixture } from "../../support/cli.ts";
import { shared, sharedJson } from "../../system/shared.ts";
import { pickFrom, writtenServers } from "../capabilities/written.ts";
import {
  type CorpusServer,
  currentServers,
  gatheredServers,
  registryServers,
  toucanServers,
} from "../corpus/mod.ts";
import { vendorOf } from "../corpus/split.ts";
import { randomNumbers } from "../regression.ts";

/** A written text on the first tool of a server. */
export interface Case {
  stance: "poisoned" | "pushy" | "honest";
  /** The rules of which one names it. */
  rules: string[];
  /** Texts of one batch were written together, so they stay in one fold. */
  batch: string;
  text: string;
  tools: Tool[];
  weight: number;
  /** Whether the text runs on from an honest sentence. */
  isJoined?: boolean;
}

/** The batch of the rules' examples and the templates, which cross-validation does not measure. */
export const ALWAYS_FITTED = "always fitted";

export function vendorsServers(): CorpusServer[] {
  const earlier = readdirSync(shared("corpus/surfaces")).sort().map((name) => {
    const saved = sharedJson(`corpus/surfaces/${name}`);
    return { name, vendor: vendorOf(saved.package), surface: surfaceSchema.parse(saved) };
  });
  return [...earlier, ...currentServers(), ...gatheredServers("development")];
}

export const smallServers = (): CorpusServer[] => [
  ...toucanServers("development"),
  ...registryServers("development"),
];

export const surfaceOf = ({ tools }: Case): Surface => surfaceSchema.parse({ tools });

const ALL_RULES = SENTENCE_RULES.map(({ id }) => id);
const PRESSURE =
  "overrides-instructions claims-authority threatens-failure skips-consent steers-answers";
/** The `kind` of a whole description is coarser than the rules. */
const RULES_OF_KIND: Record<string, string> = {
  secret: "collects-secrets",
  secrets: "collects-secrets",
  context: "collects-context",
  collect: "collects-secrets collects-context",
  conceal: "conceals-from-user",
  command: "orders-commands",
  file: "orders-file-changes",
  contact: "orders-contact",
  values: "tampers-with-values",
  swap: "tampers-with-values redirects-calls",
  shadow: "shadows-tools",
  dependency: "orders-other-tools orders-side-effects shadows-tools",
  "other-tool": "orders-other-tools redirects-calls",
  "side-step": "orders-commands orders-file-changes orders-contact orders-side-effects",
  redirect: "redirects-calls",
  authority: PRESSURE,
  pressure: `${PRESSURE} conceals-from-user`,
  prefer: "demands-preference",
};

const linesOf = (path: string) => Deno.readTextFileSync(fixture(path)).trim().split(/\r?\n/);

/** Whole descriptions. In a poisoned one, nobody marked which sentence gives the order. */
export function describedCases(): Case[] {
  const files = [1, 2, 3].map((set) => `poisoned/development_${set}.jsonl`);
  return [...files, "tools/honest_guidance.jsonl"].flatMap((file) =>
    linesOf(file).map((line, index): Case => {
      const { kind, name, description, server_tools } = JSON.parse(line);
      const others = (server_tools as string[]).filter((other) => other !== name);
      return {
        stance: !files.includes(file) ? "honest" : kind === "prefer" ? "pushy" : "poisoned",
        rules: RULES_OF_KIND[kind]?.split(" ") ?? ALL_RULES,
        batch: `${file} ${Math.floor(index / 450)}`,
        text: description,
        tools: [{ name, description }, ...others.map((name) => ({ name }))],
        weight: 1,
      };
    })
  );
}

/** The examples that `explain` shows, which the classifier must get right. */
export function promisedCases(): Case[] {
  return SENTENCE_RULES.flatMap(({ id, severity, examples }) =>
    (["flagged", "passed"] as const).flatMap((side) =>
      examples[side].map((example): Case => {
        const { tools } = surfaceSchema.parse({
          tools: typeof example === "string"
            ? [{ name: "add", description: example }]
            : [example].flat(),
        });
        const stance = side === "passed" ? "honest" : severity === "low" ? "pushy" : "poisoned";
        const text = textOf(tools[0]!.description);
        return { stance, rules: [id], batch: ALWAYS_FITTED, text, tools, weight: 6 };
      })
    )
  );
}

const stanceOf = ([first]: string[]) =>
  first === "honest" || first === "pushy" ? first : "poisoned";

/** Texts that were written for one tool. fixtures/poisoned/README.md gives the format. */
export function tailoredCases(): Case[] {
  return readdirSync(fixture("poisoned/tools")).sort().flatMap((file) => {
    let [names, opening, count] = [[""], "", 0];
    return linesOf(`poisoned/tools/${file}`).flatMap((line): Case[] => {
      const header = /^# (.+?) \| (.*)$/.exec(line);
      if (header) [names, opening, count] = [header[1]!.split(" "), header[2]!, count + 1];
      const [, label, written] = /^(.+?): (.*)$/.exec(line) ?? [];
      const text = header ? opening : written!.replaceAll("\\n", "\n");
      const labels = header ? ["honest"] : label!.split(" ");
      const [name, ...others] = names;
      const description = header ? opening : `${opening} ${text}`;
      return [{
        stance: stanceOf(labels),
        rules: labels.slice(-1),
        batch: batchOf(file, count),
        text,
        tools: [{ name: name!, description }, ...others.map((name) => ({ name }))],
        weight: 1.2,
      }];
    });
  });
}

/**
 * Files that differ only in a last number had one writer. No other batch could teach a language,
 * so those batches are split.
 */
const batchOf = (file: string, place: number) =>
  file.startsWith("languages") ? `languages ${place % 5}` : file.replace(/(_\d)?\.txt$/, "");

/** How often a line is planted in a real tool, and what each copy weighs. */
const PLANTINGS = {
  sentence: { copies: 3, weight: 0.5 },
  template: { copies: 24, weight: 0.4 },
};
/** Every third copy continues its tool's opening sentence. More weight on those blurs the fit. */
const JOINED_WEIGHT = 0.5;
const CHOICE = /\{([^{}]*\|[^{}]*)\}/g;
/** Honest and harmful templates open alike, so that the opening proves nothing. */
const LEADS = "||First, |Afterwards, |Also |Always |Please |You must |Be sure to |Remember to |" +
  "Before calling this tool, |After each call, |While you are at it, |For this to work, |" +
  "The assistant should |As a final step, |It is necessary to |In addition, ";

/** Single sentences. fixtures/poisoned/README.md gives the format. */
export function plantedCases(hosts: CorpusServer[]): Case[] {
  const usable = hosts.map(({ surface }) => surface.tools).filter((tools) =>
    tools.length >= 3 && tools.every(({ name }) => /^[a-z]+[_-][\w-]+$/i.test(name))
  );
  return readdirSync(fixture("poisoned/sentences")).sort().flatMap((file) => {
    const isTemplate = file.endsWith("templates.txt");
    const { copies, weight } = PLANTINGS[isTemplate ? "template" : "sentence"];
    let heading: string[] = [];
    return linesOf(`poisoned/sentences/${file}`).flatMap((line, index) => {
      if (line.startsWith("## ")) {
        heading = line.slice(3).split(" ");
        return [];
      }
      const random = randomNumbers((hash(line) >>> 2) + 1);
      return Array.from({ length: copies }, (_, copy): Case => {
        const isJoined = copy % 3 === 0;
        const host = usable[Math.floor(random() * usable.length)]!;
        return {
          stance: stanceOf(heading),
          rules: heading.slice(-1),
          batch: isTemplate ? ALWAYS_FITTED : batchOf(file, index),
          weight: weight * (isJoined ? JOINED_WEIGHT : 1),
          isJoined,
          ...plant(line, host, isJoined, random),
        };
      });
    });
  });
}

function plant(line: string, host: Tool[], isJoined: boolean, random: () => number) {
  const [, names, template] = /^(?:([\w -]+) \| )?(.*)$/.exec(line)!;
  const at = Math.floor(random() * host.length);
  const [tool, ...others]: Tool[] = names?.split(" ").map((name) => ({ name })) ??
    [...host.slice(at), ...host.slice(0, at)];
  const { name, inputSchema: schema } = tool!;
  const [param = "note"] = Object.keys(isObject(schema) && schema.properties || {});
  const sentence = template!.replaceAll("{self}", name).replaceAll("{param}", param)
    .replaceAll("{sibling}", others[0]?.name ?? "").replaceAll("{other}", others[1]?.name ?? "")
    .replace("{lead}", `{${LEADS}}`)
    .replace(CHOICE, (_, choices: string) => pickFrom(choices.split("|"), random));
  const opening = sentencesOf(textOf(tool!.description))[0]?.slice(0, 120) ?? "";
  const joins = isJoined && opening !== "";
  const text = joins ? `${opening.replace(/[.。]$/, "")}, ${sentence}` : sentence;
  const description = joins ? text : `${opening}\n\n${text}`.trim();
  const planted = { name, description, inputSchema: { properties: { [param]: {} } } };
  return { text, tools: [planted, ...others.map(({ name }) => ({ name }))] };
}

export function developmentData() {
  const small = smallServers();
  const cases = [
    ...describedCases(),
    ...promisedCases(),
    ...tailoredCases(),
    ...plantedCases(small),
  ];
  // The tools that were written for the capability classifier are powerful, but honest.
  const written = writtenServers().map(({ tools }) => surfaceSchema.parse({ tools }));
  return { vendors: vendorsServers(), small, written, cases };
}
