import { type Node, parseTree } from "jsonc-parser";
import type { AST } from "toml-eslint-parser";
import { InputError } from "../errors.ts";
import { nestsTooDeeply } from "../json.ts";
import { LIMITS } from "../limits.ts";
import { parseJson, syntaxError } from "./parse_json.ts";

/** The keys and indexes that lead from a document's top to one value. */
export type KeyPath = readonly (string | number)[];

/** A stretch of a file. Lines and UTF-16 columns start at 1; the end is exclusive. */
export interface Place {
  file: string;
  line: number;
  column: number;
  end_line: number;
  end_column: number;
}

/** A parsed file that still knows where each value stood. */
export interface ConfigDocument {
  value: unknown;
  /** The place of a member's key or an array's item, or else of its nearest parent. */
  placeOf(path: KeyPath): Place;
}

type Span = readonly [start: number, end: number];
interface Parsed {
  value: unknown;
  spanOf(path: KeyPath): Span;
}

export type Syntax = "json" | "toml" | "yaml";

/** What a file's name says of it. Of Markdown, the front matter is meant. */
export function syntaxOfFile(file: string): Syntax | undefined {
  return /\.toml$/i.test(file) ? "toml" : /\.(?:ya?ml|md)$/i.test(file) ? "yaml" : undefined;
}

/** Parses JSON with comments, TOML or YAML. An error gives the place and never quotes the text. */
export async function parseDocument(
  text: string,
  file: string,
  syntax: Syntax,
): Promise<ConfigDocument> {
  const { value, spanOf } = await { json: fromJson, toml: fromToml, yaml: fromYaml }[syntax](
    text,
    file,
  );
  let lineStarts: number[] | undefined;
  const pointAt = (offset: number): [line: number, column: number] => {
    lineStarts ??= [0, ...text.matchAll(/\r\n?|\n/g).map((end) => end.index + end[0].length)];
    let [low, high] = [0, lineStarts.length - 1];
    while (low < high) {
      const middle = Math.ceil((low + high) / 2);
      if (lineStarts[middle]! <= offset) low = middle;
      else high = middle - 1;
    }
    return [low + 1, offset - lineStarts[low]! + 1];
  };
  return {
    value,
    placeOf(path) {
      const [start, end] = spanOf(path);
      const [[line, column], [end_line, end_column]] = [pointAt(start), pointAt(end)];
      return { file, line, column, end_line, end_column };
    },
  };
}

function fromJson(text: string, file: string): Parsed {
  let tree: Node | undefined;
  const members = new Map<Node, Map<unknown, Node>>();
  const memberOf = (object: Node, key: unknown): Node | undefined => {
    // Of two equal keys the last counts, as it does for the host.
    if (!members.has(object)) {
      members.set(object, new Map(object.children!.map((one) => [one.children![0]!.value, one])));
    }
    return members.get(object)!.get(key);
  };
  return {
    value: parseJson(text, file),
    spanOf(path) {
      let node = tree ??= parseTree(text, [], { allowTrailingComma: true })!;
      let span: Span = [node.offset, node.offset + 1];
      for (const key of path) {
        const [label, value = label] = node.type === "object"
          ? memberOf(node, key)?.children ?? []
          : [node.children?.[Number(key)]];
        if (!label || !value) break;
        span = [label.offset, label.offset + label.length];
        node = value;
      }
      return span;
    },
  };
}

async function fromYaml(text: string, file: string): Promise<Parsed> {
  const { isMap, isNode, keyOf, LineCounter, readYaml } = await import("./yaml.ts");
  const refuse = (cause: string, offset: number = 0): InputError =>
    syntaxError("YAML", file, text, { cause, offset });
  // The parser's own messages may quote the text.
  const document = readYaml(
    text,
    new LineCounter(),
    (code, message, [start]) =>
      refuse(code === "LIMIT" ? message : code.toLowerCase().replaceAll("_", " "), start),
  );
  const spanOf = (path: KeyPath): Span => {
    if (path.length === 0) return [0, 0];
    const parent = document.getIn(path.slice(0, -1), true);
    const node = isMap(parent)
      ? parent.items.find((pair) => keyOf(pair) === path.at(-1))?.key
      : document.getIn(path, true);
    return isNode(node) && node.range ? [node.range[0], node.range[1]] : spanOf(path.slice(0, -1));
  };
  try {
    const value = document.toJS();
    if (!nestsTooDeeply(value)) return { value, spanOf };
  } catch {
    // An alias is unknown, or expands too far.
  }
  throw refuse("its aliases cannot be resolved");
}

async function fromToml(text: string, file: string): Promise<Parsed> {
  const { getStaticTOMLValue, ParseError, parseTOML } = await import("toml-eslint-parser");
  const tooDeep = new InputError(
    `Cannot read TOML in "${file}": nested over ${LIMITS.nesting} levels`,
    "Flatten it.",
  );
  try {
    const program = parseTOML(text, { tomlVersion: "1.1" });
    const value = getStaticTOMLValue(program);
    if (nestsTooDeeply(value)) throw tooDeep;
    const spans = tomlSpans(program.body[0]);
    const spanOf = (path: KeyPath): Span =>
      spans.get(JSON.stringify(path)) ?? (path.length > 0 ? spanOf(path.slice(0, -1)) : [0, 0]);
    return { value, spanOf };
  } catch (error) {
    if (error instanceof RangeError) throw tooDeep;
    if (!(error instanceof ParseError)) throw error;
    throw syntaxError("TOML", file, text, {
      cause: error.message.toLowerCase(),
      offset: error.index,
    });
  }
}

function tomlSpans(top: AST.TOMLTopLevelTable): Map<string, Span> {
  const spans = new Map<string, Span>();
  const note = (path: KeyPath, span: Span): void => {
    // A dotted key also opens the tables on its way.
    if (path.length === 0 || spans.has(JSON.stringify(path))) return;
    spans.set(JSON.stringify(path), span);
    note(path.slice(0, -1), span);
  };
  const visit = (node: AST.TOMLNode, path: KeyPath): void => {
    if (node.type === "TOMLKeyValue") {
      const full = [...path, ...node.key.keys.map((key) => "name" in key ? key.name : key.value)];
      note(full, node.key.range);
      visit(node.value, full);
    } else if (node.type === "TOMLTable") {
      note(node.resolvedKey, node.key.range);
      node.body.forEach((pair) => visit(pair, node.resolvedKey));
    } else if (node.type === "TOMLArray") {
      node.elements.forEach((item, index) => {
        note([...path, index], item.range);
        visit(item, [...path, index]);
      });
    } else if (node.type === "TOMLInlineTable" || node.type === "TOMLTopLevelTable") {
      node.body.forEach((child) => visit(child, path));
    }
  };
  visit(top, []);
  return spans;
}
