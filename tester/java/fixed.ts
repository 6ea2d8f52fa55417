import { nameOf } from "./file.ts";
import { callOf, codeOf, enclosing, type Node, nodesIn, perNode } from "./syntax.ts";
import { declarationOf, onlyValueOf, usesOf } from "./variables.ts";

/** What is known of a test's values beyond its own text. */
export interface Facts {
  /** The parameters of a helper that its caller filled with constants. */
  fixed: ReadonlySet<string>;
  /** The names of the methods under test that return a primitive, and so never null. */
  primitives: ReadonlySet<string>;
}

/** Names that say nothing about the code under test. */
const LIBRARY =
  /^(?:Arrays|ArrayList|Atomic(?:Boolean|Integer|Long|Reference)|Big(?:Decimal|Integer)|Boolean|Character|Collections|Double|Duration|Float|Hash(?:Map|Set)|Instant|Integer|List|LocalDate(?:Time)?|Long|Map|Math|Object|Objects|Optional|Set|Stream|String|StringBuilder|System|UUID)$/;
const MATCHER = /^(?:is|not|equalTo|anything|notNullValue|nullValue)$/;
export const MOST_HOPS = 8;

/** Whether an expression has its value whatever the code under test does. */
export function isFixed(node: Node, facts: Facts, hops: number = 0): boolean {
  const all = (nodes: Node[]): boolean => nodes.every((one) => isFixed(one, facts, hops));
  const leadsToFixed = (value: Node | undefined): boolean =>
    value !== undefined && hops < MOST_HOPS && isFixed(value, facts, hops + 1);
  switch (node.kind) {
    case "Identifier": {
      const name = codeOf(node);
      if (LIBRARY.test(name) || facts.fixed.has(name)) return true;
      const value = onlyValueOf(node);
      if (!leadsToFixed(value)) return false;
      return !isMutable(value!) || isOnlyAsserted(declarationOf(node)!);
    }
    case "MethodInvocation": {
      const { name, receiver, args } = callOf(node);
      if (name === "getClass") return !!receiver && /Creation/.test(valueOf(receiver).kind);
      if (receiver) return all([receiver, ...args]);
      return MATCHER.test(name) ? all(args) : leadsToFixed(onlyResultOf(name, node));
    }
    case "BinaryExpression":
      return /^0\*|\*0$|%1$/.test(codeOf(node)) && /[*%]/.test(codeOf(node.children[1])) ||
        all(node.children);
    case "FieldAccess":
      return all([node.children[0]!]);
    case "TypeName":
      return node.parent!.kind === "ClassLiteral" || LIBRARY.test(codeOf(node));
    case "this":
    case "super":
      return false;
    default:
      return all(node.children);
  }
}

/** Whether code that is handed this value could fill it in or reorder it. */
export function isMutable(value: Node): boolean {
  return nodesIn(value).some((node) =>
    /Creation|ArrayInitializer/.test(node.kind) ||
    (node.kind === "MethodName" && codeOf(node) === "asList")
  );
}

/** What a variable was set to, or the expression itself. */
export function valueOf(node: Node): Node {
  return onlyValueOf(node) ?? node;
}

/** Whether a local object goes nowhere but into assertions, so that no other code can change it. */
function isOnlyAsserted(declarator: Node): boolean {
  return declarator.parent!.kind === "LocalVariableDeclaration" &&
    usesOf(declarator).every((use) => {
      const handover = enclosing(use).find(({ kind }) => /^ArgumentList$|Lambda/.test(kind));
      return handover?.kind === "ArgumentList" && /^assert/.test(callOf(handover.parent!).name);
    });
}

const methodsIn = perNode((root) => Map.groupBy(nodesIn(root, "MethodDeclaration"), nameOf));

/** What the method of this name in the same file returns, if it has one `return`. */
function onlyResultOf(name: string, call: Node): Node | undefined {
  const results = (methodsIn(enclosing(call).at(-1)!).get(name) ?? [])
    .flatMap((method) => nodesIn(method, "ReturnStatement"));
  return results.length === 1 ? results[0]!.children[1] : undefined;
}
