export const DEFAULT_DATABASE = "mcp-trust.db";

/** `--db`, else `MCP_TRUST_DB`, else a file in the working folder. */
export function databaseLocation(given?: string): string {
  return given || Deno.env.get("MCP_TRUST_DB") || DEFAULT_DATABASE;
}

export function isPostgres(location: string): boolean {
  return /^postgres(?:ql)?:\/\//i.test(location);
}

/** A location for messages. A URL loses its login and its query, which can hold a password. */
export function showLocation(location: string): string {
  return location.includes("://") ? location.replace(/\/\/.*@/s, "//").split("?")[0]! : location;
}
