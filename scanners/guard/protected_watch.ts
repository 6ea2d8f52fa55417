// A mount protects only what exists, and is lost when the user replaces the file under it. This
// watch covers the rest: what the server puts at a protected path is moved aside at once.
// Deno's sandbox has no mounts, and gets a watch of its own.
import { dirname } from "node:path";
import { MIB } from "../../core/limits.ts";
import type { WriteWatch } from "../sandboxes/sandbox.ts";
import { ancestorsOf, isWithin, statOf } from "../system/files.ts";
import { activityOf } from "../system/process_table.ts";
import { signalGroup } from "../system/signals.ts";
import { isProtectedEntry, type Protection } from "./protected_paths.ts";

const SAMPLE_MS = 2000;
const REPORT_MS = 500;

/** What a path held when it was last known to be the user's. */
interface State {
  /** Empty if nothing is there. */
  stamp: string;
  inode?: number | null;
  restore?(): void;
}

/** Call it before the server starts. A change while the server was asleep is the user's own. */
export function watchProtected(
  { existing, unmountable, projects }: Protection,
  writable: readonly string[],
  onBreach: (path: string, note: string) => void,
): WriteWatch {
  const isWritable = (path: string): boolean => writable.some((folder) => isWithin(path, folder));
  const named = [...existing, ...unmountable];
  const states = new Map(named.map((path) => [path, stateOf(path)]));
  const mounted = new Map(existing.map((path) => [path, states.get(path)!.inode]));
  const nearest = (path: string): string => ancestorsOf(dirname(path)).find(statOf)!;
  const folders = [...new Set([...projects, ...named.map(nearest)])].filter(isWritable);

  let pid: number | undefined;
  let lastActivity: string | undefined;
  const changed = (paths: Iterable<string>): string[] =>
    [...paths].filter((path) => stateOf(path).stamp !== (states.get(path)?.stamp ?? ""));
  const settle = (paths: string[], hasRun: boolean): void => {
    for (const path of changed(paths)) {
      const now = stateOf(path);
      // Under a mount the server can change nothing, and the first replacement is the user's too.
      if (hasRun && !mounted.has(path)) {
        const to = `${path}.refused-${crypto.randomUUID().slice(0, 8)}`;
        // The server may have made the folder read-only behind it.
        const { mode } = Deno.statSync(nearest(path));
        if (mode !== null && !(mode & 0o200)) Deno.chmodSync(nearest(path), mode | 0o200);
        if (now.stamp) Deno.renameSync(path, to);
        states.get(path)?.restore?.();
        onBreach(path, `What was written is now in ${to}; if it was yours, move it back.`);
      } else if (now.inode !== mounted.get(path)) mounted.delete(path);
      states.set(path, stateOf(path));
    }
  };
  let work: Promise<unknown> = Promise.resolve();
  const sample = (paths: string[]): Promise<string | undefined> => {
    const before = lastActivity;
    const sampled = work.then(async () => {
      const now = pid === undefined ? undefined : await activityOf(pid);
      settle(paths, before === undefined || before !== now);
      return now;
    }).catch(() => undefined);
    return work = sampled;
  };
  const deep = unmountable.filter((path) => nearest(path) !== dirname(path));

  const watcher = Deno.watchFs(folders, { recursive: false });
  (async () => {
    for await (const { kind, paths } of watcher) {
      if (kind === "access") continue;
      const touched = paths.flatMap((path) =>
        states.has(path) || (projects.includes(dirname(path)) && isProtectedEntry(path))
          ? projects.includes(path) ? [] : path
          : deep.filter((one) => isWithin(one, path))
      );
      if (changed(touched).length > 0) sample(touched);
    }
  })().catch(() => {});
  const timer = setInterval(async () => {
    const now = await sample(deep);
    // A change made just before this sample is reported just after it, and needs the older one.
    setTimeout(() => lastActivity = now, REPORT_MS);
  }, SAMPLE_MS);

  return {
    settled: () => work,
    follow: (started) => pid = started,
    [Symbol.dispose]() {
      clearInterval(timer);
      watcher.close();
      settle(unmountable, true);
    },
  };
}

/** Deno protects a path by its name, so it cannot once a folder above has been renamed. */
export function watchParents(
  unwritable: readonly string[],
  writable: readonly string[],
  onBreach: (path: string, note: string) => void,
): WriteWatch {
  const parents = new Set(unwritable.flatMap((path) => ancestorsOf(dirname(path))));
  const folders = [...parents]
    .filter((path) => writable.some((folder) => isWithin(path, folder)) && statOf(path));
  const watcher = Deno.watchFs(folders, { recursive: false });
  let pid: number | undefined;
  (async () => {
    for await (const { kind, paths } of watcher) {
      const moved = /^re(?:name|move)$/.test(kind) && paths.find((path) => folders.includes(path));
      if (!moved || pid === undefined) continue;
      onBreach(
        moved,
        "It was moved, so the server was stopped. Unless you moved it, check the git hooks, host configs and start-up files in it.",
      );
      signalGroup(pid, "SIGKILL");
      pid = undefined;
    }
  })().catch(() => {});
  return {
    settled: () => Promise.resolve(),
    follow: (started) => pid = started,
    [Symbol.dispose]: () => watcher.close(),
  };
}

function stateOf(path: string): State {
  try {
    const { ino, isSymlink, isFile, size, mtime, mode } = Deno.lstatSync(path);
    if (isSymlink) {
      const target = Deno.readLinkSync(path);
      return { stamp: `link ${target}`, inode: ino, restore: () => Deno.symlinkSync(target, path) };
    }
    if (!isFile || size > MIB) return { stamp: `kept ${ino}`, inode: ino };
    const bytes = Deno.readFileSync(path);
    return {
      stamp: `file ${ino} ${size} ${mtime?.getTime()}`,
      inode: ino,
      restore: () => Deno.writeFileSync(path, bytes, { mode: mode ?? undefined, createNew: true }),
    };
  } catch {
    return { stamp: "" };
  }
}
