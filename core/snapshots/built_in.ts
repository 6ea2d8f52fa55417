import data from "./built_in.json" with { type: "json" };
import type { Snapshot } from "./snapshot.ts";

/**
 * Real scans of the built-in catalog, written by `deno task snapshot`. It is admitted when it is
 * built and by a test, and not again at each start.
 */
export const BUILT_IN_SNAPSHOT = data as Snapshot;
