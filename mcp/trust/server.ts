/**
 * The MCP server that agents ask before they connect: `mcp-serve`.
 *
 * catalog_answers.ts answers from a snapshot, check_tools.ts grades a pasted tool list, and
 * relay.ts decides how much of a server's own text may reach the agent.
 *
 * @module
 */
import { type CallToolResult, McpServer } from "@modelcontextprotocol/server";
import type { Refusal } from "../../core/snapshots/refusal.ts";
import { shellWord } from "../../core/text/shell_word.ts";
import { VERSION } from "../../core/version.ts";
import {
  type Answer,
  type Catalog,
  checkServer,
  listServers,
  refusedAnswer,
} from "./catalog_answers.ts";
import { METHODOLOGY } from "./methodology.ts";
import * as schemas from "./schemas.ts";

const INSTRUCTIONS = "Look an MCP server up with check_server before connecting it. " +
  "A server that is not in the catalog is unchecked, not harmless.";

const annotations = {
  readOnlyHint: true,
  destructiveHint: false,
  idempotentHint: true,
  openWorldHint: false,
};

function reply(answer: Answer): CallToolResult {
  const text = JSON.stringify(answer);
  return { content: [{ type: "text", text }], structuredContent: JSON.parse(text) };
}

/** @param catalogNow Asked at each call, since grades go stale and signatures expire. */
export function createTrustServer(catalogNow: () => Catalog | Refusal): McpServer {
  const server = new McpServer({ name: "mcp-trust", version: VERSION }, {
    instructions: INSTRUCTIONS,
  });
  const fromCatalog = async (
    answer: (catalog: Catalog) => Answer | Promise<Answer>,
  ): Promise<CallToolResult> => {
    const catalog = catalogNow();
    return reply("snapshot" in catalog ? await answer(catalog) : refusedAnswer(catalog));
  };

  server.registerTool("list_servers", {
    title: "List graded servers",
    description: "Lists the graded MCP servers of an offline catalog. Every filter is optional.",
    inputSchema: schemas.ListInput,
    outputSchema: schemas.ListOutput,
    annotations,
  }, (filters) => fromCatalog((catalog) => listServers(catalog, filters)));

  server.registerTool("check_server", {
    title: "Look up a server's grade",
    description: "Looks up one MCP server's grade, verdict and findings in an offline catalog. " +
      "Give one of slug, package or command. It only compares text and starts nothing.",
    inputSchema: schemas.ServerInput,
    outputSchema: schemas.ServerOutput,
    annotations,
  }, ({ slug, package: name, command, args = [] }) => {
    const line = command && args.length > 0 ? [command, ...args].map(shellWord).join(" ") : command;
    const [query, ...others] = [slug, name, line].filter((given) => given?.trim());
    if (!query || others.length > 0) throw new Error("Give one of slug, package or command.");
    // A package that is named like a slug must not inherit that server's grade.
    const options = { asSlug: query === slug, asCommand: query === line };
    return fromCatalog((catalog) => checkServer(catalog, query, options));
  });

  server.registerTool("check_tools", {
    title: "Grade a tool list",
    description: "Grades the tool definitions of an MCP server that is not in the catalog, " +
      "and looks for poisoned text in them.",
    inputSchema: schemas.ToolsInput,
    outputSchema: schemas.ToolsOutput,
    annotations,
  }, async (list) => reply((await import("./check_tools.ts")).checkTools(list)));

  server.registerTool("get_methodology", {
    title: "Explain the grades",
    description: "Explains what grades, verdicts, transparency and staleness mean.",
    outputSchema: schemas.MethodologyOutput,
    annotations,
  }, () => ({
    content: [{ type: "text", text: METHODOLOGY }],
    structuredContent: { result: METHODOLOGY },
  }));
  return server;
}
