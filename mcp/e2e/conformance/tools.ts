import { messageOf } from "../../../core/errors.ts";
import { isObject } from "../../../core/json.ts";
import { INVALID_PARAMS } from "../../client/protocol.ts";
import { compileSchema } from "../json_schema.ts";
import { Breach, type Check, itemsOf, NO_SUCH_THING, refusal, resultOf, shaped } from "./check.ts";

const ABOUT_LISTS = { needs: "tools", method: "tools/list" } as const;

export const TOOL_CHECKS: Check[] = [
  {
    ...ABOUT_LISTS,
    name: "tools-list",
    clause: "server/tools#listing-tools",
    level: "must",
    rule: "Every page of tools/list holds tools with a name and an inputSchema of type object.",
    run: async ({ list }) => shaped("ListToolsResult", resultOf(await list("tools/list"))),
  },
  {
    ...ABOUT_LISTS,
    name: "tool-schemas",
    clause: "basic#schema-validation",
    level: "must",
    rule: "An inputSchema or outputSchema is valid JSON Schema, 2020-12 unless it names a dialect.",
    async run(subject): Promise<string | void> {
      const tools = await itemsOf(subject, "tools");
      if (tools.length === 0) return "no tools";
      for (const tool of tools) {
        for (const key of ["inputSchema", "outputSchema"]) {
          const schema = tool[key];
          if (!isObject(schema)) continue;
          await compileSchema(schema).catch((error) => {
            const title = `The ${key} of "${tool.name}" does not compile`;
            throw new Breach({ title, label: messageOf(error), actual: schema });
          });
        }
      }
    },
  },
  {
    ...ABOUT_LISTS,
    name: "tool-names",
    clause: "server/tools#tool-names",
    level: "should",
    rule: "A tool's name is unique, and 1 to 128 letters, digits, dots, dashes or underscores.",
    async run(subject): Promise<string | void> {
      const names = (await itemsOf(subject, "tools")).map(({ name }) => String(name));
      if (names.length === 0) return "no tools";
      const seen = new Set<string>();
      const odd = names.filter((name) =>
        seen.size === seen.add(name).size || !/^[\w.-]{1,128}$/.test(name)
      );
      if (odd.length > 0) throw new Breach({ title: "Repeated or unusual names", actual: odd });
    },
  },
  {
    ...ABOUT_LISTS,
    name: "invalid-cursor",
    clause: "server/utilities/pagination#error-handling",
    level: "should",
    rule: "A cursor that the server never gave out gets error -32602.",
    async run({ ask, wire, list }): Promise<string | void> {
      await list("tools/list").catch(() => {});
      if (!wire.sawCursor) return "one page";
      refusal(await ask("tools/list", { cursor: NO_SUCH_THING }), INVALID_PARAMS);
    },
  },
  {
    needs: "tools",
    method: "tools/call",
    name: "unknown-tool",
    clause: "server/tools#error-handling",
    level: "must",
    rule: "A call to a tool that does not exist fails.",
    async run({ ask }): Promise<void> {
      const { result } = await ask("tools/call", { name: NO_SUCH_THING, arguments: {} });
      // The specification shows a JSON-RPC error here, but the official SDKs send a tool error.
      if (result?.isError === true) return shaped("CallToolResult", result);
      if (result) throw new Breach({ title: "The call succeeded", actual: result });
    },
  },
];
