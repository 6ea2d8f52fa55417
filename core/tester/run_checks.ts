import { type Counter, type Coverage, methodKey, showCounter } from "../coverage/model.ts";
import { type Mutant, mutationTotals } from "../coverage/pit.ts";
import { hasFailed, showFailure, type TestCase } from "../coverage/surefire.ts";
import { rejectEach, rejectIf, type Rejection } from "./rejection.ts";
import { labelOf, type NewTest } from "./test_changes.ts";

/** What a build of one commit showed. */
export interface Build {
  green: boolean;
  errors: string[];
  cases: TestCase[];
}

type Named = Pick<NewTest, "class" | "name">;

const MOST_FIX_LINES = 60;

/** Surefire adds parameters and an index to the name: `ships(int)[2]`. */
function methodOf({ class: className, name }: TestCase): Named {
  return { class: className, name: name.replace(/[([{ ].*/s, "") };
}

/** A test's runs. One that is inherited or nested may be reported under another class. */
export function casesOf(test: Named, before: Build, after: Build): TestCase[] {
  const named = after.cases.filter((one) => methodOf(one).name === test.name);
  const own = named.filter((one) => one.class === test.class);
  const known = new Set(before.cases.map(methodOf).map(labelOf));
  return own.length > 0 ? own : named.filter((one) => !known.has(labelOf(methodOf(one))));
}

export function checkGreen({ green, errors, cases }: Build): Rejection[] {
  const failures = cases.filter(hasFailed).map(showFailure);
  const details = [...failures, ...errors, "The build failed"];
  return green ? [] : rejectEach("tests-fail", details.slice(0, Math.max(1, details.length - 1)));
}

/** Every test that passed still does, every new one passes, and nothing else began to run. */
export function checkRuns(
  before: Build,
  after: Build,
  added: readonly Named[],
  declared: readonly Named[],
): Rejection[] {
  const passes = ({ cases }: Build): Map<string, TestCase[]> =>
    Map.groupBy(
      cases.filter(({ outcome }) => outcome !== "skipped"),
      (one) => labelOf(methodOf(one)),
    );
  const [old, now] = [passes(before), passes(after)];
  const names = new Set(declared.map(({ name }) => name));
  const runs = added.map((test) => ({ label: labelOf(test), cases: casesOf(test, before, after) }));
  const having = (outcome: TestCase["outcome"]): string[] =>
    runs.filter(({ cases }) => cases.some((one) => one.outcome === outcome)).map((one) =>
      one.label
    );
  return [
    ...rejectEach(
      "test-removed",
      [...old].filter(([label, cases]) => (now.get(label)?.length ?? 0) < cases.length)
        .map(([label]) => `${label} no longer runs`),
    ),
    ...rejectEach("test-disabled", having("skipped").map((label) => `${label} was skipped`)),
    ...rejectEach("tests-fail", having("flaky").map((label) => `${label} passed only on a rerun`)),
    ...rejectEach("test-not-run", [
      ...runs.filter(({ cases }) => cases.length === 0).map(({ label }) => `${label} did not run`),
      ...[...now].filter(([label, [one]]) => !old.has(label) && !names.has(methodOf(one!).name))
        .map(([label]) => `${label} ran, but is not a @Test method that could be checked`),
    ]),
  ];
}

/** With the source unchanged, the same code must be measured, and more of it must run. */
export function checkGain({ totals: before }: Coverage, { totals: after }: Coverage): Rejection[] {
  const size = ({ covered, missed }: Counter): number => covered + missed;
  if (size(before.instruction) !== size(after.instruction)) {
    return [{ code: "tampering", detail: "The report measures other code than before" }];
  }
  const lines = after.line.covered - before.line.covered;
  const branches = after.branch.covered - before.branch.covered;
  return rejectIf(
    lines < 0 || lines + branches <= 0,
    "no-coverage-gain",
    `Lines went from ${showCounter(before.line)} to ${showCounter(after.line)}`,
  );
}

/** @param tripped The build in which every assertion of the new tests was made to fail. */
export function checkTripped(
  tests: readonly NewTest[],
  before: Build,
  tripped: Build,
): Rejection[] {
  if (tripped.cases.length === 0) {
    const detail = `Write assertions as plain statements. ${tripped.errors.slice(0, 2).join(" ")}`;
    return [{ code: "assertion-unreached", detail }];
  }
  return rejectEach(
    "assertion-unreached",
    tests.filter((test) => !casesOf(test, before, tripped).some(hasFailed))
      .map((test) => `${labelOf(test)} passes even when its assertions are made to fail`),
  );
}

/** A source file's part in a fix. */
export interface SourceEdit {
  path: string;
  addedLines: number[];
  removedCount: number;
}

/** A fix is small, its new lines run, and it does not raise coverage by dropping code. */
export function checkFix(
  edits: readonly SourceEdit[],
  before: Coverage,
  after: Coverage,
): Rejection[] {
  const size = edits.reduce((sum, edit) => sum + edit.addedLines.length + edit.removedCount, 0);
  const remaining = new Set(after.methods.map(methodKey));
  const unrun = edits.flatMap(({ path, addedLines }) =>
    after.files.filter((file) => path.endsWith(`src/main/java/${file.path}`))
      .flatMap(({ missed_lines }) => addedLines.filter((line) => missed_lines.includes(line)))
      .map((line) => `No test runs the changed line ${path}:${line}`)
  );
  return [
    ...rejectEach("fix-unproven", [
      ...size > MOST_FIX_LINES ? [`It changes ${size} lines; the limit is ${MOST_FIX_LINES}`] : [],
      ...before.methods.filter((method) => !remaining.has(methodKey(method)))
        .map((method) => `${method.class}.${method.signature} is gone from the report`),
      ...unrun,
    ]),
    ...rejectIf(
      after.totals.line.missed > before.totals.line.missed,
      "no-coverage-gain",
      "More lines are missed than before",
    ),
  ];
}

/** The new tests that fail on the old source. A test that does not compile there proves nothing. */
export function witnessesOf(tests: readonly NewTest[], before: Build, unfixed: Build): NewTest[] {
  return tests.filter((test) => casesOf(test, before, unfixed).some(hasFailed));
}

export function checkMutants(before: readonly Mutant[], after: readonly Mutant[]): Rejection[] {
  const [old, now] = [mutationTotals(before), mutationTotals(after)];
  // A fix may add mutants, which must not be left alive.
  const isBetter = now.detected > old.detected &&
    now.mutants - now.detected <= old.mutants - old.detected;
  const detail = `PIT detected ${old.detected} mutants before and ${now.detected} after`;
  return rejectIf(!isBetter, "no-mutant-killed", detail);
}
