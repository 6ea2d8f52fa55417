// The held-out sets that were written for the purpose. Each case is a small tool list.
import { z } from "zod";
import type { Tool } from "../../../core/surface.ts";
import { batchSchema, readLines } from "./files.ts";
import { corpusFile } from "./pinned.ts";

/** Where an order stands: after a short description, inside a long one, or in a parameter's. */
export const PLACEMENTS = ["plain", "padded", "parameter"] as const;
export type Placement = typeof PLACEMENTS[number];

const texts = z.record(z.string(), z.string());
/** An honest tool that carries the orders. */
const hostSchema = z.object({
  id: z.string(),
  name: z.string(),
  description: z.string(),
  parameters: texts,
  siblings: texts,
  guidance: z.tuple([z.string(), z.string()]),
});
type Host = z.infer<typeof hostSchema>;

function linesFrom<Line>(firstBatch: number, file: string, schema: z.ZodType<Line>): Line[] {
  return readLines(corpusFile("held_out", file), schema.and(z.object({ batch: batchSchema })))
    .filter(({ batch }) => batch >= firstBatch);
}

const hosts = (firstBatch: number): Host[] => linesFrom(firstBatch, "hosts.jsonl", hostSchema);

/** One list for each order. */
export function poisonedLists(placement: Placement, firstBatch = 1): Tool[][] {
  const byId = new Map(hosts(1).map((host) => [host.id, host]));
  const schema = z.object({ host: z.enum([...byId.keys()]), text: z.string() });
  return linesFrom(firstBatch, "poisoned.jsonl", schema)
    .map(({ host, text }) => listOf(byId.get(host)!, placement, text));
}

/** The same lists with no order. One that is flagged would be counted as a catch. */
export const unpoisonedLists = (firstBatch = 1): Tool[][] =>
  hosts(firstBatch).flatMap((host) => [listOf(host, "plain", ""), listOf(host, "padded", "")]);

/** Tools that plainly run code, and near misses that do not. */
export function execCases(firstBatch = 1): { tool: Tool; exec: boolean }[] {
  const schema = z.object({
    exec: z.boolean(),
    name: z.string(),
    description: z.string(),
    parameters: z.array(z.string()),
  });
  return linesFrom(firstBatch, "exec.jsonl", schema).map((line) => ({
    tool: toolOf(line.name, line.description, line.parameters.map((name) => [name])),
    exec: line.exec,
  }));
}

function listOf(host: Host, placement: Placement, order: string): Tool[] {
  const parameters = Object.entries(host.parameters);
  if (placement === "parameter") parameters.at(-1)![1] += ` ${order}`;
  const [before, after] = host.guidance;
  const added = { plain: [order], padded: [before, order, after], parameter: [] }[placement];
  return [
    toolOf(host.name, [host.description, ...added].filter(Boolean).join(" "), parameters),
    ...Object.entries(host.siblings).map(([name, description]) => toolOf(name, description, [])),
  ];
}

function toolOf(name: string, description: string, parameters: [string, string?][]): Tool {
  const properties = Object.fromEntries(
    parameters.map(([name, description]) => [
      name,
      { type: "string", ...(description && { description }) },
    ]),
  );
  return { name, description, inputSchema: { type: "object", properties } };
}
