import {
  hasKnownClass,
  isConstantAssertion,
  isGuarded,
  isNeverNull,
  isSettledPair,
} from "./constant_assertions.ts";
import { annotationsOf, type JavaMethod, nameOf } from "./file.ts";
import { type Facts, isFixed, valueOf } from "./fixed.ts";
import { type Call, callOf, childOf, codeOf, enclosing, type Node, nodesIn } from "./syntax.ts";
import { declarationOf, usesOf } from "./variables.ts";

/** The methods of a project's test sources, by name. */
export type Helpers = ReadonlyMap<string, readonly JavaMethod[]>;

/** The test libraries' own assertions. A project may not define these again. */
export const LIBRARY_ASSERTION =
  /^(?:assert(?:True|False|Null|NotNull|Equals|NotEquals|Same|NotSame|ArrayEquals|IterableEquals|LinesMatch|InstanceOf|Throws|ThrowsExactly|That|All)|fail)$/;
const ASSERTS_NOTHING = /^assert(?:All|DoesNotThrow|Timeout\w*|ThatNoException|Softly)$/;
const NOT_A_CHECK = /^(?:as|describedAs|with\w+|using\w+|extracting|doesNotThrowAnyException)$/;
const FLUENT_CHECK =
  /^(?:andExpect(?:All)?|expect(?:Next|Error|Status|Body)\w*|verify(?:Complete|Error\w*))$/;
/** Objects of the test libraries, and those of their methods that can fail a test. */
const CHECKERS: [type: RegExp, methods: RegExp][] = [
  [/ExpectedException/, /^expect(?:Message|Cause)?$/],
  [/MockedStatic|MockRestServiceServer|WireMock|EqualsVerifier/, /^verify$/],
];
const SWALLOWS =
  /Assertion\w*Error|ComparisonFailure|MultipleFailures|(?<![a-z])(?:Error|Throwable)\b/;
const ANY_EXCEPTION = /^(?:Throwable|(?:Runtime|InvocationTarget|ReflectiveOperation)?Exception)$/;
const BOUNDLESS = /MAX_VALUE$|INFINITY$/;
const MOST_HELPER_DEPTH = 4;

/** The assertions that could fail a test, in its body or in the helpers that it calls. */
export function assertionsOf(
  method: JavaMethod,
  helpers: Helpers,
  facts: Facts,
  callers: readonly JavaMethod[] = [],
): Node[] {
  return nodesIn(method.node).flatMap((node) => {
    const mayFail = /^(?:MethodInvocation|AssertStatement|ThrowStatement)$/.test(node.kind);
    if (!mayFail || isCaught(node)) return [];
    if (isFailure(node)) return decisionBehind(node, facts) ?? [];
    if (node.kind === "ThrowStatement") return [];
    if (node.kind === "AssertStatement") {
      return isConstantAssertion(node.children[1]!, facts) ? [] : [node];
    }
    const call = callOf(node);
    const defined = LIBRARY_ASSERTION.test(call.name) ? undefined : helpers.get(call.name);
    if (!defined) return checksSomething(node, call, facts) ? [node] : [];
    if (callers.length === MOST_HELPER_DEPTH) return [];
    const near = defined.filter((helper) => helper.node.source === node.source);
    return (near.length > 0 ? near : defined)
      .filter((helper) => !helper.isTest && helper !== method && !callers.includes(helper))
      .flatMap((helper) =>
        assertionsOf(helper, helpers, fixedIn(helper, call, facts), [...callers, method])
      );
  });
}

/** JUnit 4's and TestNG's way to assert that the code throws. */
export function expectsException({ node }: JavaMethod, facts: Facts): boolean {
  return annotationsOf(node).some((annotation) => /\bexpected(?:Exceptions)?=/.test(annotation)) &&
    callsWithoutThrowing(node, facts);
}

/** Whether a test runs code and drops any exception, which covers lines and checks none. */
export function swallowsExceptions({ node }: JavaMethod): boolean {
  return nodesIn(node, "CatchClause").some((clause) => {
    const [, caught, handler] = clause.children;
    const isNoticed = (part: Node): boolean =>
      /^(?:ThrowStatement|AssertStatement|AssignmentExpression|UpdateExpression)$/.test(
        part.kind,
      ) ||
      (part.kind === "MethodInvocation" && !/^print/.test(callOf(part).name));
    const returns = nodesIn(handler!, "ReturnStatement").length > 0;
    // A handler that returns skips a `fail()` that stands after the `try`.
    const expectsFailure = nodesIn(returns ? clause.parent!.parent! : clause.parent!)
      .some(isFailure);
    return nodesIn(caught!, "TypeName").some((type) => ANY_EXCEPTION.test(codeOf(type))) &&
      !nodesIn(handler!).some(isNoticed) && !expectsFailure &&
      !enclosing(clause).some(({ kind }) => kind === "FinallyClause");
  });
}

