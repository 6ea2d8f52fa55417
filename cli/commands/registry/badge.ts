import { basename, relative } from "node:path";
import { printable } from "../../../core/text/printable.ts";
import { ownBadge } from "../../../registry/pages/own_badge.ts";
import { scanTarget } from "../../../scanners/scan/scan.ts";
import { writeAtomically } from "../../../scanners/system/files.ts";
import { defineOutputFlags, type OutputFlags, parseBaseUrl } from "../../flags/catalog.ts";
import {
  defineSandboxFlags,
  defineTargetFlags,
  permissionsToScan,
  type SandboxFlags,
  scanOptionsOf,
  type TargetFlags,
  targetsOf,
} from "../../flags/launch.ts";
import { renderProblem } from "../../render/scan_text.ts";
import { type CommandDefinition, EXIT, usageError } from "../../runtime/command.ts";
import { keepOnly } from "../../runtime/permissions.ts";
import { stderr, stdout } from "../../runtime/terminal.ts";

interface Flags extends TargetFlags, SandboxFlags, OutputFlags {
  out: string;
  baseUrl?: string;
}

const badge: CommandDefinition<Flags> = {
  takesLaunchLine: true,
  examples: [
    "badge .",
    "badge npm:my-server --out docs/trust.svg --base-url https://me.example/my-server",
  ],

  define(command) {
    command.usage("[options] [target] [-- launch line]")
      .argument("[target]", "what `scan` takes")
      .option("--out <file>", "where to write the badge", "mcp-trust.svg")
      .option("--base-url <url>", "the public address of the badge's folder", parseBaseUrl);
    defineTargetFlags(command);
    defineSandboxFlags(command);
    defineOutputFlags(command);
  },

  async run(invocation) {
    const { flags } = invocation;
    const targets = targetsOf(invocation);
    if (targets.length !== 1) throw usageError("Name one server", "badge");
    const place = flags.baseUrl ? basename(flags.out) : relative(".", flags.out);
    const path = place.split(/[\\/]/).map(encodeURIComponent).join("/");
    const link = (flags.baseUrl ? `${flags.baseUrl}/${path}` : path).replaceAll("(", "%28")
      .replaceAll(")", "%29");
    await import("../../runtime/read_ahead.ts");
    keepOnly("write", ...permissionsToScan(targets, flags));

    const options = { ...scanOptionsOf(flags), fresh: true, anonymous: true };
    const { result } = await scanTarget(targets[0]!, options);
    if (result.status !== "graded") {
      stderr.print(renderProblem(result.problems[0]!, stderr.paint));
      stderr.print("It could not be checked, so no badge was written.");
      return EXIT.unknown;
    }
    const { svg, label } = ownBadge(result);
    writeAtomically(flags.out, `${svg}\n`);
    const snippet = `![mcp trust grade](${link})`;
    const { grade, verdict } = result;
    if (flags.format === "json") stdout.printJson({ file: flags.out, grade, verdict, snippet });
    else {
      stderr.print(`Wrote ${printable(flags.out)}: ${label}. Put this in your README:`);
      stdout.print(snippet);
    }
    return verdict === "block" ? EXIT.failed : EXIT.passed;
  },
};
export default badge;
