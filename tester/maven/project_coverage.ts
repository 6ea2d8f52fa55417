import { dirname, join, relative, sep } from "node:path";
import { InputError } from "../../core/errors.ts";
import { shellWord } from "../../core/text/shell_word.ts";
import { statOf } from "../../scanners/system/files.ts";
import { HOW_TO_PRODUCE_JACOCO } from "../coverage/jacoco.ts";
import { type Coverage, mergeCoverage } from "../coverage/model.ts";
import {
  aggregateReportOf,
  jacocoDataOf,
  jacocoReportOf,
  readCoverage,
} from "../coverage/report_files.ts";
import { textAt } from "../xml/xml.ts";
import { modulesOf, readPom } from "./poms.ts";

/** A module's folder, and the JaCoCo report of its code. */
export interface ModuleReport {
  folder: string;
  file: string;
}

export interface ProjectCoverage {
  coverage: Coverage;
  /** Modules that have code and no report, and so are missing from the figures. */
  unreported: string[];
}

/** The reports of a project's modules as one, with each module's folder as its group. */
export function mergeModules(project: string, reports: readonly ModuleReport[]): Coverage {
  return mergeCoverage(reports.map(({ folder, file }) => {
    const report = readCoverage(file);
    const route = relative(project, folder).replaceAll(sep, "/");
    const grouped = <T extends { group: string }>(items: T[]): T[] =>
      items.map((item) => ({ ...item, group: route && `${route}/` }));
    const { packages, classes, methods } = report;
    return {
      ...report,
      packages: grouped(packages),
      classes: grouped(classes),
      methods: grouped(methods),
    };
  }));
}

/**
 * Reads a JaCoCo report, or those that a build left in a project's folder.
 *
 * @param confine Returns a path if it may be read, and throws if not.
 */
export function coverageAt(
  path: string,
  confine: (path: string) => string = (given) => given,
): ProjectCoverage {
  const whole = (file: string | undefined, folders: string[] = []): ProjectCoverage => {
    if (file && statOf(file) && !/\.(?:exec|html|csv)$/i.test(file)) {
      return { coverage: readCoverage(confine(file)), unreported: [] };
    }
    throw new InputError(`There is no JaCoCo XML report at "${path}"`, howToReport(folders));
  };
  if (!statOf(path)?.isDirectory) return whole(path);
  const modules = statOf(join(path, "jacoco.xml")) || !statOf(join(path, "pom.xml"))
    ? []
    : modulesOf(readPom(confine(join(path, "pom.xml"))))
      .map((pom) => ({ folder: dirname(confine(pom.path)), id: textAt(pom.xml, "artifactId") }));
  if (modules.length < 2) return whole(aggregateReportOf(path) ?? jacocoReportOf(path), [path]);

  const top = modules[0]!.folder;
  const without = (isReported: (module: typeof modules[0]) => boolean): string[] =>
    modules.filter((one) => statOf(join(one.folder, "src/main/java")) && !isReported(one))
      .map(({ folder }) => relative(top, folder) || ".");
  // Any module may make an aggregate, which holds only the modules that it depends on.
  const candidates = modules.flatMap(({ folder }) => aggregateReportOf(folder) ?? []).map(
    (file) => {
      const { coverage } = whole(file);
      const groups = new Set(coverage.packages.flatMap(({ group }) => group.split("/")));
      return { coverage, unreported: groups.has("") ? [] : without(({ id }) => groups.has(id)) };
    },
  );
  const reports = modules.flatMap(({ folder }) => {
    const file = jacocoReportOf(folder);
    return file ? { folder, file: confine(file) } : [];
  });
  if (reports.length > 0) {
    const unreported = without(({ folder }) => reports.some((one) => one.folder === folder));
    candidates.push({ coverage: mergeModules(top, reports), unreported });
  }
  // Of two that are as whole, an aggregate is taken: it counts tests across modules.
  return candidates.toSorted((a, b) => a.unreported.length - b.unreported.length)[0] ??
    whole(undefined, modules.map(({ folder }) => folder));
}

/** JaCoCo's report goal looks for data in one place, and says nothing if a POM sent it elsewhere. */
function howToReport(modules: string[]): string {
  for (const module of modules) {
    const data = jacocoDataOf(module);
    if (!data) continue;
    const option = `-Djacoco.dataFile=${relative(module, data).replaceAll(sep, "/")}`;
    return `The tests left data. Make a report of it with \`mvn org.jacoco:jacoco-maven-plugin:report ${
      shellWord(option)
    }\`.`;
  }
  return HOW_TO_PRODUCE_JACOCO;
}
