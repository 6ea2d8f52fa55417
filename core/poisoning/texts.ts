import { childPointer, type JsonObject } from "../json.ts";
import type { Surface, Tool } from "../surface.ts";

/** A piece of a server's text that can reach the model. */
export interface Passage {
  text: string;
  pointer: string;
  /** The tool it belongs to, if any. */
  tool: Tool | null;
  /** Set for the body of a prompt, and for the text of a `ui://` page. */
  source?: "prompt" | "page";
}

/** One plain word, or two joined, can neither give an order nor hide one. Most keys are such. */
const INERT = /^\$?[A-Za-z]?[a-z\d]{0,15}(?:[A-Z_-][a-z\d]{0,12})?$/;

const BOILERPLATE =
  /^(?:(?:readOnly|openWorld)Hint|https?:\/\/json-schema\.org\/draft[-/][\d-]+\/schema#?)$/;
const isInert = (text: string): boolean =>
  text === "type" || text === "description" || text === "string" ||
  text.length < 48 && (INERT.test(text) || BOILERPLATE.test(text));

/** A host draws an icon, and shows it to no model. */
const isIcon = (pointer: string, text: string): boolean =>
  text.startsWith("data:image/") && /^\/(?:serverInfo|\w+\/\d+)\/icons\/\d+$/.test(pointer);

const INPUT_KEYS = new Set(["inputSchema", "arguments"]);

/** Every key and string of a surface, at any depth, that could say anything. */
export function passagesOf(surface: Surface): Passage[] {
  const passages: Passage[] = [];
  let source: Passage["source"];
  const collect = (holder: object, pointer: string, tool: Tool | null, inSchema: boolean): void => {
    for (const key of Object.keys(holder)) {
      const value = (holder as JsonObject)[key];
      if (!isInert(key)) {
        passages.push({ text: key, pointer: childPointer(pointer, key), tool, source });
      }
      if (typeof value === "string" && !isInert(value) && (inSchema || !isIcon(pointer, value))) {
        passages.push({ text: value, pointer: childPointer(pointer, key), tool, source });
      }
      if (typeof value === "object" && value !== null) {
        collect(value, childPointer(pointer, key), tool, inSchema || INPUT_KEYS.has(key));
      }
    }
  };
  const { tools, promptBodies, uiPages, ...rest } = surface;
  collect(rest, "", null, false);
  tools.forEach((tool, index) => collect(tool, `/tools/${index}`, tool, false));
  source = "prompt";
  collect(promptBodies, "/promptBodies", null, false);
  source = "page";
  collect(uiPages.map((page) => ({ ...page, digest: null })), "/uiPages", null, false);
  return passages;
}
