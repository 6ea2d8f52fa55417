import { InputError } from "../../../core/errors.ts";
import { plural } from "../../../core/strings.ts";
import { printable } from "../../../core/text/printable.ts";
import { SuiteError } from "../../../mcp/e2e/results.ts";
import { runSuites, type SuiteOptions } from "../../../mcp/e2e/workflows/run_suites.ts";
import { EXIT } from "../../runtime/command.ts";
import { keepOnly, TO_LAUNCH } from "../../runtime/permissions.ts";
import { printError } from "../../runtime/print_error.ts";
import { stderr } from "../../runtime/terminal.ts";
import { exitCodeOf, type Flags, optionsOf, permissionsFor, printReport } from "./_settings.ts";

export function runOnce(files: string[], flags: Flags): Promise<number> {
  return runAndPrint(files, flags, async (servers, writes) => {
    const needed = permissionsFor(servers.map(({ spec }) => spec), flags);
    if (!needed.includes("read")) await import("../../runtime/read_ahead.ts");
    keepOnly(...needed, ...writes ? ["read", "write"] as const : []);
  });
}

export async function runOnChanges(files: string[], flags: Flags): Promise<never> {
  const { watchSuites } = await import("../../../mcp/e2e/workflows/watch_suites.ts");
  const { machine } = optionsOf(flags);
  // An edit may add a server of either kind.
  keepOnly(...TO_LAUNCH, "net");
  return await watchSuites(files, {
    machine,
    run: (onPlan) =>
      runAndPrint(files, flags, onPlan).catch((error) => {
        if (!(error instanceof InputError)) throw error;
        printError(error);
      }),
    onWaiting: () => stderr.print(stderr.paint("dim", "\nWatching for changes. Ctrl-C stops.")),
    onChange: (path) => stderr.print(`\n${stderr.paint("bold", printable(path))} changed\n`),
  });
}

async function runAndPrint(
  files: string[],
  flags: Flags,
  onPlan: SuiteOptions["onPlan"],
): Promise<number> {
  try {
    return exitCodeOf(
      await runSuites(files, {
        ...optionsOf(flags),
        filter: flags.test,
        update: flags.update,
        onPlan,
        onReport: (report) => printReport(report, flags),
        onSnapshots: (path, changes) =>
          stderr.print(`Updated ${plural(changes, "snapshot")} in ${printable(path)}`),
      }),
    );
  } catch (error) {
    if (!(error instanceof SuiteError)) throw error;
    const { renderFailure } = await import("../../../mcp/e2e/reports/failure_text.ts");
    stderr.print(error.failures.map((one) => renderFailure(one, stderr.paint)).join("\n\n"));
    return EXIT.failed;
  }
}