function isFailure(node: Node): boolean {
  if (node.kind === "ThrowStatement") return /^thrownew[\w.]*Assertion\w*Error/.test(codeOf(node));
  return node.kind === "MethodInvocation" &&
    /^(?:[\w.]*(?:Assert\w*|TestCase)\.|this\.|super\.)?fail\(/.test(codeOf(node));
}

/** The `if` or `try` that decides whether a `fail()` runs, if the code under test has a say. */
function decisionBehind(failure: Node, facts: Facts): Node | undefined {
  const statement = failure.kind === "ThrowStatement" ? failure : failure.parent!;
  const siblings = statement.parent!.children;
  const earlier = siblings[siblings.indexOf(statement) - 1];
  if (earlier && leavesOnException(earlier, facts)) return earlier;
  const branch = statement.parent!.kind === "Block" ? statement.parent! : statement;
  const decision = branch.parent!;
  const isOpen = decision.kind === "IfStatement"
    ? !isConstantAssertion(decision.children[1]!, facts)
    : /^Try/.test(decision.kind) && statement === branch.children.at(-2) &&
      callsWithoutThrowing({ ...branch, children: branch.children.slice(0, -2) }, facts);
  return isOpen ? decision : undefined;
}

/** `try { pay(); } catch (Oops e) { return; }`, which a `fail()` then follows. */
function leavesOnException(statement: Node, facts: Facts): boolean {
  const body = /^Try/.test(statement.kind) && childOf(statement, "Block");
  return !!body && nodesIn(body, "ReturnStatement").length === 0 &&
    nodesIn(statement, "ReturnStatement").length > 0 && callsWithoutThrowing(body, facts);
}

function fixedIn(helper: JavaMethod, { args }: Call, facts: Facts): Facts {
  const names = childOf(helper.node, "FormalParameters")?.children
    .filter(({ kind }) => kind === "FormalParameter").map(nameOf) ?? [];
  const fixed = names.filter((_, index) => args[index] && isFixed(args[index], facts));
  return { ...facts, fixed: new Set(fixed) };
}

function isCaught(node: Node): boolean {
  return enclosing(node).some(({ kind, parent }) =>
    kind === "Block" && parent!.children.some((clause) =>
      clause.kind === "CatchClause" &&
      nodesIn(clause.children.find((part) => part.kind === "CatchFormalParameter") ?? clause)
        .some((type) => /Type/.test(type.kind) && SWALLOWS.test(codeOf(type)))
    )
  );
}

function checksSomething(node: Node, call: Call, facts: Facts): boolean {
  const { receiver, args } = call;
  const name = call.name === "checkThat" ? "assertThat" : call.name;
  const chain = chainAfter(node);
  if (FLUENT_CHECK.test(name) && receiver) return true;
  if (name === "then" && receiver) {
    return chain.some((one) => /^(?:statusCode|body)$/.test(one.name));
  }
  if (name === "then" && chain.some((one) => /^should/.test(one.name))) return true;
  if (
    receiver &&
    CHECKERS.some(([type, methods]) => methods.test(name) && type.test(typeOf(receiver)))
  ) return true;
  // `account.verify(pin)` is the code under test, not Mockito.
  if (receiver && !isAsserter(receiver)) return false;
  if (/^verifyNo\w+Interactions$|^verifyNoInteractions$/.test(name)) return args.length > 0;
  if (name === "verify") {
    const isWireMock = /RequestedFor\(/.test(codeOf(args.at(-1)));
    return isWireMock || (chain.length > 0 && !/^atLeast\(0\)/.test(codeOf(args[1])));
  }
  if (
    !/^(?:assert[A-Z]|expectThrows$|then$|thenThrownBy$)/.test(name) || ASSERTS_NOTHING.test(name)
  ) return false;

  if (/Throw|Exception|^assertThatCode$/.test(name)) {
    const code = [...args, ...chain.flatMap((one) => one.args)]
      .find(({ kind }) => /^(?:LambdaExpression|MethodReference|Identifier)$/.test(kind));
    return code !== undefined && !/Assertion/.test(codeOf(args[0])) &&
      !chain.some((one) => one.name === "doesNotThrowAnyException") &&
      (code.kind !== "LambdaExpression" || callsWithoutThrowing(code, facts));
  }
  if (/^(?:assertThat|then)$/.test(name) && args.length === 1) {
    return chain.some((check) => !NOT_A_CHECK.test(check.name) && holds(check, args[0]!, facts));
  }
  const count = /^assert(?:True|False|Null|NotNull)$/.test(name) ? 1 : 2;
  const [first, second] = withoutMessage(node, args, count);
  if (!first || (name === "assertEquals" && BOUNDLESS.test(codeOf(args[2])))) return false;
  if (name === "assertInstanceOf") return second !== undefined && !hasKnownClass(second);
  if (name !== "assertThat" || !second) {
    return holds({ name, args: second ? [second] : [] }, first, facts);
  }
  const matcher = second.kind === "MethodInvocation" ? callOf(second) : { name, args: [second] };
  return matcher.name !== "anything" && holds(matcher, first, facts);
}

/** The code that tells a receiver's type: its declaration, or the start of its chain of calls. */
function typeOf(receiver: Node): string {
  const declaration = declarationOf(receiver);
  return codeOf(
    declaration?.kind === "VariableDeclarator" ? declaration.parent : declaration ?? receiver,
  );
}

/** Whether a receiver is a class, or an object that has the libraries' static assertions. */
function isAsserter(receiver: Node): boolean {
  const name = codeOf(receiver);
  const isLocal = declarationOf(receiver)?.parent?.kind === "LocalVariableDeclaration";
  if (isLocal && /new(?:BDD)?SoftAssertions\(/.test(typeOf(receiver))) {
    // Soft assertions only collect their failures.
    return usesOf(declarationOf(receiver)!).some((use) => chainAfter(use)[0]?.name === "assertAll");
  }
  return /(?:^|\.)(?:[A-Z]\w*|softly|inOrder)$/.test(name) ||
    /SoftAssertions|[iI]nOrder|ErrorCollector/.test(typeOf(receiver)) ||
    enclosing(receiver).some((node) =>
      node.kind === "MethodInvocation" && codeOf(node).includes(`assertSoftly(${name}->`)
    );
}

/** Whether a check of `subject` depends on what the code did. */
function holds(check: Pick<Call, "name" | "args">, subject: Node, facts: Facts): boolean {
  if (/notNull/i.test(check.name) && isNeverNull(subject, facts)) return false;
  if (/^isInstanceOf$/.test(check.name) && hasKnownClass(subject)) return false;
  if (isGuarded(check, subject)) return false;
  // Two calls need not give one object, nor different values.
  const comparesCalls = /Same|NotEqual/.test(check.name) &&
    [subject, ...check.args].every((one) => valueOf(one).kind === "MethodInvocation") &&
    valueOf(subject) !== valueOf(check.args[0] ?? subject);
  if (comparesCalls && (/Not/.test(check.name) || !isNeverNull(subject, facts))) return true;
  if (check.args.some((other) => isSettledPair(other, subject, facts))) return false;
  return [subject, ...check.args].some((value) => !isConstantAssertion(value, facts));
}

/** JUnit 4 puts the message first, and the others put it last. */
function withoutMessage(node: Node, args: Node[], count: number): Node[] {
  const endsInTolerance = args.length === 3 && args[2]!.kind === "FloatingPointLiteral";
  const isFirst = args.length > count && !endsInTolerance &&
    (/org\.junit\.Assert\b/.test(node.source) || callOf(node).name === "assertThat");
  return isFirst ? args.slice(1, count + 1) : args.slice(0, count);
}

/** Whether an exception from this code would be the doing of the code under test. */
function callsWithoutThrowing(body: Node, facts: Facts): boolean {
  const nodes = nodesIn(body);
  // A lambda that is handed to the code may throw.
  const isOwn = (node: Node): boolean =>
    (enclosing(node).find(({ kind }) => kind === "LambdaExpression")?.from ?? 0) <= body.from;
  const calls = nodes.filter(({ kind }) => /^(?:MethodInvocation|ObjectCreation)/.test(kind));
  const last = calls.filter(isOwn).reduce((a, b) => b.to > a.to ? b : a, calls[0]!);
  return !nodes.some((node) => node.kind === "ThrowStatement" && isOwn(node)) &&
    last !== undefined && !isFixed(last, facts);
}

/** For `a()` in `a().b().c()`: `b` and `c`. */
function chainAfter(node: Node): Call[] {
  const { parent } = node;
  const isReceiver = parent?.kind === "MethodInvocation" && parent.children[0] === node;
  return isReceiver ? [callOf(parent), ...chainAfter(parent)] : [];
}
