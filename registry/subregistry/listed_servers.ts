/**
 * The catalog as an MCP Registry of its own, at `/v0.1/servers`.
 *
 * This file decides which servers are listed and what each row holds. ../http/subregistry.ts serves
 * the rows, and static_files.ts writes them for a static site.
 *
 * @module
 */
import type { Projection } from "../../core/catalog/projection.ts";
import type { ServerRecord } from "../../core/catalog/records.ts";
import { sourceKey } from "../../core/catalog/search_keys.ts";
import { dayOf } from "../../core/catalog/time.ts";
import { isObject, type JsonObject } from "../../core/json.ts";
import { clip } from "../../core/strings.ts";
import { isSecretName } from "../../core/text/secrets.ts";
import { OFFICIAL_META } from "../candidates/registry_export.ts";
import { gradedInputs, objectsIn } from "./graded_inputs.ts";

export const RESULT_META = "local.mcp-trust/result";

/** Whether a policy passes a server's stored scan. */
export type Passes = (projection: Projection) => boolean;

export interface ListedRow {
  server: JsonObject & { name: string; version: string };
  _meta: JsonObject;
}

const SCHEMA = "https://static.modelcontextprotocol.io/schemas/2025-12-11/server.schema.json";
const DESCRIPTION_LENGTH = 100;

export function listedName({ registry_name, slug }: ServerRecord): string {
  return registry_name ?? `local.mcp-trust/${slug}`;
}

/** Only a fresh, real scan that looked for threats, of something that others can start. */
export function isListed(projection: Projection, passes?: Passes): boolean {
  const { state, provenance, verdict, scan, server: { source, status } } = projection;
  const isStartable = source.command === null &&
    (source.kind === "remote" || !!scan?.details?.package);
  return state === "fresh" && provenance === "real" && verdict !== null && verdict !== "block" &&
    status !== "deleted" && isStartable && (passes?.(projection) ?? true);
}

/**
 * A listed server's row. It offers only what was graded: of the Registry's row, any other package
 * or endpoint is left out, and so is all that could make a client fetch or load other code.
 *
 * @param synced The row that `sync` stored for it.
 */
export function listedRow(projection: Projection, synced: unknown, updatedAt: string): ListedRow {
  const { server, scan, grade, verdict, transparency, scanned_at, expires_at } = projection;
  const { kind, reference, args, env_keys } = server.source;
  const given = isObject(synced) && isObject(synced.server) ? synced.server : {};
  const scanned = scan!.details?.package;
  const own = scanned &&
    objectsIn(given.packages).find((one) =>
      one.registryType === kind && one.version === scanned.version &&
      sourceKey(kind, String(one.identifier)) === sourceKey(kind, reference)
    );
  const remote = objectsIn(given.remotes).find(({ url }) =>
    URL.parse(String(url))?.href === reference
  );
  const version = (own || remote) && typeof given.version === "string"
    ? given.version
    : scanned?.version ?? dayOf(scanned_at!);
  const website = String((synced ? given.websiteUrl : server.homepage) ?? "");
  const launch = !scanned ? { remotes: [remote ?? { type: "streamable-http", url: reference }] } : {
    packages: [{
      registryType: scanned.ecosystem,
      identifier: scanned.ecosystem === "oci" ? reference.replace(/^image:/, "") : scanned.name,
      version: scanned.ecosystem === "oci" ? undefined : scanned.version,
      transport: { type: "stdio" },
      ...gradedInputs(
        own ?? {
          packageArguments: args.map((value) => ({ type: "positional", value, isRequired: true })),
          environmentVariables: env_keys.map((name) => ({ name, isSecret: isSecretName(name) })),
        },
      ),
    }],
  };
  return {
    server: {
      $schema: SCHEMA,
      name: listedName(server),
      title: clip(server.name, DESCRIPTION_LENGTH) || undefined,
      description: clip(server.description || server.name || server.slug, DESCRIPTION_LENGTH),
      version,
      repository: isObject(given.repository) ? given.repository : undefined,
      websiteUrl: /^https?:/.test(website) ? website : undefined,
      ...launch,
    },
    _meta: {
      [OFFICIAL_META]: officialMeta(
        server.status ? "deprecated" : "active",
        server.added_at,
        updatedAt,
      ),
      [RESULT_META]: {
        slug: server.slug,
        grade,
        verdict,
        transparency,
        summary: scan!.details?.summary,
        package: scanned ?? undefined,
        engine: `${scan!.engine_name} ${scan!.engine_version}`,
        scanned_at,
        expires_at,
      },
    },
  };
}

/** Tells a mirror to drop a server that is not listed, and nothing else of it. */
export function withdrawnRow(
  { server, history }: Projection,
  synced: unknown,
  updatedAt: string,
): ListedRow {
  const given = isObject(synced) && isObject(synced.server) ? synced.server.version : undefined;
  const version = String(given ?? history[0]?.scan?.details?.package?.version ?? "0");
  return {
    server: { $schema: SCHEMA, name: listedName(server), description: "Not listed here.", version },
    _meta: { [OFFICIAL_META]: officialMeta("deleted", server.added_at, updatedAt) },
  };
}

function officialMeta(status: string, publishedAt: string, updatedAt: string): JsonObject {
  return { status, statusChangedAt: updatedAt, publishedAt, updatedAt, isLatest: true };
}

export function pageOf(servers: readonly ListedRow[], nextCursor?: string): object {
  return { servers, metadata: { nextCursor, count: servers.length } };
}
