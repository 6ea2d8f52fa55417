import type { Projection } from "../../../core/catalog/projection.ts";
import { InputError } from "../../../core/errors.ts";
import { isWorse } from "../../../core/grading/rubric.ts";
import { type Grade, GRADES } from "../../../core/model.ts";
import {
  type Lookup,
  lookUp,
  scanCommandFor,
  type SourceMatch,
} from "../../../core/snapshots/lookup.ts";
import { printable } from "../../../core/text/printable.ts";
import { shellWord } from "../../../core/text/shell_word.ts";
import { detailOf } from "../../../registry/catalog/public_forms.ts";
import { labelOfSource } from "../../../registry/catalog/sources.ts";
import {
  type CatalogFlags,
  defineCatalogFlags,
  defineOutputFlags,
  type OutputFlags,
} from "../../flags/catalog.ts";
import { type CommandDefinition, EXIT, oneOf, usageError } from "../../runtime/command.ts";
import { printError } from "../../runtime/print_error.ts";
import { stderr, stdout } from "../../runtime/terminal.ts";
import { type AnsweringCatalog, type Found, openAnsweringCatalog } from "./_answering_catalog.ts";

interface Flags extends CatalogFlags, OutputFlags {
  failOn?: Grade;
}

const check: CommandDefinition<Flags> = {
  takesLaunchLine: true,
  examples: [
    "check npm:@playwright/mcp",
    "check -- uvx mcp-server-time",
    "check playwright --fail-on D --json",
  ],

  define(command) {
    command.usage("[options] [server] [-- launch line]")
      .argument("[server]", "a slug, npm:NAME[@VERSION], pypi:NAME, a URL or an MCP Registry name");
    defineCatalogFlags(command);
    defineOutputFlags(command);
    const gate = "exit 1 at this grade or worse, or on block; " +
      "exit 3 without a fresh, real grade of the version and arguments asked for";
    command.addOption(oneOf("--fail-on <grade>", gate, GRADES, { optional: true }));
  },

  async run({ operands: [name], launchLine = [], flags }) {
    if (!name?.trim() === (launchLine.length === 0)) {
      throw usageError("Name one server, or give its launch line after --", "check");
    }
    const query = name ??
      (launchLine.length > 1 ? launchLine.map(shellWord) : launchLine).join(" ");
    const options = { asSlug: name !== undefined, asCommand: name === undefined };
    const text = flags.format === "text" && await import("./_claim_text.ts");
    await using catalog = await openAnsweringCatalog(flags);
    if (catalog.lapse) {
      printError(catalog.lapse);
      return EXIT.unknown;
    }
    const found = await lookUp(catalog, query, options);
    const scanCommand = scanCommandFor(query, options);
    if (!found.server) {
      printError(missOf(found, catalog.label, scanCommand));
      return EXIT.failed;
    }

    const { projection } = found.server;
    const match = found.by === "source" ? found : undefined;
    const isOfAnother = match !== undefined &&
      (match.askedVersion !== undefined && !match.sameVersion || match.sameArguments === false);
    stderr.print(printable(`Answered by ${catalog.label}.`));
    if (text) {
      stdout.print(text.renderProjection(projection, stdout.paint, notesOn(match)));
      // Not wrapped, so that it can be copied.
      const next = isOfAnother ? scanCommand : renewalOf(projection, catalog);
      if (next) stdout.print(`\nNext: ${printable(next)}`);
    } else {
      const asked = match &&
        {
          asked_version: match.askedVersion ?? null,
          same_version: match.sameVersion,
          same_arguments: match.sameArguments,
        };
      stdout.printJson({ ...detailOf(projection), catalog: catalog.label, match: asked });
    }
    return exitCodeOf(projection, isOfAnother, flags.failOn);
  },
};
export default check;

function missOf(
  { near, obstacle }: Extract<Lookup<Found>, { near: string[] }>,
  label: string,
  scanCommand: string,
): InputError {
  const slugs = near.map((slug) => `"${slug}"`).join(", ");
  const [message, advice] = obstacle === "several"
    ? [`Several servers in ${label} fit`, `Name one by its slug: ${slugs}. `]
    : obstacle === "altered"
    ? [
      `This launch line may run other code than ${label} graded`,
      `The package alone is ${slugs}. `,
    ]
    : [
      `There is no such server in ${label}`,
      slugs && `Did you mean ${slugs}? A near name is another server. `,
    ];
  return new InputError(message, `${advice}Grade this one with: ${scanCommand}`);
}

function renewalOf(
  { state, server }: Projection,
  { isSnapshot }: AnsweringCatalog,
): string | undefined {
  if (server.status === "deleted" || (state !== "stale" && state !== "unscanned")) return undefined;
  if (!isSnapshot) return `mcp-trust scan ${server.slug}`;
  const target = shellWord(labelOfSource(server.source));
  return `mcp-trust scan ${target}, or mcp-trust snapshot pull for a newer catalog`;
}

function notesOn(match: SourceMatch<Found> | undefined): string[] {
  if (!match?.server.projection.scan) return [];
  const { askedVersion, sameVersion, isRegistryAssumed, sameArguments, server } = match;
  const graded = server.package ? `version ${server.package.version}` : "what was scanned then";
  const notes = [];
  if (askedVersion && !sameVersion) {
    const other = sameVersion === null ? "which may not be" : "not of";
    notes.push(`This grade is of ${graded}, ${other} ${askedVersion}.`);
  } else if (!askedVersion && server.package) {
    notes.push(`This grade is of ${graded}. A newer one may differ.`);
  }
  if (sameArguments === false) {
    const other = server.source.kind === "remote" ? "another query" : "other arguments";
    notes.push(`It was scanned with ${other}. Yours may give it other tools.`);
  }
  if (isRegistryAssumed) {
    notes.push(`This is the ${server.source.kind} package. The same name elsewhere is other code.`);
  }
  return notes;
}

function exitCodeOf(projection: Projection, isOfAnother: boolean, failOn?: Grade): number {
  const { state, grade, verdict, provenance, server } = projection;
  if (state === "unscanned") return EXIT.failed;
  if (state === "unknown") return EXIT.unknown;
  if (!failOn) return EXIT.passed;
  if (state === "masked" || provenance !== "real") return EXIT.unknown;
  if (verdict === "block" || server.status === "deleted") return EXIT.failed;
  if (!isWorse(failOn, grade as Grade)) return EXIT.failed;
  return state === "fresh" && !isOfAnother ? EXIT.passed : EXIT.unknown;
}
