import { type Facts, isFixed, isMutable, MOST_HOPS, valueOf } from "./fixed.ts";
import { type Call, callOf, childOf, codeOf, enclosing, type Node, nodesIn } from "./syntax.ts";
import { declarationOf, onlyValueOf, writesTo } from "./variables.ts";

/** Whether two expressions are one value under two spellings. */
function areSame(a: Node, b: Node): boolean {
  const [first, second] = [originOf(a), originOf(b)].sort((x, y) => x.from - y.from);
  if (first === second) return true;
  if (codeOf(first) !== codeOf(second)) return false;
  // Two objects made alike are a fair test of `equals` and `hashCode`.
  if (/Creation/.test(first!.kind) || /^new.*\.hashCode\(\)$/.test(codeOf(first))) return false;
  // So is a value from before and after an action.
  const both = enclosing(first!).find(({ to }) => to >= second!.to)!;
  return !nodesIn(both).some(({ kind, from, to }) =>
    from >= first!.to && to <= second!.from &&
    /Invocation|Creation|^(?:Assignment|Update)Expression/.test(kind)
  );
}

function originOf(node: Node, hops: number = 0): Node {
  const isLocal = declarationOf(node)?.parent?.kind === "LocalVariableDeclaration";
  const isIdle = node.kind === "BinaryExpression" &&
    /^(?:[+-]0|[*/]1)$/.test(node.children.slice(1).map(codeOf).join(""));
  const value = node.kind === "ParenthesizedExpression"
    ? node.children[1]
    : isIdle
    ? node.children[0]
    : isLocal && onlyValueOf(node);
  return value && hops < MOST_HOPS ? originOf(value, hops + 1) : node;
}

/** Whether a condition is settled by its form, as `x || true` and `x == x` are. */
export function isConstantAssertion(node: Node, facts: Facts, hops: number = 0): boolean {
  if (isFixed(node, facts)) return true;
  const settled = (part: Node | undefined): boolean =>
    part !== undefined && hops < MOST_HOPS && isConstantAssertion(part, facts, hops + 1);
  const [left, operator, right] = node.children;
  switch (node.kind) {
    case "Identifier": {
      const value = onlyValueOf(node);
      return !!value && !(isMutable(value) && isFixed(value, facts)) && settled(value);
    }
    case "ParenthesizedExpression":
    case "UnaryExpression":
      return settled(node.children[1]);
    case "TernaryExpression":
      return areSame(right!, node.children.at(-1)!) && settled(right);
    case "InstanceofExpression":
      return hasKnownClass(left!);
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
      return operator!.kind === "CompareOp" && (isSettledPair(left, right, facts) ||
        /(?:size\(\)|length(?:\(\))?)(?:>=0|>-1|<0)$|(?:>=?[\w.]+\.MIN|<=?[\w.]+\.MAX)_VALUE$/
          .test(codeOf(node)));
    }
    default:
      return false;
  }
}

/** Whether comparing two values can have only one result. */
export function isSettledPair(a: Node, b: Node, facts: Facts): boolean {
  return areSame(a, b) || (codeOf(a) === "null" && isNeverNull(b, facts)) ||
    (codeOf(b) === "null" && isNeverNull(a, facts));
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

/** Whether the test itself made the value, so that its class is no news. */
export function hasKnownClass(node: Node): boolean {
  const values = writesTo(node).map(({ children }) => children.at(-1)!);
  return (values.length > 0 ? values : [node])
    .every(({ kind }) => /Creation|ClassLiteral|^this$|Binary/.test(kind));
}

export function isNeverNull(node: Node, facts: Facts): boolean {
  const declaration = declarationOf(node);
  if (declaration?.kind === "CatchFormalParameter") return true;
  const typed = declaration?.kind === "VariableDeclarator" ? declaration.parent : declaration;
  if (childOf(typed, "PrimitiveType") || hasKnownClass(node)) return true;
  const value = valueOf(node);
  if (value.kind !== "MethodInvocation") return false;
  const { name, receiver } = callOf(value);
  return facts.primitives.has(name) || /^(?:getClass|hashCode|size|length)$/.test(name) ||
    /^(?:String|List|Optional|Arrays)$/.test(codeOf(receiver));
}

/** Whether an `if` lets an assertion run only where it holds: `if (x == 1) assertEquals(1, x)`. */
export function isGuarded({ name, args }: Pick<Call, "name" | "args">, subject: Node): boolean {
  const [a, b = /Null/i.test(name) ? "null" : undefined] = [subject, ...args].map(codeOf);
  const [sign, not] = /Not|False/.test(name) ? ["!=", "!"] : ["==", ""];
  const claims = b === undefined
    ? [`${not}${a}`, `${not}(${a})`]
    : [[a, b], [b, a]].flatMap(([x, y]) => [`${x}${sign}${y}`, `${not}${x}.equals(${y})`]);
  return enclosing(subject).some((branch) =>
    branch.parent?.kind === "IfStatement" && branch.parent.children[2] === branch &&
    codeOf(branch.parent.children[1]).slice(1, -1).split("&&").some((one) => claims.includes(one))
  );
}
