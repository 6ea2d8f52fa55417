import { dirname, join, relative, sep } from "node:path";
import type { AdvisorySource } from "../../scanners/advisories/records/osv.ts";
import { removeTree, statOf, walk, writeAtomically } from "../../scanners/system/files.ts";
import type { Coverage } from "../coverage/model.ts";
import { type Mutant, mutationTotals } from "../coverage/pit.ts";
import { PIT_REPORTS, pitReportOf, readMutants } from "../coverage/report_files.ts";
import { withoutClassDisplayNames } from "../java/display_names.ts";
import {
  addPit,
  dropJacocoPlaceholder,
  makeRoomForJacoco,
  PIT_GOAL,
  reportJavaNames,
  reportMutantsAsXml,
  STYLE_PLUGINS,
} from "../maven/plugins.ts";
import { modulesOf, type Pom, readPom } from "../maven/poms.ts";
import { mergeModules } from "../maven/project_coverage.ts";
import { resolveProject } from "../maven/resolve.ts";
import { runMaven } from "../maven/run.ts";
import { runTests, type TestOptions, type TestRun } from "../maven/tests.ts";
import { reportOn } from "../maven/vulnerabilities.ts";
import { xmlOf } from "../xml/xml.ts";
import type { Precheck } from "./checks/dependency_checks.ts";
import type { Standing } from "./report.ts";
import type { Checkout } from "./worktrees.ts";

export interface Measured extends TestRun {
  coverage: Coverage;
}

/** All that is known of the last kept commit. */
export interface State {
  commit: string;
  /** Paths from the project's folder. */
  poms: string[];
  precheck: Precheck;
  build: Measured;
  mutants?: Mutant[];
}

export function standingOf({ build, mutants }: State): Standing {
  const totals = mutants && mutationTotals(mutants);
  return {
    line: build.coverage.totals.line,
    branch: build.coverage.totals.branch,
    tests: build.cases.filter(({ outcome }) => outcome !== "skipped").length,
    mutants: totals ? { detected: totals.detected, total: totals.mutants } : null,
  };
}

function modulesIn({ project, path }: Checkout): Pom[] {
  return modulesOf(readPom(project, path), path);
}

function pathIn({ project }: Checkout, path: string): string {
  return relative(project, path).replaceAll(sep, "/");
}

export function pomsIn(checkout: Checkout): string[] {
  return modulesIn(checkout).map(({ path }) => pathIn(checkout, path));
}

export function testFilesIn(checkout: Checkout): { path: string; text: string }[] {
  return modulesIn(checkout).map(({ path }) => join(dirname(path), "src/test/java")).filter(statOf)
    .flatMap((folder) => [...walk(folder)])
    .filter(({ isFile, name }) => isFile && name.endsWith(".java"))
    .map(({ path }) => ({ path: pathIn(checkout, path), text: Deno.readTextFileSync(path) }));
}

export async function precheckOf(
  checkout: Checkout,
  source: AdvisorySource | undefined,
  signal: AbortSignal,
): Promise<Precheck> {
  const project = await resolveProject(readPom(checkout.project), { signal });
  const report = source ? await reportOn([{ ...project, pom: "pom.xml" }], source) : null;
  return { dependencies: project.dependencies, failure: project.note, report };
}

/** The files that are rewritten for a build would not pass them. */
const SKIP_STYLE = Object.values(STYLE_PLUGINS).map((property) => `-D${property}=true`);

/** Runs the tests, with the POMs and tests rewritten for as long as that takes. */
export async function measure(checkout: Checkout, options: TestOptions): Promise<Measured> {
  const modules = modulesIn(checkout);
  const top = modules[0]!.path;
  const before = modules.map(({ xml }) => xmlOf(xml));
  makeRoomForJacoco(modules.map(({ xml }) => xml));
  modules.forEach(({ xml }, index) => reportJavaNames(xml, index === 0));

  using rewritten = new DisposableStack();
  const rewrite = (path: string, text: string): void => {
    rewritten.adopt(Deno.readFileSync(path), (bytes) => writeAtomically(path, bytes));
    writeAtomically(path, text);
  };
  for (const [index, { path, xml }] of modules.entries()) {
    if (xmlOf(xml) !== before[index]) rewrite(path, xmlOf(xml));
  }
  for (const { path, text } of testFilesIn(checkout)) {
    const plain = withoutClassDisplayNames(text);
    if (plain !== undefined) rewrite(join(checkout.project, path), plain);
  }
  const run = await runTests(modules, { ...options, extra: SKIP_STYLE });
  const measured = { ...run, coverage: mergeModules(dirname(top), run.reports) };
  rewritten.dispose();

  const hasStyle = Object.keys(STYLE_PLUGINS).some((plugin) => run.plugins.has(plugin));
  if (!run.green || options.only || !hasStyle) return measured;
  const { success, errors } = await runMaven(top, ["test", "-DskipTests"], options.signal);
  return { ...measured, green: success, errors };
}

/** Runs PIT, and leaves the POMs rewritten. Returns the mutants, or why there are none. */
export async function mutate(checkout: Checkout, signal: AbortSignal): Promise<Mutant[] | string> {
  const modules = modulesIn(checkout);
  const { path, xml } = modules[0]!;
  const onJupiter = testFilesIn(checkout).filter(({ text }) => text.includes("org.junit.jupiter"));
  // The top POM comes last, so that its modules find there only what the project declared.
  for (const module of modules.toReversed()) {
    const tests = pathIn(checkout, join(dirname(module.path), "src"));
    addPit(module.xml, xml, onJupiter.some((file) => file.path.startsWith(`${tests}/`)));
  }
  makeRoomForJacoco(modules.map((module) => module.xml));
  for (const module of modules) {
    dropJacocoPlaceholder(module.xml);
    reportMutantsAsXml(module.xml);
    writeAtomically(module.path, xmlOf(module.xml));
    removeTree(join(dirname(module.path), PIT_REPORTS));
  }
  const { success, errors } = await runMaven(
    path,
    ["test-compile", PIT_GOAL, ...SKIP_STYLE],
    signal,
  );
  if (!success) return `PIT failed: ${errors[0]}`;
  const reports = modules.flatMap((module) => pitReportOf(dirname(module.path)) ?? []);
  return reports.length > 0
    ? reports.flatMap(readMutants)
    : "PIT wrote no report. It is skipped, or found no tests or no code to mutate";
}
