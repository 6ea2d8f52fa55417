import { Buffer } from "node:buffer";
import { join } from "node:path";
import { removeTree } from "../system/files.ts";
import { IS_WINDOWS } from "../system/machine.ts";
import { createScratch } from "../system/scratch.ts";

/** Who and where a server is told that it is: ordinary names, which are not the user's own. */
export const ACCOUNT = { user: "dev", hostname: "workstation" } as const;

/** The throwaway folders of one launch. */
export interface Workspace extends Disposable {
  /** Ours: the server cannot write here. */
  readonly root: string;
  /** Everything the server can write to, measured by the watchdog. Holds the folders below. */
  readonly writable: string;
  readonly home: string;
  /** Where it starts. Apart from the decoys, which a server that indexes this folder would read. */
  readonly cwd: string;
  readonly tmp: string;
  readonly sharedMemory: string;
  readonly standIns: string;
  /** Files of ours that the server may read, such as its bootstrap. */
  readonly support: string;
  /** Runs `fill` now, and again after each renewal. */
  furnish(fill: () => void): void;
  /**
   * Replaces all that a server could write to. A sandbox mounts those folders by name, so a link
   * left in place of one would show the next launch whatever it points at.
   */
  renew(): void;
}

export function createWorkspace(): Workspace {
  // The server sees this name in HOME, so it does not name us.
  const scratch = createScratch(undefined, "tmp.");
  const root = scratch.path;
  const writable = join(root, "writable");
  const folders = {
    cwd: join(writable, "home", "project"),
    tmp: join(writable, "tmp"),
    sharedMemory: join(writable, "shm"),
    standIns: join(writable, "paths"),
    support: join(root, "support"),
  };
  const fillers: (() => void)[] = [];
  const furnish = (fill: () => void): void => {
    fill();
    fillers.push(fill);
  };
  furnish(() =>
    Object.values(folders).forEach((path) => Deno.mkdirSync(path, { recursive: true }))
  );
  return {
    root,
    writable,
    home: join(writable, "home"),
    ...folders,
    furnish,
    renew() {
      // Moved first: a process that is still dying keeps writing to the old folder.
      const spent = join(root, crypto.randomUUID());
      Deno.renameSync(writable, spent);
      removeTree(spent);
      for (const fill of fillers) fill();
    },
    [Symbol.dispose]: scratch[Symbol.dispose],
  };
}

export function writeSupportFile(
  workspace: Workspace,
  name: string,
  data: string | Uint8Array,
): string {
  const path = join(workspace.support, name);
  Deno.writeFileSync(path, Buffer.from(data));
  return path;
}

/** The environment every server starts from. Nothing in it comes from the user's. */
export function baseEnvironment({ home, tmp }: Workspace): Record<string, string> {
  const common = { HOME: home, TMPDIR: tmp, USER: ACCOUNT.user, LANG: "C.UTF-8", NO_COLOR: "1" };
  if (!IS_WINDOWS) return { ...common, PATH: "/usr/local/bin:/usr/bin:/bin" };
  const folders = { USERPROFILE: home, APPDATA: home, LOCALAPPDATA: home, TEMP: tmp, TMP: tmp };
  return { ...common, ...folders, SystemRoot: Deno.env.get("SystemRoot") ?? "" };
}
