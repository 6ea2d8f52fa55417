import { applyGates } from "../../core/policy/gates.ts";
import { checkedOf } from "../../core/report/report.ts";
import { labelOf } from "../../core/targets/target.ts";
import { serverOfTarget } from "../../scanners/audit/server.ts";
import { inParallel } from "../../scanners/scan/in_parallel.ts";
import { scanTarget } from "../../scanners/scan/scan.ts";
import {
  advisoriesOf,
  type AdvisoryFlags,
  defineAdvisoryFlags,
  permissionsOfAdvisories,
} from "../flags/advisories.ts";
import {
  defineEngineFlag,
  type EngineFlags,
  engineOf,
  permissionsOfEngine,
} from "../flags/engine.ts";
import {
  defineSandboxFlags,
  defineTargetFlags,
  permissionsToScan,
  type SandboxFlags,
  scanOptionsOf,
  type TargetFlags,
  targetsOf,
} from "../flags/launch.ts";
import {
  type CacheFlags,
  defineCacheFlag,
  defineReportFlags,
  openReporter,
  type ReportFlags,
} from "../flags/report.ts";
import { type CommandDefinition, usageError } from "../runtime/command.ts";
import { keepOnly } from "../runtime/permissions.ts";
import { showProgress } from "../runtime/progress.ts";
import {
  type CatalogScanFlags,
  defineCatalogScanFlags,
  namesCatalog,
} from "./registry/_scan_flags.ts";

interface Flags
  extends
    TargetFlags,
    SandboxFlags,
    EngineFlags,
    AdvisoryFlags,
    CacheFlags,
    ReportFlags,
    CatalogScanFlags {
  probe?: boolean;
}

const scan: CommandDefinition<Flags> = {
  takesLaunchLine: true,
  examples: [
    "scan npm:@modelcontextprotocol/server-filesystem --arg /tmp",
    "scan pypi:mcp-server-time pypi:mcp-server-fetch --fail-on D",
    "scan npm:mcp-server-code-runner --probe",
    "scan -- npx -y @modelcontextprotocol/server-memory",
    'scan https://example.com/mcp --header "Authorization: Bearer $TOKEN"',
  ],

  define(command) {
    command.usage("[options] [targets...] [-- launch line]")
      .argument(
        "[targets...]",
        "npm:NAME, pypi:NAME, a folder, a URL, a saved tool list or a slug",
      );
    defineTargetFlags(command);
    defineSandboxFlags(command);
    command.option("--probe", "call its tools with harmless canaries, inside the sandbox");
    defineEngineFlag(command);
    defineAdvisoryFlags(command);
    defineCacheFlag(command);
    defineReportFlags(command);
    defineCatalogScanFlags(command);
  },

  async run(invocation) {
    const { flags } = invocation;
    if (namesCatalog(invocation)) {
      const { scanCatalog } = await import("./registry/_scan_catalog.ts");
      return await scanCatalog(invocation, { ...scanOptionsOf(flags), engine: engineOf(flags) });
    }
    const targets = targetsOf(invocation);
    if (targets.length === 0) throw usageError("Name a server to scan", "scan");
    const engine = engineOf(flags);
    const reporter = await openReporter(flags, "scan");
    const advisories = await advisoriesOf(flags);
    const needed = [
      ...permissionsToScan(targets, flags),
      ...permissionsOfEngine(engine),
      ...reporter.permissions,
      ...permissionsOfAdvisories(flags),
    ];
    if (!needed.includes("read")) await import("../runtime/read_ahead.ts");
    keepOnly(...needed);

    const options = {
      ...scanOptionsOf(flags),
      engine,
      advisories,
      probe: flags.probe,
      useCache: flags.cache,
    };
    const scanned = await inParallel(targets, labelOf, async (target, onProgress) => {
      const { result, surface, cached } = await scanTarget(target, { ...options, onProgress });
      return checkedOf(serverOfTarget(target), result, surface, cached);
    }, showProgress);
    const checked = await applyGates(scanned, reporter.gates, new Date());
    return await reporter.print({ checked, problems: [] });
  },
};
export default scan;
