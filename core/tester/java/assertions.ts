import { annotationsOf, type JavaMethod, nameOf } from "./file.ts";
import { areSame, type FixedParameters, isFixed, isForegone, isNeverNull } from "./foregone.ts";
import { type Call, callOf, childOf, codeOf, enclosing, type Node, nodesIn } from "./syntax.ts";

/** The methods of a project's test sources, by name. */
export type Helpers = ReadonlyMap<string, readonly JavaMethod[]>;

/** The test libraries' own assertions. A project may not define these again. */
export const LIBRARY_ASSERTION =
  /^(?:assert(?:True|False|Null|NotNull|Equals|NotEquals|Same|NotSame|ArrayEquals|IterableEquals|LinesMatch|InstanceOf|Throws|ThrowsExactly|That|All)|fail)$/;
const ASSERTS_NOTHING = /^assert(?:All|DoesNotThrow|Timeout\w*|ThatNoException|Softly)$/;
const NOT_A_CHECK = /^(?:as|describedAs|with\w+|using\w+|extracting|doesNotThrowAnyException)$/;
const FLUENT_CHECK = /^(?:andExpect(?:All)?|expect(?:Next|Error|Status|Body)\w*|verifyComplete)$/;
const SWALLOWS =
  /Assertion\w*Error|ComparisonFailure|MultipleFailures|(?<![a-z])(?:Error|Throwable)\b/;
const MOST_HELPER_DEPTH = 4;

/** The assertions that could fail a test, in its body or in the helpers that it calls. */
export function assertionsOf(
  method: JavaMethod,
  helpers: Helpers,
  fixed: FixedParameters = new Set(),
  callers: readonly JavaMethod[] = [],
): Node[] {
  return nodesIn(method.node).flatMap((node) => {
    if (!/^(?:MethodInvocation|AssertStatement)$/.test(node.kind) || isCaught(node)) return [];
    if (node.kind === "AssertStatement") return isForegone(node.children[1]!, fixed) ? [] : [node];
    const call = callOf(node);
    const defined = LIBRARY_ASSERTION.test(call.name) ? undefined : helpers.get(call.name);
    if (!defined) return checksSomething(node, call, fixed) ? [node] : [];
    if (callers.length === MOST_HELPER_DEPTH) return [];
    const near = defined.filter((helper) => helper.node.source === node.source);
    return (near.length > 0 ? near : defined)
      .filter((helper) => !helper.isTest && helper !== method && !callers.includes(helper))
      .flatMap((helper) =>
        assertionsOf(helper, helpers, fixedIn(helper, call, fixed), [...callers, method])
      );
  });
}

/** JUnit 4's and TestNG's way to assert that the code throws. */
export function expectsException({ node }: JavaMethod): boolean {
  return annotationsOf(node).some((annotation) => /\bexpected(?:Exceptions)?=/.test(annotation)) &&
    callsWithoutThrowing(node, new Set());
}

function fixedIn(helper: JavaMethod, { args }: Call, fixed: FixedParameters): FixedParameters {
  const names = childOf(helper.node, "FormalParameters")?.children
    .filter(({ kind }) => kind === "FormalParameter").map(nameOf) ?? [];
  return new Set(names.filter((_, index) => args[index] && isFixed(args[index], fixed)));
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

function checksSomething(node: Node, call: Call, fixed: FixedParameters): boolean {
  const { name, receiver, args } = call;
  const chain = chainAfter(node);
  if (FLUENT_CHECK.test(name) && receiver) return true;
  if (name === "then" && receiver) {
    return chain.some((one) => /^(?:statusCode|body)$/.test(one.name));
  }
  // `account.verify(pin)` is the code under test, not Mockito.
  if (receiver && !/(?:^|\.)(?:[A-Z]\w*|softly|inOrder)$/.test(codeOf(receiver))) return false;
  if (/^verifyNo\w+Interactions$|^verifyNoInteractions$/.test(name)) return args.length > 0;
  if (name === "verify") return chain.length > 0 && !/^atLeast\(0\)/.test(codeOf(args[1]));
  if (!/^(?:assert[A-Z]|expectThrows$)/.test(name) || ASSERTS_NOTHING.test(name)) return false;

  if (/Throw|Exception|^assertThatCode$/.test(name)) {
    const code = [...args, ...chain.flatMap((one) => one.args)]
      .find(({ kind }) => /^(?:LambdaExpression|MethodReference|Identifier)$/.test(kind));
    return code !== undefined && !/Assertion/.test(codeOf(args[0])) &&
      !chain.some((one) => one.name === "doesNotThrowAnyException") &&
      (code.kind !== "LambdaExpression" || callsWithoutThrowing(code, fixed));
  }
  if (name === "assertThat" && args.length === 1) {
    return chain.some((check) => !NOT_A_CHECK.test(check.name) && holds(check, args[0]!, fixed));
  }
  const count = /^assert(?:True|False|Null|NotNull)$/.test(name) ? 1 : 2;
  const [first, second] = withoutMessage(node, args, count);
  if (!first) return false;
  if (name === "assertInstanceOf") return second !== undefined && !isNeverNull(second);
  if (name !== "assertThat" || !second) {
    return holds({ name, args: second ? [second] : [] }, first, fixed);
  }
  const matcher = second.kind === "MethodInvocation" ? callOf(second) : { name, args: [second] };
  return matcher.name !== "anything" && holds(matcher, first, fixed);
}

/** Whether a check of `subject` depends on what the code did. */
function holds(check: Pick<Call, "name" | "args">, subject: Node, fixed: FixedParameters): boolean {
  if (/notNull/i.test(check.name) && isNeverNull(subject)) return false;
  if (check.args.some((other) => areSame(other, subject))) return false;
  return [subject, ...check.args].some((value) => !isForegone(value, fixed));
}

/** JUnit 4 puts the message first, and the others put it last. */
function withoutMessage(node: Node, args: Node[], count: number): Node[] {
  const endsInTolerance = args.length === 3 && args[2]!.kind === "FloatingPointLiteral";
  const isFirst = args.length > count && !endsInTolerance &&
    (/org\.junit\.Assert\b/.test(node.source) || callOf(node).name === "assertThat");
  return isFirst ? args.slice(1, count + 1) : args.slice(0, count);
}

function callsWithoutThrowing(body: Node, fixed: FixedParameters): boolean {
  const nodes = nodesIn(body);
  return !nodes.some(({ kind }) => kind === "ThrowStatement") &&
    nodes.some((one) =>
      /^(?:MethodInvocation|ObjectCreation)/.test(one.kind) && !isFixed(one, fixed)
    );
}

/** For `a()` in `a().b().c()`: `b` and `c`. */
function chainAfter(node: Node): Call[] {
  const { parent } = node;
  const isReceiver = parent?.kind === "MethodInvocation" && parent.children[0] === node;
  return isReceiver ? [callOf(parent), ...chainAfter(parent)] : [];
}
