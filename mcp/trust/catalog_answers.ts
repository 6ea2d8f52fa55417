import { type Claim, project } from "../../core/catalog/projection.ts";
import { isWorse } from "../../core/grading/rubric.ts";
import type { Grade, Transparency, Verdict } from "../../core/model.ts";
import { entryOf } from "../../core/snapshots/entry.ts";
import { ageInDays } from "../../core/snapshots/figures.ts";
import type { LookupOptions, SourceMatch } from "../../core/snapshots/lookup.ts";
import { slugsOf, type SnapshotReader } from "../../core/snapshots/reader.ts";
import type { Refusal } from "../../core/snapshots/refusal.ts";
import { SNAPSHOT_LIMITS, type SnapshotServer } from "../../core/snapshots/snapshot.ts";
import { relayRecord, type Screen } from "./relay.ts";

export type Answer = Record<string, unknown>;

/** An admitted snapshot, at the time of one call. */
export interface Catalog {
  snapshot: SnapshotReader;
  /** Which catalog it is, in our own words. */
  label?: string;
  screen: Screen;
  now: Date;
}

export interface ListFilters {
  query?: string;
  max_grade?: Grade;
  verdict?: Verdict;
  transparency?: Transparency;
  requires_credentials?: boolean;
  fresh_only?: boolean;
  limit: number;
  offset: number;
}

export function refusedAnswer({ reason_codes }: Refusal): Answer {
  return {
    schema: "mcp-trust-mcp-error.v1",
    status: "UNKNOWN",
    error_code: "CATALOG_SNAPSHOT_INVALID",
    reason_codes,
    server_count_served: 0,
  };
}

/** Each snapshot's records without their long parts, read at its first listing. */
const briefs = new WeakMap<SnapshotReader, SnapshotServer[]>();

function briefsOf(snapshot: SnapshotReader): SnapshotServer[] {
  if (!briefs.has(snapshot)) {
    const brief = (record: SnapshotServer): SnapshotServer => ({
      ...record,
      findings: [],
      evidence: null,
    });
    briefs.set(snapshot, Array.from(snapshot.records(), brief));
  }
  return briefs.get(snapshot)!;
}

export function listServers(
  { snapshot, label, screen, now }: Catalog,
  filters: ListFilters,
): Answer {
  const matches = briefsOf(snapshot).map((record) => ({ record, claim: claimOf(record, now) }))
    .filter(({ record, claim }) => passes(record, claim, filters));
  const end = filters.offset + filters.limit;
  const servers = matches.slice(filters.offset, end).map(({ record, claim }) =>
    !claim.scan ? unknownAnswer(record, claim) : {
      slug: record.slug,
      name: screen(record.name),
      grade: claim.grade,
      verdict: claim.verdict ?? undefined,
      transparency: claim.transparency,
      danger_score: record.danger_score,
      requires_credentials: record.requires_credentials,
      status: record.engine === "native" ? record.status : undefined,
      ...freshnessOf(record, claim, now),
    }
  );
  const more = end < matches.length && { total: matches.length, next_offset: end };
  return { server_count: servers.length, servers, ...more, catalog: label };
}

export async function checkServer(
  { snapshot, label, screen, now }: Catalog,
  query: string,
  options: LookupOptions,
): Promise<Answer> {
  const answerOf = (record: SnapshotServer, match?: Answer): Answer => {
    const claim = claimOf(record, now);
    if (!claim.scan) return { ...unknownAnswer(record, claim), catalog: label };
    return {
      ...relayRecord({ ...record, verdict: claim.verdict ?? undefined }, screen),
      ...freshnessOf(record, claim, now),
      match,
      catalog: label,
    };
  };
  const named = options.asSlug &&
    snapshot.under([`slug:${query}`]).find(({ slug }) => slug === query);
  if (named) return answerOf(named);

  // The readers of launch lines are loaded only for a question that needs them.
  const { lookUp, scanCommandFor } = await import("../../core/snapshots/lookup.ts");
  const found = await lookUp(snapshot, query, options);
  if (found.server) return answerOf(found.server, found.by === "slug" ? undefined : matchOf(found));
  const isSmall = snapshot.server_count <= SNAPSHOT_LIMITS.servers;
  return {
    error: "The catalog has no single server by that name, so nothing is known of it. " +
      "A near match is another server. Grade this one with `mcp-trust scan`, or check_tools.",
    scan_command: screen(scanCommandFor(query, options)),
    near_matches: found.near.length > 0 ? found.near.map(screen) : undefined,
    known_slugs: isSmall ? slugsOf(snapshot) : undefined,
    catalog: label,
  };
}

function claimOf(record: SnapshotServer, now: Date): Claim {
  return project(entryOf(record), { now, masks: new Set() });
}

function freshnessOf({ scanned_at }: SnapshotServer, { stale }: Claim, now: Date): Answer {
  return { scanned_at, scan_age_days: ageInDays(scanned_at, now), stale };
}

function unknownAnswer({ slug }: SnapshotServer, { grade, reason_codes }: Claim): Answer {
  return { slug, status: "UNKNOWN", grade, reason_codes };
}

function matchOf(
  { server, sameVersion: same_version, sameArguments: same_arguments, isRegistryAssumed }:
    SourceMatch<SnapshotServer>,
): Answer {
  const version = same_version
    ? "The grade is about this very version."
    : same_version === null
    ? "The grade is about what was scanned then. What runs today may differ."
    : "The grade is about ANOTHER version. Scan this one before relying on it.";
  const registry = isRegistryAssumed
    ? ` This is the ${server.source.kind} package: the same name in another registry is other code.`
    : "";
  const started = same_arguments
    ? ""
    : same_arguments === null
    ? " Arguments can change a server's tools."
    : " It was graded with OTHER arguments, which can change its tools. Scan this one.";
  return { same_version, same_arguments, note: version + registry + started };
}

function passes(record: SnapshotServer, claim: Claim, filters: ListFilters): boolean {
  const { query = "", max_grade, verdict, transparency, requires_credentials } = filters;
  const text = [record.slug, record.name, record.description, record.source.reference].join(" ");
  return query.toLowerCase().split(/\s+/).every((word) => text.toLowerCase().includes(word)) &&
    (!max_grade || (claim.scan !== null && !isWorse(record.grade, max_grade))) &&
    (!verdict || claim.verdict === verdict) &&
    (!transparency || claim.transparency === transparency) &&
    (requires_credentials ?? record.requires_credentials) === record.requires_credentials &&
    (!filters.fresh_only || claim.freshness === "FRESH");
}
