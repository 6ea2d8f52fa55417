import type { Target } from "../../core/targets/target.ts";
import { diff } from "../../scanners/pins/diff.ts";
import {
  defineSandboxFlags,
  defineTargetFlags,
  permissionsToScan,
  type SandboxFlags,
  scanOptionsOf,
  type TargetFlags,
  targetsOf,
} from "../flags/launch.ts";
import { type CacheFlags, defineCacheFlag } from "../flags/report.ts";
import { renderDiffMarkdown } from "../render/upgrade_markdown.ts";
import { renderDiff } from "../render/upgrade_text.ts";
import { type CommandDefinition, EXIT, oneOf } from "../runtime/command.ts";
import { keepOnly } from "../runtime/permissions.ts";
import { showProgress } from "../runtime/progress.ts";
import { stdout } from "../runtime/terminal.ts";

const FORMATS = ["text", "json", "markdown"] as const;
const EXIT_CODES = { passed: EXIT.passed, failed: EXIT.failed, unchecked: EXIT.unknown };

interface Flags extends TargetFlags, SandboxFlags, CacheFlags {
  format: (typeof FORMATS)[number];
  verbose?: boolean;
}

const diffCommand: CommandDefinition<Flags> = {
  examples: [
    "diff npm:@playwright/mcp@0.0.40 npm:@playwright/mcp",
    "diff pypi:mcp-server-git==2025.7.1 pypi:mcp-server-git --format markdown",
    "diff npm:my-server ./my-server",
  ],

  define(command) {
    command.argument("<old>", "any target of scan").argument("<new>", "any target of scan");
    defineTargetFlags(command);
    defineSandboxFlags(command);
    defineCacheFlag(command);
    command.addOption(oneOf("--format <format>", "how to print it", FORMATS))
      .option("-v, --verbose", "show every gain and change");
  },

  async run(invocation) {
    const { flags } = invocation;
    const targets = targetsOf(invocation) as [Target, Target];
    await import("../runtime/read_ahead.ts");
    keepOnly(...permissionsToScan(targets, flags));
    const options = { ...scanOptionsOf(flags), useCache: flags.cache };
    const result = await diff(targets, options, showProgress);
    if (flags.format === "json") stdout.printJson(result);
    else if (flags.format === "markdown") stdout.print(renderDiffMarkdown(result));
    else stdout.print(renderDiff(result, { paint: stdout.paint, verbose: flags.verbose }));
    return EXIT_CODES[result.outcome];
  },
};
export default diffCommand;
