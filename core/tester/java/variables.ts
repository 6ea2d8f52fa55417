import { nameOf } from "./file.ts";
import { childOf, codeOf, enclosing, type Node, nodesIn } from "./syntax.ts";

/** The declarator of a field or local variable, or the parameter of a `catch`. */
export function declarationOf(identifier: Node): Node | undefined {
  if (identifier.kind !== "Identifier") return undefined;
  const isNamed = (node: Node): boolean => nameOf(node) === codeOf(identifier);
  for (const scope of enclosing(identifier)) {
    if (childOf(scope, "FormalParameters")?.children.some(isNamed)) return undefined;
    const caught = childOf(scope, "CatchFormalParameter");
    const found = caught ? [caught] : scope.children.flatMap(({ children }) => children)
      .filter(({ kind }) => kind === "VariableDeclarator");
    if (found.some(isNamed)) return found.find(isNamed);
  }
}

/** Every mention of a variable in the block or class that declares it. */
export function usesOf(declaration: Node): Node[] {
  const name = nameOf(declaration);
  const scope = declaration.kind === "VariableDeclarator"
    ? declaration.parent!.parent!
    : declaration.parent!;
  return nodesIn(scope, "Identifier").filter((use) => codeOf(use) === name);
}

/** What gives a variable a value: its declarator, if that has one, then each assignment. */
export function writesTo(identifier: Node): Node[] {
  const declarator = declarationOf(identifier);
  if (declarator?.kind !== "VariableDeclarator") return [];
  const assignments = usesOf(declarator)
    .map((use) => use.parent!.children[0]!.kind === "this" ? use.parent! : use)
    .filter((use) =>
      use.parent!.kind === "UpdateExpression" ||
      (use.parent!.kind === "AssignmentExpression" && use.parent!.children[0] === use)
    ).map((use) => use.parent!);
  return declarator.children.length < 3 ? assignments : [declarator, ...assignments];
}

/** The value of a variable that is set once, or that is a flag set on the only path there is. */
export function onlyValueOf(identifier: Node): Node | undefined {
  const [first, ...later] = writesTo(identifier);
  const isFlag = (write: Node): boolean =>
    write.children.at(-1)!.kind === "BooleanLiteral" &&
    write.parent?.parent === first?.parent?.parent;
  if (first?.kind !== "VariableDeclarator" || !later.every(isFlag)) return undefined;
  if (later.length > 0 && first.children.at(-1)!.kind !== "BooleanLiteral") return undefined;
  return (later.length > 0 ? later.at(-1)! : first).children.at(-1);
}
