import { Document, isMap, isSeq, type Node, visit } from "yaml";
import { isObject, type JsonObject, mapStrings } from "../../../core/json.ts";
import { clip } from "../../../core/strings.ts";
import { isReadOnly, type Surface, textOf, type Tool } from "../../../core/surface.ts";
import { printable } from "../../../core/text/printable.ts";
import { literally } from "../variables.ts";
import { sampleOf } from "./samples.ts";
import type { ServerSpec } from "./suite_schema.ts";

export interface Starter {
  text: string;
  /** How many calls are ready to run, and how many are commented out. */
  live: number;
  commented: number;
}

/** A first suite for a server: its lists, and a call to each tool. */
export function starterSuite(server: ServerSpec, surface: Surface, offers: JsonObject): Starter {
  const key = textOf(surface.serverInfo?.name).split("/").at(-1)!.toLowerCase()
    .replace(/[^a-z\d]+/g, "_").replace(/^[_\d]+|_$/g, "").slice(0, 40) || "server";
  const tools = [...new Map(surface.tools.map((tool) => [tool.name, tool])).values()];
  const lists = ["tools", "prompts", "resources"]
    .filter((list) => offers[list] || (list === "tools" && tools.length > 0))
    .filter((list) => list === "tools" || surface[list as "prompts"].length > 0)
    .map((list) => {
      const names = tools.map(({ name }) => ({ name: literally(name) }));
      const expect = list === "tools" ? { result: { tools: names } } : undefined;
      return yamlOf([{ name: `list ${list}`, server: key, method: `${list}/list`, expect }]);
    });
  const handshake = yamlOf([{ name: "handshake", server: key, method: "initialize" }]);
  const [safe, unsafe] = [tools.filter(isReadOnly), tools.filter((tool) => !isReadOnly(tool))];
  const warning =
    "# These tools do not say that they only read. Check each call, then uncomment it.";
  const blocks = [
    yamlOf({ version: 1, servers: { [key]: server } }),
    `tests:\n${lists.shift() ?? handshake}`,
    ...lists,
    ...safe.map((tool) => callOf(tool, key)),
    ...unsafe.length > 0 ? [warning] : [],
    ...unsafe.map((tool) => callOf(tool, key).replace(/(?<=^|\n)/g, "# ")),
  ];
  return { text: `${blocks.join("\n\n")}\n`, live: safe.length, commented: unsafe.length };
}

function callOf(tool: Tool, server: string): string {
  const given = sampleOf({ ...isObject(tool.inputSchema) && tool.inputSchema, type: "object" }, 0);
  const params = mapStrings({ name: tool.name, arguments: given }, literally);
  const [summary] = textOf(tool.description).trim().split(/(?<=\.)\s|\n/);
  const notes = [
    ...summary ? [`# ${clip(printable(summary), 96)}`] : [],
    ...Object.keys(given as JsonObject).length > 0 ? ["# The arguments are guesses."] : [],
  ];
  const test = { name: `call ${tool.name}`, server, method: "tools/call", params };
  return [...notes, yamlOf([test])].join("\n");
}

/** Block style, with short collections on one line and nothing that an editor would not show. */
function yamlOf(value: unknown): string {
  const document = new Document(value, { aliasDuplicateObjects: false });
  visit(document, {
    Collection(_, node, ancestors): void {
      const depth = ancestors.filter((parent) => isMap(parent) || isSeq(parent)).length;
      node.flow = depth >= 3 && JSON.stringify((node as Node).toJSON()).length < 60;
    },
    Scalar(_, node): void {
      if (typeof node.value === "string" && printable(node.value) !== node.value) {
        node.type = "QUOTE_DOUBLE";
      }
    },
  });
  const text = document.toString({ lineWidth: 0, doubleQuotedAsJSON: true }).trimEnd();
  return text.replace(/[^\n -~]/gu, (character) => {
    const code = character.codePointAt(0)!.toString(16).padStart(8, "0");
    return printable(character) === character ? character : `\\U${code}`;
  });
}
