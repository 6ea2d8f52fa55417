import { join } from "node:path";
import type { AdvisorySource } from "../core/advisories/osv.ts";
import { simpleName } from "../core/coverage/java_names.ts";
import { InputError } from "../core/errors.ts";
import { clip, plural } from "../core/printable.ts";
import {
  advisoriesOnlyIn,
  checkTestDependencies,
  checkUpgrade,
  malwareIn,
} from "../core/tester/dependency_checks.ts";
import { type JavaFile, javaFile } from "../core/tester/java/file.ts";
import { withTripwires } from "../core/tester/java/tripwires.ts";
import { checkTestPom, checkUpgradePom, type PomChange } from "../core/tester/pom_changes.ts";
import { rejectEach, rejectIf, type Rejection } from "../core/tester/rejection.ts";
import { type Round, testsSubject } from "../core/tester/report.ts";
import {
  casesOf,
  checkFix,
  checkGain,
  checkGreen,
  checkMutants,
  checkRuns,
  checkTripped,
  witnessesOf,
} from "../core/tester/run_checks.ts";
import { type Area, areaOf, type Change, checkScope } from "../core/tester/scope.ts";
import { labelOf, type NewTest, reviewTests } from "../core/tester/test_changes.ts";
import { parseXml } from "../core/xml.ts";
import { removeTree, writeAtomically } from "../scanners/files.ts";
import {
  measure,
  type Measured,
  mutate,
  precheckOf,
  standingOf,
  type State,
  testFilesIn,
} from "./measure.ts";
import type { Checkout, Workshop } from "./workshop.ts";

/** A round's work, as a commit on top of `before`, and what is needed to judge it. */
export interface Candidate {
  workshop: Workshop;
  before: State;
  commit: string;
  advisories?: AdvisorySource;
  fixBugs: boolean;
  signal: AbortSignal;
  onProgress(step: string): void;
}

export interface Proven extends Pick<Round, "kind" | "proof"> {
  subject: string;
  after: State;
}

export class Rejected extends Error {
  constructor(readonly rejections: Rejection[]) {
    super("The round was rejected");
  }
}

export function insistOn(...checks: Rejection[][]): void {
  if (checks.flat().length > 0) throw new Rejected(checks.flat());
}

/** The diff is judged before any of its code runs, and then in builds of fresh checkouts. */
export async function verifyTests(candidate: Candidate): Promise<Proven> {
  const { workshop, before, commit, signal, onProgress } = candidate;
  const allowed: Area[] = [
    "test",
    "resource",
    "pom",
    ...candidate.fixBugs ? ["source" as const] : [],
  ];
  const changed = await changesWithin(candidate, allowed);
  insistOn((await pomChanges(candidate, changed("pom"))).flatMap(checkTestPom));

  using checkout = await workshop.checkOut(commit);
  const { files, tests } = await readTests(candidate, checkout, changed("test"));
  let { precheck } = before;
  if (changed("pom").length > 0) {
    precheck = await precheckOf(checkout, candidate.advisories, signal);
    insistOn(checkTestDependencies(before.precheck, precheck));
  }

  onProgress("running the tests");
  const build = await measure(checkout, { signal });
  insistOn(checkGreen(build));
  const declared = files.flatMap(({ methods }) => methods).filter(({ isTest }) => isTest);
  insistOn(checkRuns(before.build, build, tests, declared));
  const isFix = changed("source").length > 0;
  const witnesses = isFix ? await proveFix(candidate, changed("source"), tests, build) : [];
  if (!isFix) insistOn(checkGain(before.build.coverage, build.coverage));
  await proveAssertions(candidate, files, tests, build);

  const after = {
    ...before,
    commit,
    precheck,
    build,
    mutants: await mutantsOf(candidate, checkout),
  };
  if (after.mutants) insistOn(checkMutants(before.mutants!, after.mutants));
  if (!isFix) {
    const subject = testsSubject(tests.length, standingOf(before), standingOf(after));
    return { kind: "tests", subject, proof: [], after };
  }
  const classes = changed("source").map(({ path }) => path.replace(/^.*\/|\.java$/g, ""));
  return {
    kind: "fix",
    subject: clip(`fix: correct ${classes.join(", ")}, shown by ${witnesses[0]!.name}`, 100),
    proof: witnesses.map((test) => `${labelOf(test)} fails before this change and passes after it`),
    after,
  };
}

export async function verifyUpgrade(candidate: Candidate): Promise<Proven> {
  const { workshop, before, commit, signal, onProgress } = candidate;
  const changed = await changesWithin(candidate, ["pom"]);
  insistOn((await pomChanges(candidate, changed("pom"))).flatMap(checkUpgradePom));

  using checkout = await workshop.checkOut(commit);
  onProgress("checking dependencies");
  const precheck = await precheckOf(checkout, candidate.advisories, signal);
  insistOn(
    checkUpgrade(before.precheck, precheck),
    rejectEach("advisory-added", malwareIn(precheck)),
  );
  onProgress("running the tests");
  const build = await measure(checkout, { signal });
  insistOn(checkGreen(build));
  insistOn(checkRuns(before.build, build, [], []));

  const gone = advisoriesOnlyIn(before.precheck, precheck);
  return {
    kind: "deps",
    subject: `build: upgrade dependencies to remove ${plural(gone.length, "advisory finding")}`,
    proof: [
      ...gone.map((one) => `Gone: ${one.vulnerability_id} in ${one.dependency}:${one.version}`),
      `Advisories: ${before.precheck.report!.vulnerabilities.length} -> ${
        precheck.report!.vulnerabilities.length
      }`,
    ],
    after: { ...before, commit, precheck, build, mutants: await mutantsOf(candidate, checkout) },
  };
}

