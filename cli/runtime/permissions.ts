import { fetchedDeno, needsOtherDeno } from "../../scanners/system/pinned_deno.ts";

export type Permission = "read" | "write" | "net" | "env" | "run" | "sys" | "ffi";

const ALL: Permission[] = ["read", "write", "net", "env", "run", "sys", "ffi"];

/** What starting a program takes. A command that may spawn is not confined. */
export const TO_LAUNCH: readonly Permission[] = ["read", "write", "env", "run"];
/** A registry is also asked directly: for a release's facts, a source archive, or npm itself. */
export const TO_FETCH: readonly Permission[] = [...TO_LAUNCH, "net"];

/**
 * Gives up every other Deno permission for good. Call it before touching outside data, and after
 * importing read_ahead.ts if "read" may be among them.
 */
export function keepOnly(...needed: Permission[]): void {
  // A binary that has no Deno yet for the sandbox must be able to download one.
  const mayDownload = needed.includes("run") && needsOtherDeno() && !fetchedDeno();
  const kept = mayDownload ? [...needed, "net", "write"] : needed;
  for (const name of ALL) if (!kept.includes(name)) Deno.permissions.revokeSync({ name });
}
