import { type Grade, GRADES } from "../../core/model.ts";
import { SCAN_SCHEMA } from "../../core/results.ts";
import { labelOf } from "../../core/target.ts";
import { scanTarget } from "../../scanners/scan.ts";
import { type CommandDefinition, oneOf, usageError } from "../command.ts";
import {
  defineEngineFlag,
  type EngineFlags,
  engineOf,
  permissionsOfEngine,
} from "../engine_flags.ts";
import {
  defineSandboxFlags,
  defineTargetFlags,
  permissionsToScan,
  type SandboxFlags,
  scanOptionsOf,
  type TargetFlags,
  targetsOf,
} from "../launch_flags.ts";
import { keepOnly } from "../permissions.ts";
import { renderScans } from "../render/scan_text.ts";
import { exitCodeOf, inParallel } from "../scan_all.ts";
import { stdout } from "../terminal.ts";

interface Flags extends TargetFlags, SandboxFlags, EngineFlags {
  format: "text" | "json";
  failOn?: Grade;
  verbose?: boolean;
}

const scan: CommandDefinition<Flags> = {
  takesLaunchLine: true,
  examples: [
    "scan npm:@modelcontextprotocol/server-filesystem --arg /tmp",
    "scan pypi:mcp-server-time pypi:mcp-server-fetch --fail-on D",
    "scan -- npx -y @modelcontextprotocol/server-memory",
    'scan https://example.com/mcp --header "Authorization: Bearer $TOKEN"',
  ],

  define(command) {
    command.usage("[options] [targets...] [-- launch line]")
      .argument("[targets...]", "npm:NAME, pypi:NAME, a folder, a URL or a saved tool list");
    defineTargetFlags(command);
    defineSandboxFlags(command);
    defineEngineFlag(command);
    command
      .addOption(
        oneOf("--fail-on <grade>", "exit 1 at this grade or worse", GRADES, { optional: true }),
      )
      .addOption(oneOf("--format <format>", "how to print results", ["text", "json"]))
      .option("-v, --verbose", "show the evidence for every tool");
  },

  async run(invocation) {
    const { flags } = invocation;
    const targets = targetsOf(invocation);
    if (targets.length === 0) throw usageError("Name a server to scan", "scan");
    const engine = engineOf(flags);
    keepOnly(...permissionsToScan(targets, flags), ...permissionsOfEngine(engine));

    const results = await inParallel(
      targets,
      labelOf,
      (target, onProgress) => scanTarget(target, { ...scanOptionsOf(flags), engine, onProgress }),
    );
    if (flags.format === "json") stdout.printJson({ schema: SCAN_SCHEMA, results });
    else stdout.print(renderScans(results, { paint: stdout.paint, verbose: flags.verbose }));
    return exitCodeOf(results, flags.failOn);
  },
};
export default scan;
