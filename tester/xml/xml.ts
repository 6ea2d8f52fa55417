import { SaxesParser } from "saxes";
import { InputError, messageOf } from "../../core/errors.ts";
import { LIMITS } from "../../core/limits.ts";

export interface XmlElement {
  name: string;
  attributes: Record<string, string>;
  children: XmlElement[];
  /** Its own text, trimmed. */
  text: string;
}

/** More than the largest JaCoCo report that is read has, and few enough to fit in memory. */
const MOST_ELEMENTS = 4_000_000;

/**
 * Parses well-formed XML whose root is one of `roots`. A DOCTYPE is accepted, since every JaCoCo
 * report has one, but nothing is loaded and no entity may be declared.
 */
export function parseXml(text: string, file: string, roots: string[], hint: string): XmlElement {
  // saxes checks and parses in one pass, and has no entity expansion to switch off.
  const parser = new SaxesParser({ fileName: file, xmlns: false });
  const open: XmlElement[] = [{ name: "", attributes: {}, children: [], text: "" }];
  const addText = (more: string): void => void (open.at(-1)!.text += more);
  let count = 0;
  parser.on("doctype", (doctype) => {
    if (doctype.includes("<!ENTITY")) parser.fail("it declares entities, which are never expanded");
  });
  parser.on("opentag", ({ name, attributes }) => {
    if (open.length === 1 && !roots.includes(name)) {
      parser.fail(`its root is <${name}>, not <${roots[0]}>`);
    }
    if (open.length > LIMITS.nesting) parser.fail(`nested over ${LIMITS.nesting} levels`);
    if (++count > MOST_ELEMENTS) parser.fail(`it has over ${MOST_ELEMENTS} elements`);
    const element = { name, attributes: { ...attributes }, children: [], text: "" };
    open.at(-1)!.children.push(element);
    open.push(element);
  });
  parser.on("text", addText);
  parser.on("cdata", addText);
  parser.on("closetag", () => {
    const element = open.pop()!;
    element.text = element.text.trim();
  });
  let isAtEnd = false;
  try {
    // Editors leave blank lines before the declaration, and Maven accepts them.
    parser.write(text.replace(/^(\s+)<\?xml[^>]*>/, "$1"));
    isAtEnd = true;
    parser.close();
  } catch (error) {
    const cause = messageOf(error).replace(/\.$/, "") + (isAtEnd ? " (it is cut short)" : "");
    throw new InputError(`Cannot read XML at ${cause}`, hint);
  }
  return open[0]!.children[0]!;
}

/** The elements reached by a path of names. */
export function elementsAt(element: XmlElement | undefined, ...path: string[]): XmlElement[] {
  return path.reduce(
    (found, name) => found.flatMap(({ children }) => children.filter((one) => one.name === name)),
    element ? [element] : [],
  );
}

/** The text of the first element at a path, or "". */
export function textAt(element: XmlElement | undefined, ...path: string[]): string {
  return elementsAt(element, ...path)[0]?.text ?? "";
}

export function descendantsOf(element: XmlElement): XmlElement[] {
  return element.children.flatMap((child) => [child, ...descendantsOf(child)]);
}

export function xmlOf({ name, attributes, children, text }: XmlElement): string {
  const escape = (raw: string): string => raw.replace(/[&<>"]/g, (c) => `&#${c.charCodeAt(0)};`);
  const pairs = Object.entries(attributes).map(([key, value]) => ` ${key}="${escape(value)}"`);
  return `<${name}${pairs.join("")}>${escape(text)}${children.map(xmlOf).join("")}</${name}>`;
}
