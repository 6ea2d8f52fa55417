import { dirname, join } from "node:path";
import { statOf, walk } from "../../scanners/system/files.ts";
import { jacocoReportOf, readTestCases } from "../coverage/report_files.ts";
import { hasFailed, type TestCase } from "../coverage/surefire.ts";
import { BuildLog } from "./build_log.ts";
import { forgetEarlierRun, gatherData, hasData } from "./execution_data.ts";
import { jacocoPlugin } from "./plugins.ts";
import type { Pom } from "./poms.ts";
import type { ModuleReport } from "./project_coverage.ts";
import { runMaven } from "./run.ts";

export interface TestRun {
  /** Maven succeeded, every test class reported, and no test failed. */
  green: boolean;
  /** Maven's errors, such as the compiler's. */
  errors: string[];
  cases: TestCase[];
  /** The JaCoCo reports that this run wrote. */
  reports: ModuleReport[];
  /** Tests ran, but JaCoCo's agent was not in their JVM. */
  lacksAgent: boolean;
  /** What to know before writing a test for this build. */
  advice: string[];
  /** The short names of the plugins that the build called. */
  plugins: Set<string>;
}

export interface TestOptions {
  signal: AbortSignal;
  /** A pattern for Surefire's `-Dtest`. */
  only?: string;
  /** Further arguments for Maven. */
  extra?: string[];
}

export const HOW_TO_ATTACH_JACOCO =
  "Surefire must fork a JVM, and its <argLine>, if it has one, must hold @{argLine} or the property that JaCoCo's plugin sets.";

/** The classes that Surefire runs unless the POM names others. */
const TEST_FILE = /^(?:Test\w*|\w*(?:Tests?|TestCase))\.java$/;
const NONE_RAN =
  "Surefire ran none of the project's tests. Check that they are not skipped, and that its version fits JUnit's: JUnit 5 needs 2.22, and JUnit 5.12 needs 3.0";

/** Runs the tests of a project, given as its POM and then its modules, under JaCoCo. */
export async function runTests(
  modules: Pom[],
  { signal, only, extra = [] }: TestOptions,
): Promise<TestRun> {
  const folders = modules.map(({ path }) => dirname(path));
  folders.forEach(forgetEarlierRun);
  const jacoco = jacocoPlugin(modules.map(({ xml }) => xml));
  const args = [
    `${jacoco}:prepare-agent`,
    "test",
    `${jacoco}:report`,
    // Failures are read from the reports; every module's are wanted, and its coverage too.
    "-Dmaven.test.failure.ignore=true",
    "--fail-at-end",
    ...only
      ? [
        `-Dtest=${withNestedClasses(only)}`,
        "-Dsurefire.failIfNoSpecifiedTests=false",
        "-DfailIfNoTests=false",
        // A few tests cannot meet the project's coverage rules.
        "-Djacoco.haltOnFailure=false",
      ]
      : [],
    // Modules built side by side would mix their lines in the log.
    "--threads=1",
    ...extra,
  ];
  const log = new BuildLog();
  const top = modules[0]!.path;
  let { success, errors } = await runMaven(top, args, signal, (line) => log.read(line));
  if (success && modules.filter((module) => gatherData(module, log)).length > 0) {
    ({ success, errors } = await runMaven(top, [`${jacoco}:report`], signal));
  }
  const cases = folders.flatMap(readTestCases);
  const unfinished = unfinishedClasses(log, folders);
  const isUnexplained = unfinished.length > 0 || !cases.some(hasFailed);
  // Why the reports of a build that Maven let pass may not tell the whole of it.
  const gaps = [
    ...unfinished.map((name) => `${name} started and never reported`),
    ...success && log.ignoredFailure && isUnexplained ? [log.ignoredFailure] : [],
    ...success && !only && cases.length === 0 && folders.some(declaresTests) ? [NONE_RAN] : [],
  ];
  const old = log.oldSurefire;
  return {
    green: success && gaps.length === 0 && !cases.some(hasFailed),
    errors: [...gaps, ...errors],
    cases,
    reports: folders.flatMap((folder) => {
      const file = jacocoReportOf(folder);
      return file ? { folder, file } : [];
    }),
    lacksAgent: success && cases.length > 0 && !folders.some(hasData),
    plugins: log.plugins,
    advice: old ? [`This build's Surefire ${old} does not run JUnit 5 tests. Use JUnit 4.`] : [],
  };
}

/** Before 3.0, Surefire leaves out the `@Nested` classes of a class that is named. */
function withNestedClasses(pattern: string): string {
  return pattern.split(",").flatMap((one) =>
    /^[\w./]+$/.test(one.trim()) ? [one, `${one.trim()}$*`] : one
  )
    .join(",");
}

/** A test's own output can look like Surefire's, so only the names of real classes count. */
function unfinishedClasses(log: BuildLog, folders: string[]): string[] {
  return [...log.unfinished].filter((name) =>
    folders.some((folder) =>
      statOf(join(folder, "target/test-classes", `${name.replaceAll(".", "/")}.class`))
    )
  );
}

function declaresTests(module: string): boolean {
  const folder = join(module, "src/test/java");
  return !!statOf(folder) && walk(folder).some(({ name, path, isFile }) => {
    const text = isFile && TEST_FILE.test(name) ? Deno.readTextFileSync(path) : "";
    return /^\s*@Test\b/m.test(text) && !/\babstract\s+class\b/.test(text);
  });
}
