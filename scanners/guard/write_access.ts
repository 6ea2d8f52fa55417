// Write grants as a sandbox needs them: open, but for the protected paths inside them.
import { dirname } from "node:path";
import type { Sandbox, View, WriteAccess } from "../sandboxes/sandbox.ts";
import { ancestorsOf, isWithin } from "../system/files.ts";
import { type Protection, protectionOf } from "./protected_paths.ts";
import { watchParents, watchProtected } from "./protected_watch.ts";

/**
 * @param own The guard's own files, such as its lock.
 * @param onBreach Told of a change that the sandbox let through, and of what was done about it.
 */
export function writeAccessOf(
  granted: string[],
  own: readonly string[],
  sandbox: Sandbox,
  onBreach: (path: string, note: string) => void,
): WriteAccess {
  const protection = protectionOf(sandbox.mode === "none" ? [] : granted, own);
  const unwritable = sandbox.hasOwnFileSystem
    ? protection.unmountable
    : unwritableOf(protection, granted);
  return {
    protectedPaths: [...protection.existing, ...protection.unmountable],
    unwritable,
    open: (views, installed, alsoWritable = []) =>
      withWrites(views, [...granted, ...alsoWritable], protection, installed, sandbox),
    watch: () =>
      protection.projects.length === 0
        ? undefined
        : sandbox.hasOwnFileSystem
        ? watchProtected(protection, granted, onBreach)
        : watchParents(unwritable, granted, onBreach),
  };
}

/** Opens the writable grants, and closes what is protected inside them. Parents come first. */
function withWrites(
  shown: View[],
  writable: string[],
  { existing, home, openInHome }: Protection,
  installed: string[],
  { hasOwnFileSystem }: Sandbox,
): View[] {
  const isWritable = (path: string): boolean => writable.some((folder) => isWithin(path, folder));
  const views = new Map(
    shown.filter(({ target }) => !isWritable(target) || installed.includes(target))
      .map((view) => [view.target, view]),
  );
  const open = (path: string, isWritable: boolean): unknown =>
    views.set(path, { source: path, target: path, isWritable });
  if (hasOwnFileSystem) {
    const isClosed = (path: string): boolean =>
      existing.some((one) => isWithin(path, one)) ||
      (home !== undefined && isWithin(path, home) &&
        !openInHome.some((one) => isWithin(path, one)));
    // A folder that is a mount cannot be renamed, which would take what it protects out of the way.
    const parents = [...existing, ...home ? [home] : []].flatMap(ancestorsOf);
    for (const path of [...openInHome, ...parents].filter(isWritable)) open(path, !isClosed(path));
  } else for (const path of openInHome) open(path, true);
  for (const path of writable) open(path, path !== home);
  return [...views.values()].sort((a, b) => a.target.length - b.target.length);
}

/**
 * Deno refuses paths that do not exist too, but lets a parent be renamed. So `.git` goes whole, and
 * so does the topmost folder on the way to a lock or to one of the user's own configs.
 */
function unwritableOf(
  { existing, unmountable, fixed, home, openInHome }: Protection,
  granted: string[],
): string[] {
  const writable = [...granted.filter((path) => path !== home), ...openInHome];
  const tops = fixed.map((path) =>
    ancestorsOf(path).find((one) => writable.includes(dirname(one))) ?? path
  );
  const paths = [...existing, ...unmountable, ...tops].map((path) =>
    path.replace(/(?<=[\\/]\.git)[\\/].*/, "")
  );
  return [...new Set(paths)].filter((path) => writable.some((folder) => isWithin(path, folder)));
}
