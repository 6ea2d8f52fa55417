import { McpServer } from "@modelcontextprotocol/server";
import { VERSION } from "../../core/version.ts";
import { keepOnly } from "../permissions.ts";
import { permissionsToListen, type Toolset } from "./toolset.ts";

const trust: Toolset = (flags) => {
  keepOnly(...permissionsToListen(flags));
  return () => new McpServer({ name: "mcp-trust", version: VERSION });
};
export default trust;
