import process from "node:process";
import {
  Composer,
  type CST,
  type Document,
  isMap,
  isScalar,
  isSeq,
  Lexer,
  type LineCounter,
  type Node,
  type Pair,
  Parser,
} from "yaml";
import { LIMITS } from "../limits.ts";

// In a bundle, a lazy import of this CommonJS package has no named exports.
export { isMap, isNode, LineCounter } from "yaml";

export const MOST_ALIASED = 10_000;
export const TOO_DEEP = `It nests over ${LIMITS.nesting} levels`;

/** Makes the error to throw, from the parser's code or LIMIT, and the offsets of the fault. */
export type Refuse = (code: string, message: string, range: readonly number[]) => Error;

/** One YAML document, read in linear time. `lines` learns where each line starts. */
export function readYaml(text: string, lines: LineCounter, refuse: Refuse): Document {
  // It is no indentation to YAML, so its line would silently become a key of the top level.
  const odd = text.search(/^\u00a0[ \u00a0]*\S/m);
  if (odd >= 0) throw refuse("BAD_INDENT", "It is indented with a no-break space", [odd, odd + 1]);
  // The parser's own check for repeated keys takes quadratic time.
  const options = { merge: true, stringKeys: true, uniqueKeys: false, logLevel: "error" } as const;
  const [document, second] = withoutEnvironment(() => {
    // A lone CR ends a line in YAML, but not for the parser.
    const tokens = tokensOf(text.replace(/\r(?!\n)/g, "\n"), lines, refuse);
    const [first, next] = new Composer(options).compose(tokens, true, text.length);
    return [first!, next];
  });
  if (second) throw refuse("MULTIPLE_DOCS", "It has several documents", second.range);
  // An unknown tag is only a warning to the parser, but it would silently change a value.
  const [error] = [...document.errors, ...document.warnings];
  if (error) throw refuse(error.code, error.message, error.pos);
  refuseRepeatedKeys(document.contents, refuse);
  return document;
}

export function keyOf({ key }: Pair): string {
  if (!isScalar(key)) return "";
  return typeof key.value === "symbol" ? "<<" : String(key.value);
}

/** Stops at a limit while reading, since deep nesting and aliases take quadratic time later. */
function* tokensOf(text: string, lines: LineCounter, refuse: Refuse): Generator<CST.Token> {
  const parser = new Parser(lines.addNewLine);
  lines.addNewLine(0);
  let links = 0;
  const excess = (what: string): Error => refuse("LIMIT", what, [parser.offset - 1, parser.offset]);
  for (const lexeme of new Lexer().lex(text)) {
    for (const token of parser.next(lexeme)) yield token;
    if (parser.stack.length > LIMITS.nesting) throw excess(TOO_DEEP);
    if ((lexeme[0] === "&" || lexeme[0] === "*") && ++links > MOST_ALIASED) {
      throw excess(`It has over ${MOST_ALIASED} anchors and aliases`);
    }
  }
  yield* parser.end();
}

function refuseRepeatedKeys(node: unknown, refuse: Refuse): void {
  if (isSeq(node)) { for (const item of node.items) refuseRepeatedKeys(item, refuse); }
  if (!isMap(node)) return;
  const keys = new Set<string>();
  for (const pair of node.items) {
    const key = keyOf(pair);
    if (keys.has(key) && key !== "<<") {
      const range = (pair.key as Node | null)?.range ?? node.range!;
      throw refuse("DUPLICATE_KEY", "A key is repeated", range);
    }
    keys.add(key);
    refuseRepeatedKeys(pair.value, refuse);
  }
}

/** The parser asks for LOG_TOKENS at every token, which is slow, and would print the secrets. */
function withoutEnvironment<T>(work: () => T): T {
  const { env } = process;
  process.env = {};
  try {
    return work();
  } finally {
    process.env = env;
  }
}
