import { basename, delimiter, isAbsolute, join, resolve } from "node:path";
import { statOf } from "./files.ts";
import { userFolder } from "./platform.ts";

export const IS_WINDOWS: boolean = Deno.build.os === "windows";

export function homeFolder(): string {
  return userFolder("home");
}

export function cacheFolder(): string {
  const chosen = Deno.env.get("MCP_TRUST_CACHE_DIR");
  return chosen ? resolve(chosen) : join(userFolder("cache"), "mcp-trust");
}

/** Expands a leading `~`, which reaches us unexpanded from configs and `--arg=~/x`. */
export function absolutePath(path: string, cwd: string = "."): string {
  return resolve(cwd, path.replace(/^~(?=$|[\\/])/, homeFolder));
}

/** The user's PATH. Where it has no Node, Deno puts a folder first in which it poses as one. */
export function searchPath(): string {
  return (Deno.env.get("PATH") ?? "").split(delimiter)
    .filter((folder) => basename(folder) !== "node_compat_bin").join(delimiter);
}

/** Looks on PATH, but never in the current folder: a checkout must not supply our tools. */
export function findProgram(name: string): string | undefined {
  const endings = IS_WINDOWS ? [".exe", ".cmd", ""] : [""];
  return searchPath().split(delimiter).filter(isAbsolute)
    .flatMap((folder) => endings.map((ending) => join(folder, name + ending)))
    .find((path) => {
      const info = statOf(path);
      return info?.isFile && (IS_WINDOWS || (info.mode! & 0o111) !== 0);
    });
}

/** Computes a fact about this machine once. */
export function once<T>(compute: () => T): () => T {
  let known: { value: T } | undefined;
  return () => (known ??= { value: compute() }).value;
}
