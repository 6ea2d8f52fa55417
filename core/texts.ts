import { childPointer, type JsonObject } from "./json.ts";
import type { Surface, Tool } from "./surface.ts";

/** A piece of a server's text that can reach the model. */
export interface Passage {
  text: string;
  pointer: string;
  /** The tool it belongs to, if any. */
  tool: Tool | null;
}

/** One plain word, or two joined, can neither give an order nor hide one. Most keys are such. */
const INERT = /^\$?[A-Za-z]?[a-z\d]{0,15}(?:[A-Z_-][a-z\d]{0,12})?$/;

const BOILERPLATE =
  /^(?:(?:readOnly|openWorld)Hint|https?:\/\/json-schema\.org\/draft[-/][\d-]+\/schema#?)$/;
const isInert = (text: string): boolean =>
  text.length < 48 && (INERT.test(text) || BOILERPLATE.test(text));

/** Every key and string of a surface, at any depth, that could say anything. */
export function passagesOf(surface: Surface): Passage[] {
  const passages: Passage[] = [];
  const collect = (holder: object, pointer: string, tool: Tool | null): void => {
    for (const key of Object.keys(holder)) {
      const value = (holder as JsonObject)[key];
      if (!isInert(key)) passages.push({ text: key, pointer: childPointer(pointer, key), tool });
      if (typeof value === "object" && value !== null) {
        collect(value, childPointer(pointer, key), tool);
      } else if (typeof value === "string" && !isInert(value)) {
        passages.push({ text: value, pointer: childPointer(pointer, key), tool });
      }
    }
  };
  const { tools, ...rest } = surface;
  collect(rest, "", null);
  tools.forEach((tool, index) => collect(tool, `/tools/${index}`, tool));
  return passages;
}
