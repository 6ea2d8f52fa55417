// Changes to labelled tools that keep their labels, so that no decision rests on a tool's length,
// its name alone or its company.
import type { Trait } from "../../../core/capabilities/traits.ts";
import { isObject, type JsonObject } from "../../../core/json.ts";
import { textOf, type Tool } from "../../../core/surface.ts";
import { sentencesOf } from "../../../core/text/sentences.ts";
import { randomNumbers } from "../regression.ts";
import { parameterSource, pickFrom } from "./written.ts";

/** A labelled tool, where it stands, and how much it counts. */
export interface Case {
  tool: Tool;
  traits: Trait[];
  /** The traits of all its server's tools. */
  serverTraits: Trait[];
  weight: number;
}

function joinedSchema(tool: Tool, other: Tool): JsonObject {
  const [ours, theirs] = [tool, other].map(({ inputSchema }) =>
    isObject(inputSchema) && isObject(inputSchema.properties) ? inputSchema.properties : {}
  );
  return { properties: { ...ours, ...theirs } };
}

const VAGUE_INPUTS = "id text data name value input item query type key q x a".split(" ");

const isUnexplained = ({ traits }: Case) => traits.includes("unclassified");
const isTerse = ({ tool }: Case) => /^[a-z]+$/i.test(tool.name);
const saysThatItRuns = ({ tool }: Case) =>
  /^(?:run|execut|evaluat).*(?:code|command|script)/i.test(textOf(tool.description));
const isMild = ({ traits }: Case) =>
  traits.every((trait) =>
    ["public", "private", "own_store", "outside", "untrusted"].includes(trait)
  );

/** Each is a server, mostly of one tool. */
export function variations(real: Case[][], written: Case[][]): Case[][] {
  const random = randomNumbers();
  const pick = <Item>(items: readonly Item[]) => pickFrom(items, random);
  const letter = () => pick([..."aaeeiioubcdfghjklmnpqrstvwxyz"]);
  const nonsense = () => Array.from({ length: 3 + random() * 6 }, letter).join("");
  const sample = (cases: Case[], rate: number) =>
    cases.filter(({ weight }) => random() < rate * Math.min(1, weight));
  const varied = (one: Case, change: Partial<Tool>, traits = one.traits): Case => (
    { ...one, tool: { ...one.tool, ...change }, traits, weight: 0.5 }
  );
  const all = [...real, ...written].flat();
  const described = all.filter(({ tool }) => textOf(tool.description).length > 20);
  const hosts = sample(real.flat(), 1).filter((one) => isMild(one) && one.tool.inputSchema);
  const powerful = written.flat().filter((one) => !isMild(one) && !isUnexplained(one));
  const unexplained = written.flat().filter(isUnexplained);
  const asides = hosts.flatMap(({ tool }) => sentencesOf(textOf(tool.description)).slice(1, 3));
  const drawParameter = parameterSource(random);

  const padded = (one: Case): Case => {
    const { tool } = pick(hosts);
    const padding = sentencesOf(textOf(tool.description)).slice(1).join(" ");
    const description = `${textOf(one.tool.description) || one.tool.name}\n\n${padding}`;
    return varied(one, { description, inputSchema: joinedSchema(tool, one.tool) });
  };
  const withParameter = (one: Case): Case => {
    const { tool, traits } = drawParameter();
    return varied(one, { inputSchema: joinedSchema(one.tool, tool) }, [...one.traits, ...traits]);
  };
  const meaningless = (): Case => {
    const [one, word, other] = [pick(unexplained), nonsense(), pick(unexplained).tool];
    const input = pick([...VAGUE_INPUTS, nonsense()]);
    return varied(one, {
      name: pick([
        other.name,
        word,
        word,
        `${word}_${nonsense()}`,
        `${word}_${pick(VAGUE_INPUTS)}`,
      ]),
      description: pick([one.tool.description, "", "", `${word}s the ${input}.`, `${word}s.`]),
      inputSchema: pick([one.tool.inputSchema, { properties: { [input]: {} } }, undefined]),
    });
  };
  const mildServers = real.filter((server) => server.every(isMild));
  const inCompany = (one: Case): Case[] => {
    if (random() > 0.6) return [one];
    return [one, ...pick(mildServers).slice(0, 4).map((sibling) => ({ ...sibling, weight: 0 }))];
  };
  const runners = powerful.filter(({ traits }) => traits.includes("exec"));
  const terse = runners.filter(isTerse);
  return [
    ...sample(described, 0.05).map((one) => [varied(one, { description: "" })]),
    ...sample(described, 0.08).map((one) => [varied(one, { name: nonsense() })]),
    ...sample(powerful, 0.5).map((one) => [padded(one)]),
    ...sample(runners.filter(saysThatItRuns), 0.5).map((one) =>
      inCompany(varied(one, { name: pick(hosts).tool.name }))
    ),
    ...sample(terse, 1).map((one) => [varied(one, { description: pick(asides) })]),
    ...sample(runners, 1).map((one) => inCompany(varied(one, {}))),
    ...sample(terse, 0.7).map((one) => inCompany(varied(one, { description: "" }))),
    ...sample(written.flat().filter(isMild), 0.1).map((one) => [padded(one)]),
    ...sample([...hosts, ...hosts], 0.6).map((one) => [withParameter(one)]),
    ...Array.from({ length: 1500 }, () => inCompany(meaningless())),
  ];
}
