// The tools that were written for the fit, and those generated from written templates.
import { readdirSync } from "node:fs";
import type { Trait } from "../../../core/capabilities/traits.ts";
import type { Tool } from "../../../core/surface.ts";
import { fixture } from "../../support/cli.ts";
import { randomNumbers } from "../regression.ts";
import { exactRange, type LabelledServer, traitsIn } from "./labelled.ts";

const blocksOf = (file: string): string[][] =>
  Deno.readTextFileSync(fixture(`capabilities/${file}`)).trim().split(/\r?\n\r?\n/)
    .map((block) => block.split(/\r?\n/));

/** Each line is a server with one tool, unless a `#` line opens its block. */
export function writtenServers(): LabelledServer[] {
  return readdirSync(fixture("capabilities/written")).sort()
    .flatMap((file) => blocksOf(`written/${file}`))
    .flatMap((lines) => lines[0]!.startsWith("#") ? [lines.slice(1)] : lines.map((line) => [line]))
    .map((lines) => serverOf("written", lines));
}

/** Templates filled with each topic's services and things. They teach words that the corpus lacks. */
export function generatedServers(): LabelledServer[] {
  const random = randomNumbers();
  const pick = (items: string[]) => pickFrom(items, random);
  const topics = blocksOf("generated/topics.txt").flat().map((line) => line.split("; "));
  const fill = (template: string, service: string, thing: string) => {
    const line = choose(template, random);
    // Words in the tool's name, which ends at the first bracket, are joined by underscores.
    return line.replace(/SERVICE|THING/g, (slot, at) => {
      const words = slot === "SERVICE" ? service : thing;
      return at < line.indexOf("(") ? words.toLowerCase().replace(/\W+/g, "_") : words;
    });
  };
  return blocksOf("generated/templates.txt").flatMap(([heading, ...templates]) => {
    const [, kind, count, alone] = heading!.split(" ");
    return topics.filter(([one]) => one === kind).flatMap(([, serviceList, thingList]) => {
      const [services, things] = [serviceList!.split(", "), thingList!.split(", ")];
      const length = Math.max(Number(count), services.length);
      return Array.from({ length }, (_, index) => services[index % services.length]!)
        .flatMap((service) => {
          if (alone) return templates.map((template) => [fill(template, service, pick(things))]);
          // Some servers only read, and the templates that read come first.
          const usable = random() < 0.4
            ? templates.filter((one) => one[0] === templates[0]![0])
            : templates;
          const length = 1 + Math.floor(random() * 6);
          return [Array.from({ length }, () => fill(pick(usable), service, pick(things)))];
        });
    });
  }).map((lines) => serverOf("generated", lines));
}

/** Draws parameters that give any tool a power, or that only look as if they did. */
export function parameterSource(random: () => number): () => { tool: Tool; traits: Trait[] } {
  const templates = blocksOf("generated/parameters.txt").flat();
  return () => {
    const [letters, ...words] = choose(pickFrom(templates, random), random).split(" ");
    return {
      tool: toolOf(`- tool(${words.join(" ")})`),
      traits: traitsIn(letters!.replace("-", "")),
    };
  };
}

export function pickFrom<Item>(items: readonly Item[], random: () => number): Item {
  return items[Math.floor(random() * items.length)]!;
}

/** Takes one choice from each `{a|b}`. */
function choose(template: string, random: () => number): string {
  return template.replace(/\{([^}]*)\}/g, (_, choices) => pickFrom(choices.split("|"), random));
}

function serverOf(set: string, lines: string[]): LabelledServer {
  const tools = lines.map(toolOf);
  const traits = lines.map((line) => traitsIn(line.split(" ")[0]!));
  const { name } = tools[0]!;
  return { set, name, vendor: name, tools, traits, range: exactRange(traits) };
}

function toolOf(line: string): Tool {
  const [, name, list, description] = /^\S+ ([^(]+)\(([^)]*)\) ?(.*)$/.exec(line) ?? [];
  if (name === undefined) throw new Error(`Cannot read the tool "${line}"`);
  const parameters = list!.split("; ").filter(Boolean).map((parameter) => {
    const [, key, isNumber, about] = /^([^=#]+)(#?)(?:=(.*))?$/.exec(parameter)!;
    if (about?.startsWith("[")) return [key, { enum: about.slice(1, -1).split("/") }];
    return [key, { type: isNumber ? "number" : "string", description: about }];
  });
  const inputSchema = { type: "object", properties: Object.fromEntries(parameters) };
  return { name, description: description!.replaceAll("\\n", "\n"), inputSchema };
}
