import type { Problem } from "../model.ts";
import type { Target } from "../targets/target.ts";
import type { KeyPath, Place } from "../text/located_document.ts";
import type { ConfigEntry } from "./config_entry.ts";
import type { EntryChanges } from "./fix.ts";

/** Where a server's entry stands. */
export interface Origin extends Place {
  /** The id of the host that reads it. */
  host: string | null;
  /** The other hosts in use here that read the same file. */
  also_read_by?: string[];
  scope: "user" | "project" | "file";
  /** The folder that the entry is limited to. */
  project: string | null;
}

/** A server to check, from a config or from the command line. */
export interface Server {
  name: string;
  /** Its package, address or program, without secrets or arguments. */
  source: string;
  /** The same without a version: what a policy or a lock file knows it by. */
  identity: string;
  /** Of how it is launched. Secrets do not count. */
  digest: string;
  /** Whether a digest that this or an earlier release recorded is of the same launch. */
  hasDigest(recorded: string): boolean;
  target?: Target;
  /** Why it is not to be scanned. */
  skipped?: Problem;
  checkout?: string;
  config?: {
    origin: Origin;
    entry: ConfigEntry;
    placeOf(path: KeyPath): Place;
    changes: EntryChanges;
    /** The folder of the plugin or extension that it comes with. */
    extension?: string;
  };
}
