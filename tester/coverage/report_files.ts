import { join } from "node:path";
import { InputError } from "../../core/errors.ts";
import { statOf, walk } from "../../scanners/system/files.ts";
import { readXml } from "../xml/xml_file.ts";
import { coverageOf, HOW_TO_PRODUCE_JACOCO } from "./jacoco.ts";
import type { Coverage } from "./model.ts";
import { HOW_TO_PRODUCE_PIT, type Mutant, mutantsOf } from "./pit.ts";
import { type TestCase, testCasesOf } from "./surefire.ts";

export const PIT_REPORTS = "target/pit-reports";
export const SUREFIRE_REPORTS = "target/surefire-reports";

const AGGREGATE_PLACES = ["jacoco.xml", "target/site/jacoco-aggregate/jacoco.xml"];
const OWN_PLACES = [
  "target/site/jacoco/jacoco.xml",
  "build/reports/jacoco/test/jacocoTestReport.xml",
];

function firstAt(folder: string, places: string[]): string | undefined {
  return places.map((place) => join(folder, place)).find(statOf);
}

/** The newest file with such a name below a folder, which a POM or a timestamp may have chosen. */
function newestBelow(folder: string, name: RegExp): string | undefined {
  if (!statOf(folder)?.isDirectory) return undefined;
  const timeOf = (path: string): number => statOf(path)?.mtime?.getTime() ?? 0;
  return [...walk(folder, (entry) => !/classes$|aggregate$/.test(entry.name))]
    .filter((entry) => name.test(entry.name)).map(({ path }) => path)
    .sort((a, b) => timeOf(b) - timeOf(a))[0];
}

/** A report on several modules, or one that was copied into the folder. */
export function aggregateReportOf(folder: string): string | undefined {
  return firstAt(folder, AGGREGATE_PLACES);
}

/** The report on one module's own code. */
export function jacocoReportOf(module: string): string | undefined {
  return firstAt(module, OWN_PLACES) ?? newestBelow(join(module, "target"), /^jacoco\.xml$/);
}

/** JaCoCo's binary data, wherever below `target` the POM sent it. */
export function jacocoDataOf(module: string): string | undefined {
  return newestBelow(join(module, "target"), /\.exec$/);
}

export function pitReportOf(module: string): string | undefined {
  return firstAt(module, ["mutations.xml"]) ??
    newestBelow(join(module, PIT_REPORTS), /^mutations\.xml$/);
}

/** The report itself, or the newest below a project's folder. */
export function findPit(path: string): string {
  const found = statOf(path)?.isDirectory ? pitReportOf(path) : path;
  if (found && statOf(found) && !/\.(?:html|csv)$/i.test(found)) return found;
  throw new InputError(`There is no PIT XML report at "${path}"`, HOW_TO_PRODUCE_PIT);
}

export function readCoverage(file: string): Coverage {
  return coverageOf(readXml(file, ["report"], HOW_TO_PRODUCE_JACOCO), file);
}

export function readMutants(file: string): Mutant[] {
  return mutantsOf(readXml(file, ["mutations"], HOW_TO_PRODUCE_PIT), file);
}

export function readTestCases(module: string): TestCase[] {
  const folder = join(module, SUREFIRE_REPORTS);
  if (!statOf(folder)) return [];
  return [...Deno.readDirSync(folder)]
    .filter(({ name, isFile }) => isFile && /^TEST-.*\.xml$/.test(name))
    .map(({ name }) => join(folder, name)).sort()
    .flatMap((file) => testCasesOf(readXml(file, ["testsuite"], "Run the tests again.")));
}
