import { ancestorsOf, statOf } from "../system/files.ts";
import { absolutePath } from "../system/machine.ts";
import { realPathOf } from "./protected_paths.ts";

const PATH = /^(--?[\w-]+=)?((?:\/|~(?=$|[\\/])|\.\.?(?=$|[\\/])|[A-Za-z]:[\\/]).*)$/s;

export interface NamedPath {
  /** The `--option=` in front of it, if any. */
  before: string;
  written: string;
  /** Whole, with its links followed. */
  path: string;
}

/**
 * The path that an argument or a variable names. `data/notes` is one only if it exists, and `/a/b`
 * only if `/a` does: a key or a URL's path may start with a slash too.
 */
export function pathIn(word: string, cwd: string): NamedPath | undefined {
  const isRelative = /^[\w.-]+[\\/.]/.test(word) && statOf(absolutePath(word, cwd));
  const [, before = "", written = isRelative ? word : undefined] = word.match(PATH) ?? [];
  if (!written) return undefined;
  const path = realPathOf(absolutePath(written, cwd));
  return statOf(ancestorsOf(path).at(-2) ?? path) && { before, written, path };
}
