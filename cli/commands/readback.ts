import { sortedJson } from "../../core/text/sorted_json.ts";
import { loadReadbackManifest, readBack } from "../../scanners/readback/readback.ts";
import { READBACK_SCHEMAS } from "../../scanners/readback/schemas.ts";
import { renderReadback } from "../render/readback_text.ts";
import { type CommandDefinition, EXIT, oneOf, usageError } from "../runtime/command.ts";
import { keepOnly } from "../runtime/permissions.ts";
import { stdout } from "../runtime/terminal.ts";

interface Flags {
  manifest?: string;
  targetUrl?: string;
  pretty?: boolean;
  format: "json" | "text";
  schema?: keyof typeof READBACK_SCHEMAS;
}

const readback: CommandDefinition<Flags> = {
  examples: [
    "readback --manifest readback.json --target-url https://example.com --pretty",
    "readback --manifest readback.json --target-url http://localhost:8000 --format text",
    "readback --schema manifest",
  ],

  define(command) {
    const schemas = Object.keys(READBACK_SCHEMAS);
    command.option("--manifest <file>", "the routes, and what each must return")
      .option("--target-url <url>", "the site's origin")
      .option("--pretty", "indent the receipt")
      .addOption(oneOf("--format <format>", "how to print the receipt", ["json", "text"]))
      .addOption(oneOf("--schema <of>", "only print a JSON Schema", schemas, { optional: true }));
  },

  async run({ flags }) {
    keepOnly("read", "net");
    if (flags.schema) {
      stdout.printJson(READBACK_SCHEMAS[flags.schema]());
      return EXIT.passed;
    }
    if (flags.manifest === undefined || flags.targetUrl === undefined) {
      throw usageError("Give both --manifest and --target-url", "readback");
    }
    const manifest = loadReadbackManifest(flags.manifest);
    await import("../runtime/read_ahead.ts");
    keepOnly("net");
    const receipt = await readBack(manifest, flags.targetUrl);
    stdout.print(
      flags.format === "text"
        ? renderReadback(receipt, stdout.paint)
        : sortedJson(receipt, { pretty: flags.pretty }),
    );
    return receipt.state === "passed" ? EXIT.passed : EXIT.failed;
  },
};
export default readback;
