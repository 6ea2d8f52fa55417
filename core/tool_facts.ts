import { childPointer, isObject, type JsonObject } from "./json.ts";
import { textOf, type Tool } from "./surface.ts";

/** An input of a tool. `words` is its name as lower-case words. */
export interface Parameter {
  name: string;
  words: string;
  description: string;
  pointer: string;
}

/** A tool's definition, taken apart once for all capability rules. */
export interface ToolFacts {
  tool: Tool;
  pointer: string;
  words: string;
  description: string;
  annotations: JsonObject;
  /** Only those that take free text: an enum or a number cannot carry a path or a command. */
  parameters: Parameter[];
}

export function factsOf(tool: Tool, index: number): ToolFacts {
  const pointer = `/tools/${index}`;
  return {
    tool,
    pointer,
    words: wordsOf(tool.name),
    description: textOf(tool.description),
    annotations: isObject(tool.annotations) ? tool.annotations : {},
    parameters: parametersOf(tool.inputSchema, `${pointer}/inputSchema`),
  };
}

function wordsOf(identifier: string): string {
  return identifier.replace(/([a-z\d])([A-Z])/g, "$1 $2").replace(/[\W_]+/g, " ").toLowerCase();
}

function parametersOf(schema: unknown, pointer: string): Parameter[] {
  if (!isObject(schema) || !isObject(schema.properties)) return [];
  return Object.entries(schema.properties).flatMap(([name, property]) => {
    const place = childPointer(`${pointer}/properties`, name);
    const fields = isObject(property) ? property : {};
    if (fields.enum || ["boolean", "number", "integer"].includes(textOf(fields.type))) return [];
    const description = textOf(fields.description);
    return [
      { name, words: wordsOf(name), description, pointer: place },
      ...parametersOf(fields, place),
      ...parametersOf(fields.items, `${place}/items`),
    ];
  });
}
