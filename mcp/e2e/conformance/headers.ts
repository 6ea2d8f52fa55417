// From 2026-07-28, headers mirror the body, and a server refuses a request in which they differ.
import { isObject, type JsonObject } from "../../../core/json.ts";
import { isReadOnly } from "../../../core/surface.ts";
import { sampleOf } from "../suites/samples.ts";
import { Breach, type Check, itemsOf, MODERN_HTTP, NO_SUCH_THING, type Subject } from "./check.ts";
import {
  encoded,
  errorCodeOf,
  type HeaderChanges,
  headerValue,
  post,
  requireRefusal,
} from "./raw_http.ts";

const HEADER_MISMATCH = -32020;
const PAGE = "basic/transports/streamable-http";
const MARK = "x-mcp-header";

/** A parameter that is to be mirrored as a header. */
interface Mark {
  header: unknown;
  type: unknown;
  /** The keys from the schema's root to the parameter's own schema. */
  route: string[];
}

function marksIn(schema: unknown, route: string[] = []): Mark[] {
  if (typeof schema !== "object" || schema === null) return [];
  const own = isObject(schema) && MARK in schema && !isObject(schema[MARK])
    ? [{ header: schema[MARK], type: schema.type, route }]
    : [];
  const below = Object.entries(schema).flatMap(([key, child]) => marksIn(child, [...route, key]));
  return [...own, ...below];
}

