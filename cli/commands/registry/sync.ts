import { InvalidArgumentError } from "commander";
import { plural } from "../../../core/strings.ts";
import { printable } from "../../../core/text/printable.ts";
import { DownloadError } from "../../../registry/catalog/download.ts";
import { databaseLocation, isPostgres } from "../../../registry/store/location.ts";
import { openStore } from "../../../registry/store/open.ts";
import { EXTRA_KINDS, type ExtraKind } from "../../../registry/sync/row_listing.ts";
import { followedRegistry, sync } from "../../../registry/sync/sync.ts";
import {
  type DatabaseFlags,
  defineDatabaseFlag,
  defineOutputFlags,
  type OutputFlags,
  parseBaseUrl,
  permissionsToUse,
} from "../../flags/catalog.ts";
import { hanging } from "../../render/layout.ts";
import { type CommandDefinition, EXIT } from "../../runtime/command.ts";
import { keepOnly } from "../../runtime/permissions.ts";
import { printError } from "../../runtime/print_error.ts";
import { stderr, stdout } from "../../runtime/terminal.ts";

interface Flags extends DatabaseFlags, OutputFlags {
  full?: boolean;
  include?: ExtraKind[];
}

const PAGES_PER_NOTE = 20;

function addKind(text: string, earlier: ExtraKind[] = []): ExtraKind[] {
  const kind = EXTRA_KINDS.find((one) => one === text.toLowerCase());
  if (kind) return [...earlier, kind];
  throw new InvalidArgumentError(`Choose from ${EXTRA_KINDS.join(", ")}.`);
}

const syncCommand: CommandDefinition<Flags> = {
  examples: [
    "sync https://registry.example --db postgres://localhost/trust",
    "sync",
    "sync --full",
  ],

  define(command) {
    command.argument("[url]", "the Registry's address; by default the last one", parseBaseUrl)
      .option("--full", "read every server again, and not only what changed")
      .option(
        "--include <kind>",
        "also take oci images or remote endpoints, from any host",
        addKind,
      );
    defineDatabaseFlag(command);
    defineOutputFlags(command);
  },

  async run({ operands: [given], flags }) {
    const location = databaseLocation(flags.db);
    const queueing = isPostgres(location) && await import("../../../registry/queue/queue.ts");
    keepOnly(...permissionsToUse(location, "write"), "net");
    await using store = await openStore(location, given ? "create" : "write");
    const url = given
      ? parseBaseUrl(given).replace(/\/v0(?:\.1)?(?:\/servers)?$/, "")
      : await followedRegistry(store);
    await using queue = queueing ? await queueing.openQueue(location) : undefined;
    let pages = 0;
    const counts = await sync(store, url, {
      full: flags.full ?? false,
      include: flags.include ?? [],
      enqueue: queueing
        ? (servers) => queue!.add(servers.map((one) => queueing.jobFor(one)))
        : undefined,
      onPage: ({ rows }) => ++pages % PAGES_PER_NOTE === 0 && stderr.print(`Read ${rows} rows.`),
    }).catch((error) => {
      if (!(error instanceof DownloadError)) throw error;
      printError(error);
    });
    if (!counts) return EXIT.unknown;

    const { rows, added, updated, deleted, skipped, queued } = counts;
    if (flags.format === "json") stdout.printJson({ url, ...counts });
    else {
      stdout.print(hanging(
        "",
        `Read ${plural(rows, "row")} from ${printable(url)}: ${added} added, ${updated} updated, ` +
          `${deleted} deleted, ${skipped} with nothing to scan.`,
      ));
      if (queue) stdout.print(`Queued ${plural(queued, "scan")}.\nNext: mcp-trust worker`);
      else if (added + updated > 0) stdout.print("Next: mcp-trust scan --all --older-than 30");
    }
    return EXIT.passed;
  },
};
export default syncCommand;
