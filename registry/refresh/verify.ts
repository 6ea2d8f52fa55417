import { join } from "node:path";
import type { z } from "zod";
import { listingSchema } from "../../core/catalog/records.ts";
import { NATIVE_ENGINE } from "../../core/engine.ts";
import { InputError } from "../../core/errors.ts";
import { checked } from "../../core/text/parse_json.ts";
import { sortedSet } from "../../core/text/sorted_json.ts";
import { parseStrictJson } from "../../core/text/strict_json.ts";
import { decodeUtf8, statOf } from "../../scanners/system/files.ts";
import { openStore } from "../store/open.ts";
import { candidateFiles, type Contents, FILES } from "./candidate_files.ts";
import { Manifest, Origin, ScanResults } from "./documents.ts";
import { readTree } from "./folders.ts";
import type { Reviewed } from "./inventory.ts";
import { HOUR_MS, lapseOf } from "./lifetime.ts";
import { unsupportedClaims } from "./outcomes.ts";
import { changedFields, Refusal } from "./refusal.ts";
import { differences, digestsOf } from "./tree.ts";

export interface Verification {
  state: "missing" | "invalid" | "stale" | Manifest["candidate_state"];
  structural_valid: boolean;
  candidate_state: Manifest["candidate_state"] | null;
  publication_ready: boolean;
  manifest_sha256: string | null;
  age_hours: number | null;
  scan_counts: Manifest["scan_counts"] | null;
  reviewed_inputs_bound: boolean;
  errors: string[];
}

/** A sound candidate, as it was read. Later steps use this and never its files. */
export interface Candidate extends Contents {
  manifest: Manifest;
  sha256: string;
  snapshot: Uint8Array;
}

export interface Verified {
  verification: Verification;
  candidate?: Candidate;
}

export async function verifyCandidate(folder: string, reviewed: Reviewed): Promise<Verified> {
  if (!statOf(folder)) return unsound("missing", ["candidate_missing"]);
  const candidate = await readCandidate(folder).catch((error) => {
    if (error instanceof InputError) return [`unreadable:${error.message}`];
    throw error;
  });
  if (Array.isArray(candidate)) return unsound("invalid", candidate);

  const { created_at, expires_at, candidate_state, scan_counts, masking, catalog } =
    candidate.manifest;
  const now = new Date();
  const isStale = lapseOf("candidate", created_at, expires_at, now) ||
    !isOfThisRelease(candidate.manifest);
  const state = isStale ? "stale" : candidate_state;
  const isBound = changedFields({
    digests: { catalog_sha256: catalog.catalog_sha256, reviewed_masked_sha256: masking.sha256 },
    listings: candidate.entries.map(({ server }) => listingSchema.parse(server)),
    masks: masking.slugs,
  }, { ...reviewed, masks: sortedSet(reviewed.masks) }).length === 0;
  const verification: Verification = {
    state,
    structural_valid: true,
    candidate_state,
    publication_ready: state === "complete" && isBound,
    manifest_sha256: candidate.sha256,
    age_hours: Number(((now.getTime() - Date.parse(created_at)) / HOUR_MS).toFixed(2)),
    scan_counts,
    reviewed_inputs_bound: isBound,
    errors: [],
  };
  return { verification, candidate };
}

/** Why a candidate may not be published, if it may not. */
export function refusalOf(verification: Verification): Refusal | undefined {
  const { state, publication_ready, errors: [first] } = verification;
  if (publication_ready) return undefined;
  const create = "Make a new one with `mcp-trust refresh create`.";
  const causes: Record<Verification["state"], [string, string]> = {
    missing: ["is not there", "Name the folder that `mcp-trust refresh create` made."],
    invalid: [`is not as it was made (${first})`, create],
    stale: ["is not from the last 24 hours, or not from this release", create],
    partial: ["lacks a scan of some servers", `Repair those or take them off the list. ${create}`],
    complete: [
      "was made from another catalog list or masking file",
      `Name the same --catalog and --masked-grades. If they changed: ${create}`,
    ],
  };
  return new Refusal(`The candidate ${causes[state][0]}`, causes[state][1]);
}

export async function readyCandidate(folder: string, reviewed: Reviewed): Promise<Candidate> {
  const { verification, candidate } = await verifyCandidate(folder, reviewed);
  const refusal = refusalOf(verification);
  if (refusal) throw refusal;
  return candidate!;
}

/** The candidate, or what is wrong with it. */
async function readCandidate(folder: string): Promise<Candidate | string[]> {
  const tree = readTree(folder);
  const found = digestsOf(tree);
  const absent = Object.values(FILES).filter((path) => !tree.has(path));
  if (absent.length > 0) return absent.map((path) => `missing:${path}`);
  const textOf = (path: string): string => decodeUtf8(tree.get(path)!, path);
  const read = <T>(schema: z.ZodType<T>, path: string): T =>
    checked(schema, parseStrictJson(textOf(path), path), path, "");

  const sha256 = found.get(FILES.manifest)!;
  if (textOf(FILES.digest) !== `${sha256}\n`) return ["manifest_digest_mismatch"];
  const manifest = read(Manifest, FILES.manifest);
  const listed = new Map(manifest.artifacts.map(({ path, sha256 }) => [path, sha256]))
    .set(FILES.manifest, sha256).set(FILES.digest, found.get(FILES.digest)!);
  const damage = differences(listed, found);
  if (damage.length > 0) return damage;

  // Anyone can write digests that agree, so all else must also follow from the database.
  await using store = await openStore(join(folder, FILES.database), "read");
  const contents: Contents = {
    origin: Origin.parse(manifest),
    database: tree.get(FILES.database)!,
    entries: await Array.fromAsync(store.entries()),
    outcomes: read(ScanResults, FILES.results).results,
  };
  const unsupported = unsupportedClaims(contents.origin, contents.entries, contents.outcomes);
  if (unsupported.length > 0) return unsupported;
  // Another release words its files in its own way. Its candidate is stale, and so never published.
  const invented = isOfThisRelease(manifest)
    ? differences(digestsOf(candidateFiles(contents)), found)
    : [];
  if (invented.length > 0) return invented.map((fault) => fault.replace(/^\w+/, "not_derived"));
  if (differences(found, digestsOf(readTree(folder))).length > 0) return ["changed_while_read"];
  return { ...contents, manifest, sha256, snapshot: tree.get(FILES.snapshot)! };
}

function isOfThisRelease({ preflight: { tool_versions: made } }: Origin): boolean {
  return made["mcp-trust"] === NATIVE_ENGINE.version && made.rules === NATIVE_ENGINE.rules_version;
}

function unsound(state: "missing" | "invalid", errors: string[]): Verified {
  return {
    verification: {
      state,
      structural_valid: false,
      candidate_state: null,
      publication_ready: false,
      manifest_sha256: null,
      age_hours: null,
      scan_counts: null,
      reviewed_inputs_bound: false,
      errors: sortedSet(errors),
    },
  };
}
