export type Permission = "read" | "write" | "net" | "env" | "run" | "sys" | "ffi";

const ALL: Permission[] = ["read", "write", "net", "env", "run", "sys", "ffi"];

/** What fetching and sandboxing a server takes. A command that may spawn is not confined. */
export const TO_LAUNCH: readonly Permission[] = ["read", "write", "env", "run"];

/** Gives up every other Deno permission for good. Call it before touching outside data. */
export function keepOnly(...needed: Permission[]): void {
  for (const name of ALL) if (!needed.includes(name)) Deno.permissions.revokeSync({ name });
}