function faultOf({ header, type, route }: Mark, earlier: Mark[]): string | undefined {
  if (typeof header !== "string" || !/^[\w!#$%&'*+.^`|~-]+$/.test(header)) {
    return "is no header name";
  }
  const isSame = (other: Mark): boolean =>
    String(other.header).toLowerCase() === header.toLowerCase();
  if (earlier.some(isSame)) return "is used twice";
  const isReachable = route.length > 0 && route.length % 2 === 0 &&
    route.every((key, index) => index % 2 === 1 || key === "properties");
  if (!isReachable) return "is not reached through properties alone";
  const isPrimitive = [type].flat().every((one) =>
    /^(?:string|integer|boolean|null)$/.test(String(one))
  );
  return isPrimitive ? undefined : "is not on a string, an integer or a boolean";
}

function faultsOf({ inputSchema }: JsonObject): string[] {
  return marksIn(inputSchema).flatMap((mark, index, all) => {
    const fault = faultOf(mark, all.slice(0, index));
    return fault ? `${JSON.stringify(mark.header)} ${fault}` : [];
  });
}

/** A request for something that does not exist, by a method that carries a name. */
function namedRequest({ session }: Subject): [string, JsonObject, name: string] | undefined {
  const { tools, prompts, resources } = session.connection!.client.getServerCapabilities();
  const uri = `mcp-trust:${NO_SUCH_THING}`;
  if (tools || prompts) {
    return [
      tools ? "tools/call" : "prompts/get",
      { name: NO_SUCH_THING, arguments: {} },
      NO_SUCH_THING,
    ];
  }
  return resources && ["resources/read", { uri }, uri];
}

/** The request must be refused without the header, and with another value in it. */
async function requireMirror(
  subject: Subject,
  [method, params]: [string, JsonObject],
  header: string,
  others: HeaderChanges = {},
): Promise<void> {
  for (const [what, value] of [["no", null], ["a wrong", "mcp-trust/other"]] as const) {
    const reply = await post(subject, method, params, { ...others, [header]: value });
    requireRefusal(`With ${what} ${header}`, reply, 400, HEADER_MISMATCH);
  }
}

export const HEADER_CHECKS: Check[] = [
  {
    ...MODERN_HTTP,
    name: "version-header",
    clause: `${PAGE}#protocol-version-header`,
    method: "server/discover",
    rule: "An MCP-Protocol-Version that differs from the one in _meta gets 400 and error -32020.",
    async run(subject): Promise<void> {
      const headers = { "mcp-protocol-version": "2999-01-01" };
      const reply = await post(subject, "server/discover", {}, headers);
      requireRefusal("With two revisions", reply, 400, HEADER_MISMATCH);
    },
  },
  {
    ...MODERN_HTTP,
    name: "method-header",
    clause: `${PAGE}#server-validation`,
    method: "server/discover",
    rule: "A missing or wrong Mcp-Method gets 400 and error -32020.",
    run: (subject) => requireMirror(subject, ["server/discover", {}], "Mcp-Method"),
  },
  {
    ...MODERN_HTTP,
    name: "name-header",
    clause: `${PAGE}#server-validation`,
    method: "tools/call",
    rule: "A missing or wrong Mcp-Name on a call, a get or a read gets 400 and error -32020.",
    async run(subject): Promise<string | void> {
      const [method, params] = namedRequest(subject) ?? [];
      if (!method) return "nothing has a name";
      await requireMirror(subject, [method, params!], "Mcp-Name");
    },
  },
  {
    ...MODERN_HTTP,
    name: "encoded-header",
    clause: `${PAGE}#value-encoding`,
    method: "tools/call",
    rule:
      "A header written as =?base64?…?= is decoded before it is compared, and refused if it is not Base64.",
    async run(subject): Promise<string | void> {
      const [method, params, name] = namedRequest(subject) ?? [];
      if (!method) return "nothing has a name";
      const reply = await post(subject, method, params, { "mcp-name": encoded(name!) });
      if (errorCodeOf(reply) === HEADER_MISMATCH) {
        throw new Breach({ title: "It refused an encoded Mcp-Name", actual: reply.message });
      }
      // A lenient decoder skips the stray marks, and reads what a gateway before it could not.
      const damaged = encoded(name!).replace("base64?", "base64?!!!!");
      const second = await post(subject, method, params, { "mcp-name": damaged });
      requireRefusal("With an Mcp-Name that is not Base64", second, 400, HEADER_MISMATCH);
    },
  },
  {
    ...MODERN_HTTP,
    name: "header-marks",
    clause: `${PAGE}#schema-extension`,
    method: "tools/list",
    needs: "tools",
    rule: "Clients drop a tool with an invalid x-mcp-header.",
    async run(subject): Promise<string | void> {
      const tools = await itemsOf(subject, "tools");
      for (const tool of tools) {
        const [label] = faultsOf(tool);
        if (label) throw new Breach({ title: `"${tool.name}" has an invalid ${MARK}`, label });
      }
      if (tools.every(({ inputSchema }) => marksIn(inputSchema).length === 0)) return `no ${MARK}`;
    },
  },
  {
    ...MODERN_HTTP,
    name: "param-header",
    clause: `${PAGE}#server-behavior-for-custom-headers`,
    method: "tools/call",
    needs: "tools",
    rule: "A missing or wrong Mcp-Param header gets 400 and error -32020.",
    async run(subject): Promise<string | void> {
      // A server that breaks this rule runs the tool, so it must be one that only reads.
      for (const tool of await itemsOf(subject, "tools")) {
        const marks = marksIn(tool.inputSchema);
        const isUsable = marks.length > 0 && marks.every(({ route }) => route.length === 2);
        if (!isReadOnly(tool) || !isUsable || faultsOf(tool).length > 0) continue;
        const { properties, required } = tool.inputSchema as JsonObject;
        const wanted = [...[required].flat(), ...marks.map(({ route }) => route[1])];
        const given = sampleOf({ type: "object", properties, required: wanted }, 0) as JsonObject;
        const headers = Object.fromEntries(marks.map(({ header, route }) => [
          `Mcp-Param-${header}`,
          headerValue(String(given[route[1]!])),
        ]));
        const call = { name: tool.name, arguments: given };
        return await requireMirror(
          subject,
          ["tools/call", call],
          Object.keys(headers)[0]!,
          headers,
        );
      }
      return `no read-only tool has ${MARK}`;
    },
  },
];
