import { join } from "node:path";
import { z } from "zod";
import { cacheFolder } from "../../../scanners/system/machine.ts";
import { fixture } from "../../support/cli.ts";
import { batchSchema, type Label, labelSchema, readLines } from "./files.ts";
import type { Part } from "./split.ts";

/** A vendor's server that we name and label. Its text is its authors', and is not kept here. */
export interface PinnedServer {
  batch: number;
  slug: string;
  /** The npm scope, else the owner of the repository. */
  vendor: string;
  /** As `mcp-trust scan` takes it, with an exact version. */
  target: string;
  args: string[];
  /** `NAME=VALUE`, or a bare name for a placeholder. */
  env: string[];
  label: Label;
}

const pinnedSchema: z.ZodType<PinnedServer> = z.object({
  batch: batchSchema,
  slug: z.string().regex(/^[a-z0-9-]+$/),
  vendor: z.string(),
  target: z.string(),
  args: z.array(z.string()),
  env: z.array(z.string()),
  label: labelSchema,
});

export const corpusFile = (part: Part, name: string): string =>
  fixture(join("corpus", part === "held_out" ? part : "", name));

export const pinnedServers = (part: Part): PinnedServer[] =>
  readLines(corpusFile(part, "servers.jsonl"), pinnedSchema);

/** Where `deno task accuracy:fetch` keeps a server's text. A new pin is a new file. */
export const surfaceFile = (part: Part, { slug, target }: PinnedServer): string =>
  join(cacheFolder(), "corpus", part, `${slug}@${target.split("@").at(-1)}.json`);
