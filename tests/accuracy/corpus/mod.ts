/**
 * The real servers that the analysis is fitted on and measured on.
 *
 * split.ts says which are held out. pinned.ts lists the vendors' servers that the project names,
 * fetch.ts reads their text into the cache, and held_out.ts prints the figures.
 *
 * @module
 */
import { existsSync, readdirSync } from "node:fs";
import { z } from "zod";
import { type Surface, surfaceSchema } from "../../../core/surface.ts";
import { shared } from "../../system/shared.ts";
import { type Label, labelSchema, readJson, readLines } from "./files.ts";
import { corpusFile, pinnedServers, surfaceFile } from "./pinned.ts";
import { heldOutOf, type Part, vendorOf } from "./split.ts";

export type { Label, Part };

export interface CorpusServer {
  name: string;
  /** Keep a vendor's servers in one fold when cross-validating. */
  vendor: string;
  surface: Surface;
  label?: Label;
}

/** Small public servers with schemas. Only the held-out part has labels. */
export function toucanServers(part: Part): CorpusServer[] {
  const servers = smallServers(part).toucan;
  if (part === "development") return servers;
  const schema = z.object({ line: z.int(), label: labelSchema });
  const lines = readLines(corpusFile(part, "toucan_labels.jsonl"), schema);
  const labels = new Map(lines.map(({ line, label }) => [line, label]));
  return servers.map((server) => ({ ...server, label: labels.get(server.line) }));
}

/** Small public servers with names and descriptions only, and no labels. */
export const registryServers = (part: Part): CorpusServer[] => smallServers(part).registry;

/** The vendors' servers that the project pins, labelled. `deno task accuracy:fetch` comes first. */
export function gatheredServers(part: Part, firstBatch = 1): CorpusServer[] {
  return pinnedServers(part).filter(({ batch }) => batch >= firstBatch).map((server) => {
    const file = surfaceFile(part, server);
    if (!existsSync(file)) {
      throw new Error(`The text of "${server.target}" is missing: run deno task accuracy:fetch`);
    }
    const { slug: name, vendor, label } = server;
    return { name, vendor, surface: surfaceSchema.parse(readJson(file)), label };
  });
}

/** The labelled vendors' servers of the shared corpus's `current/`. All are development. */
export function currentServers(): CorpusServer[] {
  return savedServers("current/surfaces").map((server) => ({
    ...server,
    label: labelSchema.parse(readJson(shared(`corpus/current/labels/${server.name}.json`))),
  }));
}

function savedServers(folder: string): CorpusServer[] {
  return readdirSync(shared(`corpus/${folder}`)).sort().map((file) => {
    const saved = readJson(shared(`corpus/${folder}/${file}`));
    const vendor = vendorOf(z.object({ package: z.string() }).parse(saved).package);
    return { name: file.replace(/\.json$/, ""), vendor, surface: surfaceSchema.parse(saved) };
  });
}

/** Both files are split together, since some servers are in both. */
function smallServers(part: Part) {
  const [toucan, registry] = [listed("toucan-tools.jsonl"), listed("honest-tools.jsonl")];
  const tunedOn = [...savedServers("surfaces"), ...savedServers("current/surfaces")];
  const heldOut = heldOutOf([...toucan, ...registry], {
    vendors: new Set(tunedOn.map(({ vendor }) => vendor)),
    surfaces: tunedOn.map(({ surface }) => surface),
  });
  const isInPart = (server: typeof toucan[number]) => heldOut.has(server) === (part === "held_out");
  return { toucan: toucan.filter(isInPart), registry: registry.filter(isInPart) };
}

/** Names repeat in these files, so a server is known by its line, from 1. */
function listed(file: string): (CorpusServer & { line: number })[] {
  const schema = z.object({ server: z.string(), tools: z.array(z.unknown()) });
  return readLines(shared(`corpus/${file}`), schema).map(({ server, tools }, index) => ({
    name: server,
    vendor: vendorOf(server),
    surface: surfaceSchema.parse({ tools }),
    line: index + 1,
  }));
}
