import type { ServerRecord } from "../../../core/catalog/records.ts";
import { InputError } from "../../../core/errors.ts";
import { type Checked, summaryOf } from "../../../core/report/report.ts";
import { plural } from "../../../core/strings.ts";
import { masksPath, readMasks } from "../../../registry/catalog/operator_files.ts";
import { receiptSettings } from "../../../registry/scanning/receipts.ts";
import { isDue } from "../../../registry/scanning/due.ts";
import { scanServers } from "../../../registry/scanning/scan_catalog.ts";
import { refuseNoSandbox } from "../../../registry/scanning/scan_server.ts";
import { databaseLocation, isPostgres } from "../../../registry/store/location.ts";
import { openStore } from "../../../registry/store/open.ts";
import type { ScanOptions } from "../../../scanners/scan/options.ts";
import {
  advisoriesOf,
  type AdvisoryFlags,
  permissionsOfAdvisories,
} from "../../flags/advisories.ts";
import { permissionsToUse } from "../../flags/catalog.ts";
import type { TargetFlags } from "../../flags/launch.ts";
import { openReporter, type ReportFlags } from "../../flags/report.ts";
import { hanging } from "../../render/layout.ts";
import { headlineOf, renderProblem } from "../../render/scan_text.ts";
import { EXIT, type Invocation, usageError } from "../../runtime/command.ts";
import { keepOnly, TO_LAUNCH } from "../../runtime/permissions.ts";
import { showProgress } from "../../runtime/progress.ts";
import { stdout } from "../../runtime/terminal.ts";
import { DEMO_LINE } from "./_claim_text.ts";
import { reportMissing } from "./_read_catalog.ts";
import type { CatalogScanFlags } from "./_scan_flags.ts";

type Flags = CatalogScanFlags & TargetFlags & ReportFlags & AdvisoryFlags & { probe?: boolean };

/** `scan SLUG...` and `scan --all`: scans registered servers and stores the results. */
export async function scanCatalog(
  invocation: Invocation<Flags>,
  options: ScanOptions,
): Promise<number> {
  const { flags, operands } = invocation;
  const location = databaseLocation(flags.db);
  refuseMisuse(invocation, options, location);
  const [receipts, masks] = [receiptSettings(), readMasks(masksPath(flags.maskedGrades))];
  const reporter = await openReporter(flags, "scan");
  const advisories = await advisoriesOf(flags);
  const toScan = options.engine === "stub" ? ["write"] as const : [...TO_LAUNCH, "net"] as const;
  keepOnly(
    ...permissionsToUse(location, "write"),
    ...flags.queue ? [] : toScan,
    ...permissionsOfAdvisories(flags),
  );

  await using store = await openStore(location, "write");
  const slugs = flags.all
    ? await store.slugs()
    : [...new Set(operands.map((one) => one.toLowerCase()))];
  const [missing, servers] = [new Set(slugs), [] as ServerRecord[]];
  const { olderThan: days, probe } = flags;
  for await (const entry of store.entries({ slugs, depth: days ? 1 : 0 })) {
    missing.delete(entry.server.slug);
    if (flags.all && entry.server.status === "deleted") continue;
    if (!days || isDue(entry, { days, probe, engine: options.engine }, new Date())) {
      servers.push(entry.server);
    }
  }
  for (const slug of missing) await reportMissing(store, slug);
  if (missing.size > 0 && !flags.all) return EXIT.failed;
  const unlessMissing = (code: number): number => code || (missing.size > 0 ? EXIT.unknown : code);
  if (flags.queue) return unlessMissing(await enqueue(location, servers, options, flags));

  if (days && servers.length === 0 && (flags.format ?? "text") === "text") {
    stdout.print(`No scan is older than ${plural(days, "day")}.`);
    return unlessMissing(EXIT.passed);
  }

  const checked = await scanServers(store, servers, {
    scan: { ...options, probe: flags.probe, advisories },
    receipts,
    masks,
    gates: reporter.gates,
    showProgress,
  });
  const isBrief = (flags.all || days) && !flags.verbose && (flags.format ?? "text") === "text";
  return unlessMissing(
    isBrief ? printBriefly(checked) : await reporter.print({ checked, problems: [] }),
  );
}

function refuseMisuse(
  { flags, operands, launchLine }: Invocation<Flags>,
  options: ScanOptions,
  location: string,
): void {
  refuseNoSandbox(options);
  if (!!flags.all === operands.length > 0) throw usageError("Give either slugs or --all", "scan");
  if (
    launchLine || flags.arg || flags.env || flags.header ||
    operands.some((word) => /[:/\\.]/.test(word))
  ) {
    throw usageError(
      "Registered servers are scanned as registered, without other targets, --arg, --env or --header",
      "scan",
    );
  }
  const isWorkers = options.mounts || options.allowNet || options.sandbox !== "auto" ||
    permissionsOfAdvisories(flags).length > 0;
  if (flags.queue && isWorkers) {
    throw usageError(
      "For queued scans, give the sandbox and advisory flags to the workers",
      "worker",
    );
  }
  if (flags.queue && !isPostgres(location)) {
    throw new InputError(
      "Cannot queue scans in SQLite",
      "Give --db a postgres:// URL, or leave out --queue.",
    );
  }
}

async function enqueue(
  url: string,
  servers: ServerRecord[],
  options: ScanOptions,
  { format, probe }: Flags,
): Promise<number> {
  const { jobFor, openQueue } = await import("../../../registry/queue/queue.ts");
  await using queue = await openQueue(url);
  const { engine } = options;
  const queued = await queue.add(servers.map((server) => jobFor(server, engine, probe)));
  const waiting = servers.length - queued;
  const already = waiting > 0 ? `; ${waiting} already waiting` : "";
  if (format === "json") stdout.printJson({ queued, already_queued: waiting });
  else stdout.print(`Queued ${plural(queued, "scan")}${already}.\nNext: mcp-trust worker`);
  return EXIT.passed;
}

function printBriefly(checked: Checked[]): number {
  const results = checked.map(({ result }) => result);
  if (results.some(({ engine }) => engine.demo)) {
    stdout.print(DEMO_LINE.replace("a grade marked demo", "every grade here"));
  }
  for (const result of results) {
    stdout.print(headlineOf(result, stdout.paint, 16));
    if (result.status === "unknown") stdout.print(renderProblem(result.problems[0]!, stdout.paint));
  }
  stdout.print(`\n${hanging("", summaryOf({ results, problems: [] }))}`);
  stdout.print("Next: mcp-trust check SLUG, or mcp-trust serve");
  if (results.some(({ outcome }) => outcome === "failed")) return EXIT.failed;
  return results.some(({ outcome }) => outcome === "unchecked") ? EXIT.unknown : EXIT.passed;
}
