import type { Command } from "commander";
import { databaseLocation, isPostgres } from "../../../registry/store/location.ts";
import { statOf } from "../../../scanners/system/files.ts";
import { type CatalogFlags, defineCatalogFlags, wholeNumber } from "../../flags/catalog.ts";
import type { Invocation } from "../../runtime/command.ts";

export interface CatalogScanFlags extends CatalogFlags {
  all?: boolean;
  queue?: boolean;
  olderThan?: number;
}

export function defineCatalogScanFlags(command: Command): void {
  command.option("--all", "scan every server in the catalog")
    .option("--queue", "leave the catalog's scans to `mcp-trust worker`; needs PostgreSQL")
    .option(
      "--older-than <days>",
      "leave out the catalog's servers that have a newer scan",
      wholeNumber(1, 36_500),
    );
  defineCatalogFlags(command);
}

/** A bare word that is no file means a slug, wherever there is a catalog. */
export function namesCatalog({ operands, flags }: Invocation<CatalogScanFlags>): boolean {
  if (flags.all || flags.queue || flags.olderThan) return true;
  if (!operands.some((word) => /^[a-z\d-]+$/i.test(word) && (flags.db || !statOf(word)))) {
    return false;
  }
  const location = databaseLocation(flags.db);
  return !!flags.db || isPostgres(location) || !!statOf(location);
}
