import { nameOf } from "./file.ts";
import { childOf, codeOf, enclosing, type Node, nodesIn, perNode } from "./syntax.ts";

const declarationsIn = perNode((scope): Map<string, Node> => {
  const declarations = [
    ...childOf(scope, "FormalParameters")?.children ?? [],
    ...scope.children.filter(({ kind }) => kind === "CatchFormalParameter"),
    ...childOf(scope, "ResourceSpecification")?.children ?? [],
    ...scope.children.flatMap(({ children }) => children)
      .filter(({ kind }) => kind === "VariableDeclarator"),
  ];
  return new Map(declarations.map((one) => [nameOf(one), one]));
});

/** The declarator of a field or local variable, a resource, or the parameter of a method or a `catch`. */
export function declarationOf(identifier: Node): Node | undefined {
  if (identifier.kind !== "Identifier") return undefined;
  const name = codeOf(identifier);
  return enclosing(identifier).map((scope) => declarationsIn(scope).get(name)).find(Boolean);
}

const identifiersIn = perNode((scope) => Map.groupBy(nodesIn(scope, "Identifier"), codeOf));

/** Every mention of a variable in the block or class that declares it. */
export function usesOf(declarator: Node): Node[] {
  return identifiersIn(declarator.parent!.parent!).get(nameOf(declarator)) ?? [];
}

const writesOf = perNode((declarator): Node[] => {
  const assignments = usesOf(declarator)
    .map((use) => use.parent!.children[0]!.kind === "this" ? use.parent! : use)
    .filter((use) =>
      use.parent!.kind === "UpdateExpression" ||
      (use.parent!.kind === "AssignmentExpression" && use.parent!.children[0] === use)
    ).map((use) => use.parent!);
  return declarator.children.length < 3 ? assignments : [declarator, ...assignments];
});

/** What gives a variable a value: its declarator, if that has one, then each assignment. */
export function writesTo(identifier: Node): Node[] {
  const declarator = declarationOf(identifier);
  return declarator?.kind === "VariableDeclarator" ? writesOf(declarator) : [];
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
