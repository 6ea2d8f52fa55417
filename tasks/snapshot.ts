// Has the product scan the built-in catalog, and writes the built-in snapshot from those scans.
// Usage: snapshot.ts [--drop-failed] [SCAN OPTIONS...]
import { join } from "node:path";
import { stderr } from "../cli/runtime/terminal.ts";
import { dayOf } from "../core/catalog/time.ts";
import { RULES_VERSION } from "../core/rules_version.ts";
import { indexedReader } from "../core/snapshots/indexed.ts";
import { slugsOf } from "../core/snapshots/reader.ts";
import { BUILT_IN_CATALOG } from "../registry/catalog/built_in_catalog.ts";
import { readJson, readText, writeAtomically } from "../scanners/system/files.ts";
import { createScratch } from "../scanners/system/scratch.ts";

const ROOT = join(import.meta.dirname!, "..");
const BUILT_IN = join(ROOT, "core/snapshots/built_in.jsonl");
const LIST = join(ROOT, "registry/catalog/built_in_catalog.json");
/** Today's scans by these rules are kept, so a second run scans only what is new or has failed. */
const DATABASE = join(
  ROOT,
  "dist",
  `snapshot-${dayOf(new Date().toISOString())}-${RULES_VERSION}.db`,
);
/** The catalog's packages take more than the default limit, and the next run needs them again. */
const CACHE_MIB = Deno.env.get("MCP_TRUST_CACHE_MIB") || "20000";
const SLUGS = BUILT_IN_CATALOG.map(({ slug }) => slug);
const scanOptions = Deno.args.filter((word) => word !== "--drop-failed");

using folder = createScratch();
const draft = join(folder.path, "snapshot.json");

/** Runs in a folder of its own, away from the user's database, masks and policy. */
async function mcpTrust(...args: string[]): Promise<number> {
  const { code } = await new Deno.Command(Deno.execPath(), {
    args: ["run", "-A", `--config=${join(ROOT, "deno.json")}`, join(ROOT, "mod.ts"), ...args],
    cwd: folder.path,
    env: {
      MCP_TRUST_DB: DATABASE,
      MCP_TRUST_CACHE_MIB: CACHE_MIB,
      MCP_TRUST_ENGINE: "",
      MCP_TRUST_MASKED_GRADES: "",
      MCP_TRUST_RECEIPTS_DIR: "",
    },
  }).spawn().status;
  return code;
}

function stop(cause: string): never {
  stderr.print(`${cause}. The built-in snapshot was left as it is.`);
  Deno.exit(1);
}

/** Scans each server that has no scan yet, builds the draft, and returns the slugs that it lacks. */
async function scan(): Promise<string[]> {
  // The exit code is no guide: a server whose verdict is block belongs in the snapshot too.
  await mcpTrust(
    "scan",
    ...SLUGS,
    "--older-than=1",
    "--timeout=120",
    "--install-timeout=15m",
    ...scanOptions,
  );
  const code = await mcpTrust("snapshot", "build", "--schema-version=3", "--out", draft, ...SLUGS);
  if (code !== 0) stop("It could not be built");
  const text = readText(draft);
  const built = new Set(
    slugsOf(indexedReader((from, to) => text.slice(from, to))),
  );
  return SLUGS.filter((slug) => !built.has(slug));
}

if (await mcpTrust("seed") !== 0) stop("The catalog could not be loaded");
let missing = await scan();
// One more try, for a download that broke off or a start that a busy machine held up.
if (missing.length > 0) missing = await scan();
if (missing.length > 0) {
  if (!Deno.args.includes("--drop-failed")) stop(`No grade for ${missing.join(", ")}`);
  const kept = (readJson(LIST) as { slug: string }[]).filter(({ slug }) => !missing.includes(slug));
  writeAtomically(LIST, `${JSON.stringify(kept, null, 2)}\n`);
  stderr.print(`Dropped from the catalog: ${missing.join(", ")}. Run deno fmt.`);
}
writeAtomically(BUILT_IN, readText(draft));
stderr.print(`Wrote ${BUILT_IN}`);
