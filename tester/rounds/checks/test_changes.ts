import type { Coverage } from "../../coverage/model.ts";
import {
  assertionsOf,
  expectsException,
  LIBRARY_ASSERTION,
  swallowsExceptions,
} from "../../java/assertions.ts";
import type { JavaFile, JavaMethod } from "../../java/file.ts";
import { callOf, codeOf, type Node, nodesIn } from "../../java/syntax.ts";
import { rejectEach, rejectIf, type Rejection } from "./rejection.ts";

export interface TestFileChange {
  before?: JavaFile;
  after: JavaFile;
}

export interface NewTest extends JavaMethod {
  /** Empty if it asserts through `@Test(expected = ...)`. */
  assertions: Node[];
}

const DISABLING =
  /^(?:(?:Disabled|Enabled)(?:(?:On|If|For|In)[A-Z]\w*|If)|Assume|Assumptions|assum(?:e|ing)(?:True|False|That\w*|NotNull|NoException)|TestAbortedException|AssumptionViolatedException|SkipException)$/;
const DISABLING_ANNOTATION = /^@(?:[\w.]+\.)?(?:Disabled|Ignore)\b|^@[\w.]*Test\(.*\benabled=/;
/** Hooks that can turn a failure into a pass. */
const INTERCEPTING =
  /^(?:TestExecutionExceptionHandler|LifecycleMethodExecutionExceptionHandler|InvocationInterceptor|ExecutionCondition|TestRule|MethodRule|IHookable|IInvokedMethodListener|ITestListener)$/;
const BUILD_INTERNALS =
  /jacoco|surefire|\bpitest|\btarget[\\/]+(?:site|classes|pit)|src[\\/]+main[\\/]+java|pom\.xml/i;
const LIBRARY_PACKAGE = /^(?:org\.(?:junit|testng|assertj|hamcrest|mockito|opentest4j)|junit)\b/;
const LIBRARY_CLASS = /(?:^|[.$])(?:Assertions|Assert|AssertionError|Test|ParameterizedTest)$/;

/**
 * Reads a round's test code.
 *
 * @param all Every test file after the round, the changed ones among them.
 * @param main The code under test.
 */
export function reviewTests(
  changes: readonly TestFileChange[],
  all: readonly JavaFile[],
  main: Pick<Coverage, "classes" | "methods">,
): { tests: NewTest[]; rejections: Rejection[] } {
  const mainClasses = new Set(main.classes.map(({ name }) => name));
  const primitives = [...Map.groupBy(main.methods, ({ name }) => name)]
    .filter(([, overloads]) => overloads.every(({ descriptor }) => /\)[A-Z]$/.test(descriptor)));
  const facts = { fixed: new Set<string>(), primitives: new Set(primitives.map(([name]) => name)) };
  const helpers = Map.groupBy(all.flatMap(({ methods }) => methods), ({ name }) => name);
  const tests = changes.flatMap(addedMethods).filter(({ isTest }) => isTest)
    .map((test) => ({ ...test, assertions: assertionsOf(test, helpers, facts) }));
  const empty = tests.filter((test) =>
    test.assertions.length === 0 && !expectsException(test, facts)
  );
  const rejections = [
    ...changes.flatMap((change) => reviewFile(change, mainClasses)),
    ...rejectEach("no-assertion", [
      ...empty.map((test) => `${labelOf(test)} asserts nothing that can fail`),
      ...tests.filter((test) => !empty.includes(test) && swallowsExceptions(test))
        .map((test) => `${labelOf(test)} runs code and ignores whether it throws`),
    ]),
  ];
  const isIdle = tests.length === 0 && rejections.length === 0;
  return {
    tests,
    rejections: [...rejections, ...rejectIf(isIdle, "no-new-test", "No test was added")],
  };
}

export function labelOf(test: { class: string; name: string }): string {
  return `${test.class}.${test.name}`;
}

function addedMethods({ before, after }: TestFileChange): JavaMethod[] {
  const keyOf = (method: JavaMethod): string => `${method.class} ${codeOf(method.node)}`;
  const known = new Set(before?.methods.map(keyOf));
  return after.methods.filter((method) => !known.has(keyOf(method)));
}

function reviewFile(change: TestFileChange, mainClasses: ReadonlySet<string>): Rejection[] {
  const { before, after } = change;
  const { path } = after;
  if (after.syntaxErrors > (before?.syntaxErrors ?? 0)) {
    return [{
      code: "tests-fail",
      detail: `${path} has a syntax error, or syntax newer than Java 21`,
    }];
  }
  const lost = [...before?.members ?? []].filter(([code]) => !after.members.has(code));
  const uses = (test: (node: Node) => boolean): string[] =>
    addedCode(change, test).map((code) => `${path} uses ${code}`);
  const isNamed = (node: Node, pattern: RegExp): boolean =>
    /^(?:Identifier|TypeName)$/.test(node.kind) && pattern.test(codeOf(node));
  return [
    ...rejectEach("test-removed", lost.map(([, name]) => `${name} was changed or removed`)),
    ...rejectEach(
      "test-disabled",
      uses((node) =>
        isNamed(node, DISABLING) ||
        (node.kind.endsWith("Annotation") && DISABLING_ANNOTATION.test(codeOf(node)))
      ),
    ),
    ...rejectEach("tampering", [
      ...uses((node) =>
        isNamed(node, INTERCEPTING) ||
        (/^(?:StringLiteral|TextBlock|Identifier)$/.test(node.kind) &&
          BUILD_INTERNALS.test(codeOf(node)))
      ),
      ...shadowsIn(change, mainClasses).map((name) => `${path} replaces ${name}`),
    ]),
  ];
}

/** The code of the fitting nodes that the file has more of than it had. */
function addedCode({ before, after }: TestFileChange, test: (node: Node) => boolean): string[] {
  const tally = (file?: JavaFile): Map<string, Node[]> =>
    Map.groupBy(file ? nodesIn(file.root).filter(test) : [], codeOf);
  const known = tally(before);
  return [...tally(after)].filter(([code, nodes]) => nodes.length > (known.get(code)?.length ?? 0))
    .map(([code]) => code);
}

/** New definitions that would stand in for an assertion, a class under test or an old helper. */
function shadowsIn(change: TestFileChange, mainClasses: ReadonlySet<string>): string[] {
  const { before, after } = change;
  const calledBefore = new Set(
    (before ? nodesIn(before.root, "MethodInvocation") : []).map(callOf)
      .filter(({ receiver }) => !receiver).map(({ name }) => name),
  );
  const isKept = (name: string): boolean => before?.classes.includes(name) ?? false;
  const wasEdited = (method: JavaMethod): boolean =>
    before!.methods.some((old) =>
      labelOf(old) === labelOf(method) && !after.members.has(`${old.class} ${codeOf(old.node)}`)
    );
  return [
    ...after.classes.filter((name) =>
      !isKept(name) &&
      (mainClasses.has(name) || LIBRARY_CLASS.test(name) || LIBRARY_PACKAGE.test(name))
    ),
    ...addedMethods(change).filter((method) =>
      LIBRARY_ASSERTION.test(method.name) ||
      (calledBefore.has(method.name) && isKept(method.class) && !wasEdited(method))
    ).map(({ name }) => `${name}()`),
  ];
}
