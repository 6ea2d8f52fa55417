/**
 * End-to-end tests: YAML suites are read, planned, run against real servers and reported.
 *
 * Read on in ../suites (parsing and planning), ../running, ../expectations, then ../reports.
 * one_server.ts holds `--init`, `--conformance` and `--fuzz`, and watch_suites.ts repeats a run. Files and
 * processes are handed in as a `Machine`.
 *
 * @module
 */
import { dirname, resolve } from "node:path";
import { inheritedSecrets, Mask } from "../masking.ts";
import type { Report } from "../results.ts";
import { runTests } from "../running/runner.ts";
import { type PlannedServer, planRun } from "../suites/plan.ts";
import type { Suite } from "../suites/suite.ts";
import { type E2eOptions, runOptionsOf } from "./options.ts";
import { readSnapshots, readSuite, suitePaths, writeSnapshots } from "./suite_files.ts";

export interface SuiteOptions extends E2eOptions {
  /** Only tests with this in their name. */
  filter?: string;
  /** Records snapshots. */
  update?: boolean;
  /** Told which servers are about to start, and whether the run will write files. */
  onPlan(servers: PlannedServer[], writes: boolean): void | Promise<void>;
  /** Given the masked report, before snapshots are written. */
  onReport(report: Report): Promise<void>;
  onSnapshots(path: string, changes: number): void;
}

/** Runs suites once. Throws a `SuiteError` for one that cannot be used. */
export async function runSuites(operands: string[], options: SuiteOptions): Promise<Report> {
  const { machine, filter = "", update = false } = options;
  const suites: Suite[] = [];
  for (const path of suitePaths(operands, machine)) suites.push(await readSuite(path, machine));

  using scratches = new DisposableStack();
  const folders = new Map(suites.map((suite) => [suite, {
    SUITE_DIR: dirname(resolve(suite.file.path)),
    SCRATCH_DIR: suite.file.mentions("${SCRATCH_DIR")
      ? scratches.use(machine.createScratch()).path
      : "",
  }]));
  const { tests, secrets } = planRun(suites, filter, {
    environment: machine.environment,
    folders: (suite) => folders.get(suite)!,
  });
  const inherited = inheritedSecrets(machine.environment);
  // Each suite has its own mask here, so that its snapshots do not depend on the other files.
  const snapshots = new Map(suites.map((suite) => {
    const mask = new Mask([...secrets.get(suite)!, ...inherited]);
    return [suite, readSnapshots(suite, { update, mask, folders: folders.get(suite)! }, machine)];
  }));

  const writes = update || folders.values().some(({ SCRATCH_DIR }) => SCRATCH_DIR);
  await options.onPlan([...new Set(tests.map(({ server }) => server))], writes);
  const mask = new Mask([...secrets.values(), inherited].flat());
  const report = await runTests(tests, { ...runOptionsOf(options, mask), snapshots });
  await options.onReport(report);
  for (const [suite, recorded] of snapshots) {
    const path = writeSnapshots(suite, recorded, machine);
    if (path) options.onSnapshots(path, recorded.changes);
  }
  return report;
}
