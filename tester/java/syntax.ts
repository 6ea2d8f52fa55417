import { parser } from "@lezer/java";

/** A piece of Java syntax. Comments are left out. */
export interface Node {
  kind: string;
  from: number;
  to: number;
  parent?: Node;
  children: Node[];
  /** The whole file. */
  source: string;
}

const STRING_OR_SPACE =
  /"""[^]*?(?<!\\)"""|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])+'|\/\/.*|\/\*[^]*?\*\/|\s+/g;

export function parseJava(text: string): Node {
  const source = withoutAsciiEscapes(text).replace(/^\uFEFF/, "").replace(/\r\n?/g, "\n");
  let current: Node = { kind: "", from: 0, to: 0, children: [], source };
  parser.parse(withinGrammar(source)).iterate({
    enter({ name, from, to }) {
      if (name.endsWith("Comment")) return false;
      const node = { kind: name, from, to, parent: current, children: [], source };
      current.children.push(node);
      current = node;
    },
    leave: () => void (current = current.parent!),
  });
  return current.children[0]!;
}

const INNER_TYPE_ARGUMENTS = /(?<=\b[A-Z]\w*)<[\w\s.,?[\]]*>(?=>)/g;
const CASE_LABEL = /(?<=\bcase\s)[^:;{}]+?(?=->|:)/g;
const RECORD_PATTERN = /(?<=\binstanceof\s+[\w.]+\s*)\((?:[^()]|\([^()]*\))*\)/g;
const WORD_AS_NAME =
  /\b(?:sealed|permits|module|open|opens|to|with|uses|provides|requires|exports|transitive)\b(?=\s*[=.,;:()])/g;

/**
 * Blanks what the grammar cannot read and we need not: escaped quotes, `>>` after types, and the
 * patterns of Java 21. Every node keeps its place, so its code still comes from the source.
 */
function withinGrammar(source: string): string {
  const blank = (piece: string): string => " ".repeat(piece.length);
  let text = source.replace(/\\[\\"]/g, "__").replace(STRING_OR_SPACE, (piece) => {
    return /^["']/.test(piece) ? `"${"_".repeat(piece.length - 2)}"` : blank(piece);
  });
  for (let before = ""; before !== text;) {
    [before, text] = [text, text.replace(INNER_TYPE_ARGUMENTS, blank)];
  }
  return text.replace(CASE_LABEL, (label) => "x".padEnd(label.length))
    .replace(RECORD_PATTERN, blank)
    .replace(WORD_AS_NAME, (word) => word.toUpperCase());
}

/** The compiler reads `\u002f\u002f` as the start of a comment, so we must too. */
function withoutAsciiEscapes(text: string): string {
  return text.replace(
    /\\\\|\\u+00([0-7][\da-fA-F])/g,
    (whole, hex) => hex ? String.fromCharCode(parseInt(hex, 16)) : whole,
  );
}

/** Its code without comments or layout, so that reformatting changes nothing. */
export function codeOf(node: Node | undefined): string {
  return node?.source.slice(node.from, node.to)
    .replace(STRING_OR_SPACE, (piece) => /^["']/.test(piece) ? piece : "") ?? "";
}

export function childOf(node: Node | undefined, kind: string): Node | undefined {
  return node?.children.find((child) => child.kind === kind);
}

/** The node and all below it, in the order written. */
export function nodesIn(root: Node, kind?: string): Node[] {
  const found: Node[] = [];
  for (const stack = [root]; stack.length > 0;) {
    const node = stack.pop()!;
    if (kind === undefined || node.kind === kind) found.push(node);
    for (const child of node.children.toReversed()) stack.push(child);
  }
  return found;
}

/** Works something out once for each node, since every test of a class asks the same of it. */
export function perNode<T>(compute: (node: Node) => T): (node: Node) => T {
  const known = new WeakMap<Node, T>();
  return (node) => (known.has(node) ? known : known.set(node, compute(node))).get(node)!;
}

/** The nodes around it, nearest first. */
export function enclosing(node: Node): Node[] {
  const found: Node[] = [];
  for (let above = node.parent; above; above = above.parent) found.push(above);
  return found;
}

export interface Call {
  name: string;
  receiver: Node | undefined;
  args: Node[];
}

export function callOf(invocation: Node): Call {
  const [first] = invocation.children;
  return {
    name: codeOf(childOf(invocation, "MethodName")),
    receiver: first?.kind === "MethodName" ? undefined : first,
    args: childOf(invocation, "ArgumentList")?.children.filter(({ kind }) => /^\w/.test(kind)) ??
      [],
  };
}
