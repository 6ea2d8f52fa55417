import { childPointer, isObject } from "./json.ts";
import type { Surface, Tool } from "./surface.ts";

/** A piece of a server's text that can reach the model. */
export interface Passage {
  text: string;
  pointer: string;
  /** The tool it belongs to, if any. */
  tool: Tool | null;
}

/** Every key and string of a surface, at any depth. */
export function passagesOf(surface: Surface): Passage[] {
  const passages: Passage[] = [];
  const collect = (value: unknown, pointer: string, tool: Tool | null): void => {
    if (typeof value === "string") passages.push({ text: value, pointer, tool });
    if (Array.isArray(value)) {
      value.forEach((item, index) => collect(item, childPointer(pointer, index), tool));
    }
    if (!isObject(value)) return;
    for (const [key, child] of Object.entries(value)) {
      const place = childPointer(pointer, key);
      passages.push({ text: key, pointer: place, tool });
      collect(child, place, tool);
    }
  };
  const { tools, ...rest } = surface;
  collect(rest, "", null);
  tools.forEach((tool, index) => collect(tool, `/tools/${index}`, tool));
  return passages;
}

export function sentencesOf(text: string): string[] {
  return text.split(/(?<=[.!?])\s|\n/).map((sentence) => sentence.trim()).filter(Boolean);
}
