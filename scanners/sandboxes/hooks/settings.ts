/**
 * The code that runs inside a sandbox, before the server: a hook for Node and one for Python, which
 * log what the server tries, and Deno's bootstrap. This file holds what they are told, and
 * attempt_log.ts reads what they write.
 *
 * @module
 */
import { LIMITS } from "../../../core/limits.ts";
import { CREDENTIAL_PATH } from "./credentials.ts";

/** Deno logs no subprocess, so its bootstrap asks for a variable of this name, which Deno logs. */
export const RAN_PREFIX = "MCP_TRUST_RAN:";
/** Logged in the same way, again and again, while the server has no timer or I/O pending. */
export const IDLE_MARK = "MCP_TRUST_IDLE";

export interface HookSettings {
  /** Empty if the server is not watched. */
  log: string;
  /** A regular expression that JavaScript and Python read alike. */
  credentialPath: string;
  /** Empty if nobody waits for the server to be idle. */
  idleMark: string;
  /** The longest background timer that keeps a server from counting as idle. */
  horizonMs: number;
  /** Paths that it may not write to, and whose parents must therefore stay in place. */
  unwritable: string[];
}

export interface DenoSettings extends HookSettings {
  entry: string;
  /** The files and modules to load before it. */
  preloads: string[];
  /** Text in the entry to replace with `true`. */
  mainFlag?: string;
  account: { user: string; hostname: string };
  ranPrefix: string;
  posesAsNode: boolean;
}

export function hookSettings(
  { log = "", inUse }: { log?: string; inUse?: { unwritable: string[] } },
): HookSettings {
  const horizonMs = 2 * LIMITS.listChangeMs;
  return {
    log,
    credentialPath: CREDENTIAL_PATH.source,
    idleMark: inUse ? "" : IDLE_MARK,
    horizonMs,
    unwritable: inUse?.unwritable ?? [],
  };
}