async function changesWithin(
  { workshop, before, commit }: Candidate,
  allowed: Area[],
): Promise<(area: Area) => Change[]> {
  const changes = await workshop.changes(before.commit, commit);
  insistOn(checkScope(changes, before.poms, allowed));
  return (area) => changes.filter(({ path }) => areaOf(path, before.poms) === area);
}

function pomChanges(
  { workshop, before, commit }: Candidate,
  changes: Change[],
): Promise<PomChange[]> {
  return Promise.all(changes.map(async ({ path }) => {
    const [old, now] = await Promise.all(
      [before.commit, commit].map((at) => workshop.read(at, path)),
    );
    const parse = (text: string): PomChange["after"] => parseXml(text, path, ["project"], "");
    try {
      return { path, before: parse(old!), after: parse(now!) };
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      throw new Rejected([{ code: "tests-fail", detail: error.message }]);
    }
  }));
}

async function readTests(
  { workshop, before }: Candidate,
  checkout: Checkout,
  changes: Change[],
): Promise<{ files: JavaFile[]; tests: NewTest[] }> {
  const files = testFilesIn(checkout).map(({ path, text }) => javaFile(path, text));
  const pairs = await Promise.all(changes.map(async ({ path, status }) => ({
    before: status === "added"
      ? undefined
      : javaFile(path, await workshop.read(before.commit, path)),
    after: files.find((file) => file.path === path)!,
  })));
  const mainClasses = new Set(before.build.coverage.classes.map(({ name }) => name));
  const { tests, rejections } = reviewTests(pairs, files, mainClasses);
  insistOn(rejections);
  return { files, tests };
}

/** Runs the new tests' classes on the candidate with some files replaced. Null removes one. */
async function runAltered(
  { workshop, before, commit, signal }: Candidate,
  files: [path: string, text: string | null][],
  tests: NewTest[],
  build: Measured,
): Promise<Measured> {
  using checkout = await workshop.checkOut(commit);
  for (const [path, text] of files) {
    if (text === null) removeTree(join(checkout.project, path));
    else writeAtomically(join(checkout.project, path), text);
  }
  const classes = tests.flatMap((test) => [test, ...casesOf(test, before.build, build)])
    .map((one) => simpleName(one.class.split("$")[0]!)).filter((name) =>
      /^[\p{L}\d_]+$/u.test(name)
    );
  return await measure(checkout, { signal, only: [...new Set(classes)].join(",") });
}

async function proveAssertions(
  candidate: Candidate,
  files: JavaFile[],
  tests: NewTest[],
  build: Measured,
): Promise<void> {
  const asserting = tests.filter(({ assertions }) => assertions.length > 0);
  if (asserting.length === 0) return;
  candidate.onProgress("making the new assertions fail");
  const assertions = asserting.flatMap((test) => test.assertions);
  const wired = files.flatMap((file): [string, string][] => {
    const text = withTripwires(file, assertions);
    return text === undefined ? [] : [[file.path, text]];
  });
  const tripped = await runAltered(candidate, wired, asserting, build);
  insistOn(checkTripped(asserting, candidate.before.build, tripped));
}

async function proveFix(
  candidate: Candidate,
  sources: Change[],
  tests: NewTest[],
  build: Measured,
): Promise<NewTest[]> {
  const { workshop, before, commit } = candidate;
  const edits = sources.map(({ path }) => workshop.editOf(before.commit, commit, path));
  insistOn(checkFix(await Promise.all(edits), before.build.coverage, build.coverage));
  candidate.onProgress("running the new tests without the fix");
  const originals = sources.map(async ({ path, status }): Promise<[string, string | null]> => [
    path,
    status === "added" ? null : await workshop.read(before.commit, path),
  ]);
  const unfixed = await runAltered(candidate, await Promise.all(originals), tests, build);
  const witnesses = witnessesOf(tests, before.build, unfixed);
  const cause = unfixed.cases.length === 0 ? "do not compile" : "also pass";
  insistOn(
    rejectIf(witnesses.length === 0, "fix-unproven", `The new tests ${cause} without the change`),
  );
  return witnesses;
}

async function mutantsOf(candidate: Candidate, checkout: Checkout): Promise<State["mutants"]> {
  if (!candidate.before.mutants) return undefined;
  candidate.onProgress("running PIT");
  const mutants = await mutate(checkout, candidate.signal);
  if (typeof mutants !== "string") return mutants;
  throw new Rejected([{ code: "no-mutant-killed", detail: mutants }]);
}
