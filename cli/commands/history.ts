import { unknownHistory } from "../../core/registry/projection.ts";
import { historyOf } from "../../core/registry/public_forms.ts";
import { type CommandDefinition, EXIT } from "../command.ts";
import { renderHistory } from "../registry/claim_text.ts";
import {
  type CatalogFlags,
  defineCatalogFlags,
  defineOutputFlags,
  type OutputFlags,
  wholeNumber,
} from "../registry/flags.ts";
import { lookUp, readCatalog } from "../registry/read_catalog.ts";
import { stdout } from "../terminal.ts";

interface Flags extends CatalogFlags, OutputFlags {
  limit?: number;
}

const history: CommandDefinition<Flags> = {
  examples: ["history mcp-reference-time", "history playwright --limit 5 --json"],

  define(command) {
    command.argument("<slug>", "the server's name in the catalog")
      .option("--limit <count>", "show only the newest scans", wholeNumber(1, 1_000_000));
    defineCatalogFlags(command);
    defineOutputFlags(command);
  },

  async run({ operands: [slug], flags }) {
    await using catalog = await readCatalog(flags);
    const projection = await lookUp(catalog, slug!);
    if (!projection) return EXIT.failed;
    if (flags.format === "json") stdout.printJson(historyOf(projection, flags.limit));
    else stdout.print(renderHistory(projection, flags.limit, stdout.paint));
    if (projection.history.length === 0) return EXIT.failed;
    return unknownHistory(projection.history) ? EXIT.unknown : EXIT.passed;
  },
};
export default history;
