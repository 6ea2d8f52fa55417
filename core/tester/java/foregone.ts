import { nameOf } from "./file.ts";
import { callOf, childOf, codeOf, enclosing, type Node, nodesIn } from "./syntax.ts";

/** The parameters of a helper that its caller filled with constants. */
export type FixedParameters = ReadonlySet<string>;

/** Names that say nothing about the code under test. */
const LIBRARY =
  /^(?:Arrays|ArrayList|Boolean|Character|Collections|Double|HashMap|Integer|List|Long|Map|Math|Object|Objects|Optional|Set|String|StringBuilder|System)$/;
const MATCHER = /^(?:is|not|equalTo|anything|notNullValue|nullValue)$/;
const MOST_HOPS = 8;

/** Whether an expression has its value whatever the code under test does. */
export function isFixed(node: Node, parameters: FixedParameters, hops: number = 0): boolean {
  const all = (nodes: Node[]): boolean => nodes.every((one) => isFixed(one, parameters, hops));
  switch (node.kind) {
    case "Identifier": {
      const name = codeOf(node);
      if (LIBRARY.test(name) || parameters.has(name)) return true;
      const value = onlyValueOf(node);
      // What was made with `new` may have been filled in since.
      return value !== undefined && hops < MOST_HOPS &&
        !nodesIn(value).some(({ kind }) => /Creation|ArrayInitializer/.test(kind)) &&
        isFixed(value, parameters, hops + 1);
    }
    case "MethodInvocation": {
      const { name, receiver, args } = callOf(node);
      return (receiver ? all([receiver]) : MATCHER.test(name)) && all(args);
    }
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

/** What gives a variable a value: its declarator, if that has one, then each assignment. */
function writesTo(identifier: Node): Node[] {
  if (identifier.kind !== "Identifier") return [];
  const name = codeOf(identifier);
  for (const scope of enclosing(identifier)) {
    const parameters = childOf(scope, "FormalParameters")?.children ?? [];
    if (parameters.some((parameter) => nameOf(parameter) === name)) break;
    const declarator = scope.children.flatMap(({ children }) => children)
      .find((one) => one.kind === "VariableDeclarator" && nameOf(one) === name);
    if (!declarator) continue;
    const assignments = nodesIn(scope).filter(({ kind, children }) =>
      /^(?:Assignment|Update)Expression$/.test(kind) &&
      children.slice(0, 2).some((part) => codeOf(part).replace(/^this\./, "") === name)
    );
    return declarator.children.length < 3 ? assignments : [declarator, ...assignments];
  }
  return [];
}

/** The value of a variable that is set once, or that is a flag set on the only path there is. */
function onlyValueOf(identifier: Node): Node | undefined {
  const [first, ...later] = writesTo(identifier);
  const isFlag = (write: Node): boolean =>
    write.children.at(-1)!.kind === "BooleanLiteral" &&
    write.parent?.parent === first?.parent?.parent;
  if (first?.kind !== "VariableDeclarator" || !later.every(isFlag)) return undefined;
  if (later.length > 0 && first.children.at(-1)!.kind !== "BooleanLiteral") return undefined;
  return (later.length > 0 ? later.at(-1)! : first).children.at(-1);
}

/** Whether two expressions are one value under two spellings. */
export function areSame(a: Node, b: Node): boolean {
  const original = (node: Node, hops = 0): Node => {
    const value = node.kind === "ParenthesizedExpression" ? node.children[1] : onlyValueOf(node);
    const isAlias = node.kind !== "Identifier" || value?.kind === "Identifier";
    return value && isAlias && hops < MOST_HOPS ? original(value, hops + 1) : node;
  };
  // Two objects made alike are a fair test of `equals`.
  return codeOf(original(a)) === codeOf(original(b)) && a.kind !== "ObjectCreationExpression";
}

/** Whether a condition is settled by its form, as `x || true` and `x == x` are. */
export function isForegone(node: Node, parameters: FixedParameters, hops: number = 0): boolean {
  if (isFixed(node, parameters)) return true;
  const settled = (part: Node | undefined): boolean =>
    part !== undefined && hops < MOST_HOPS && isForegone(part, parameters, hops + 1);
  const [left, operator, right] = node.children;
  switch (node.kind) {
    case "Identifier":
      return settled(onlyValueOf(node));
    case "ParenthesizedExpression":
    case "UnaryExpression":
      return settled(node.children[1]);
    case "TernaryExpression":
      return areSame(right!, node.children.at(-1)!) && settled(right);
    case "MethodInvocation": {
      const { name, receiver, args } = callOf(node);
      const [a, b] = args.length === 1 ? [receiver, args[0]] : args;
      return name === "equals" && a !== undefined && b !== undefined && areSame(a, b);
    }
    case "BinaryExpression": {
      if (!left || !right) return false;
      const sign = codeOf(operator);
      if (/^(?:\|\|?|&&?)$/.test(sign)) {
        const decisive = sign.startsWith("|") ? /^true$/ : /^false$/;
        return [left, right].some((side) => decisive.test(codeOf(side))) ||
          (sign.startsWith("|")
            ? settled(left) || settled(right)
            : settled(left) && settled(right)) ||
          areOpposite(codeOf(left), codeOf(right));
      }
      return areSame(left, right) || (codeOf(right) === "null" && isNeverNull(left)) ||
        /(?:size\(\)|length(?:\(\))?)(?:>=0|>-1|<0)$|(?:>=[\w.]+\.MIN|<=[\w.]+\.MAX)_VALUE$/
          .test(codeOf(node));
    }
    default:
      return false;
  }
}

function areOpposite(a: string, b: string): boolean {
  const negations = (code: string): string[] => [
    `!${code}`,
    `!(${code})`,
    code.replace("==", "!="),
    code.replace(">=", "<"),
    code.replace("<=", ">"),
  ];
  return negations(a).includes(b) || negations(b).includes(a);
}

export function isNeverNull(node: Node): boolean {
  const values = writesTo(node).map(({ children }) => children.at(-1)!);
  return (values.length > 0 ? values : [node])
    .every(({ kind }) => /Creation|ClassLiteral|^this$|Binary/.test(kind));
}
