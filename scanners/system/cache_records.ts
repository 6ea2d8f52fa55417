import { join } from "node:path";
import { digestOf } from "../../core/digest.ts";
import { InputError } from "../../core/errors.ts";
import { writeAtomically } from "./files.ts";
import { cacheFolder } from "./machine.ts";

const FORMAT_VERSION = 1;

/** The folders of records. Only 0.1.0 wrote to `resolutions`, which is listed to be cleared. */
export const SHELVES = [
  "facts",
  "guard",
  "guarded",
  "resolutions",
  "resolved",
  "results",
  "runtimes",
  "setup-scripts",
  "sizes",
  "trees",
] as const;

/** A value kept in the cache folder under a key. Losing it costs time and nothing else. */
export interface CacheRecord<Value> {
  /** Undefined when it is absent, damaged or of another format. */
  read(): Value | undefined;
  write(value: Value): void;
}

export function cacheRecord<Value>(
  shelf: typeof SHELVES[number],
  key: unknown,
): CacheRecord<Value> {
  const path = join(cacheFolder(), shelf, `${digestOf([FORMAT_VERSION, key]).slice(-32)}.json`);
  return {
    read: () => readRecord(path),
    write(value) {
      try {
        writeAtomically(path, JSON.stringify({ format_version: FORMAT_VERSION, value }), 0o600);
      } catch (error) {
        // A read-only cache must not fail a scan.
        if (!(error instanceof InputError)) throw error;
      }
    },
  };
}

export function readRecord<Value>(path: string): Value | undefined {
  try {
    const { format_version, value } = JSON.parse(Deno.readTextFileSync(path));
    return format_version === FORMAT_VERSION ? value : undefined;
  } catch {
    return undefined;
  }
}
