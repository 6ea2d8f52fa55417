import { project, type Projection } from "../../../core/catalog/projection.ts";
import { InputError } from "../../../core/errors.ts";
import { entryOf } from "../../../core/snapshots/entry.ts";
import type { Findable, Searchable } from "../../../core/snapshots/lookup.ts";
import { argumentsOfSource } from "../../../registry/catalog/sources.ts";
import { ownSnapshot, PULL_AGAIN } from "../../../registry/pulling/own_snapshot.ts";
import {
  databaseLocation,
  DEFAULT_DATABASE,
  showLocation,
} from "../../../registry/store/location.ts";
import { wasMadeHere } from "../../../registry/store/made_here.ts";
import { statOf } from "../../../scanners/system/files.ts";
import type { CatalogFlags } from "../../flags/catalog.ts";
import { keepOnly } from "../../runtime/permissions.ts";
import { stderr } from "../../runtime/terminal.ts";

export type Found = Findable & { projection: Projection };

export interface AnsweringCatalog extends Searchable<Found>, AsyncDisposable {
  label: string;
  isSnapshot: boolean;
  /** Why it may not answer. */
  lapse?: InputError;
}

/**
 * The database that the user named or made in this folder, or else their own snapshot. A database
 * that was named and is missing is an error: other grades must not stand in for it.
 */
export async function openAnsweringCatalog(flags: CatalogFlags): Promise<AnsweringCatalog> {
  const isNamed = flags.db !== undefined || !!Deno.env.get("MCP_TRUST_DB");
  if (isNamed || wasMadeHere(DEFAULT_DATABASE)) return await openDatabase(flags);
  if (statOf(DEFAULT_DATABASE)) {
    stderr.print(
      `${DEFAULT_DATABASE} was not made in this folder, so it is not asked. ` +
        `If you trust it, add --db ${DEFAULT_DATABASE}.`,
    );
  }
  // A masking file that merely lies here could hide a verdict, so only a named one counts.
  const named = flags.maskedGrades || Deno.env.get("MCP_TRUST_MASKED_GRADES");
  const masks = named
    ? (await import("../../../registry/catalog/operator_files.ts")).readMasks(named)
    : new Set<string>();
  const { snapshot, label, expiresAt } = await ownSnapshot();
  keepOnly("read");
  const now = new Date();
  return {
    label,
    isSnapshot: true,
    lapse: expiresAt && now >= expiresAt
      ? new InputError(`The pulled snapshot expired at ${expiresAt.toISOString()}`, PULL_AGAIN)
      : undefined,
    under: (keys) =>
      snapshot.under(keys).map((one) => foundOf(project(entryOf(one), { masks, now }))),
    nameLines: snapshot.nameLines,
    async [Symbol.asyncDispose]() {},
  };
}

async function openDatabase(flags: CatalogFlags): Promise<AnsweringCatalog> {
  const label = `the database ${showLocation(databaseLocation(flags.db))}`;
  const catalog = await (await import("./_read_catalog.ts")).readCatalog(flags);
  const { store, viewpoint } = catalog;
  return {
    label,
    isSnapshot: false,
    under: async (keys) =>
      await Array.fromAsync(
        store.entries({ slugs: await store.slugsUnder(keys) }),
        (entry) => foundOf(project(entry, viewpoint)),
      ),
    nameLines: () => store.nameLines(),
    [Symbol.asyncDispose]: () => catalog[Symbol.asyncDispose](),
  };
}

function foundOf(projection: Projection): Found {
  const { server, scan } = projection;
  const source = { ...server.source, args: argumentsOfSource(server.source) };
  return { ...server, source, package: scan?.details?.package, projection };
}
