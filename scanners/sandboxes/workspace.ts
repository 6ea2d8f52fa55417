import { join } from "node:path";
import { IS_WINDOWS } from "../machine.ts";
import { createScratch } from "../scratch.ts";

/** The throwaway folders of one launch. */
export interface Workspace extends Disposable {
  /** Ours: the server cannot write here. */
  readonly root: string;
  /** Everything the server can write to, measured by the watchdog. Holds the folders below. */
  readonly writable: string;
  readonly home: string;
  readonly tmp: string;
  readonly standIns: string;
  /** Files of ours that the server may read, such as its bootstrap. */
  readonly support: string;
}

export function createWorkspace(): Workspace {
  const scratch = createScratch();
  const folder = (...names: string[]): string => {
    const path = join(scratch.path, ...names);
    Deno.mkdirSync(path);
    return path;
  };
  return {
    root: scratch.path,
    writable: folder("writable"),
    home: folder("writable", "home"),
    tmp: folder("writable", "tmp"),
    standIns: folder("writable", "paths"),
    support: folder("support"),
    [Symbol.dispose]: scratch[Symbol.dispose],
  };
}

export function writeSupportFile(workspace: Workspace, name: string, text: string): string {
  const path = join(workspace.support, name);
  Deno.writeTextFileSync(path, text);
  return path;
}

/** The environment every server starts from. Nothing in it comes from the user's. */
export function baseEnvironment({ home, tmp }: Workspace): Record<string, string> {
  const common = { HOME: home, TMPDIR: tmp, USER: "sandbox", LANG: "C.UTF-8", NO_COLOR: "1" };
  if (!IS_WINDOWS) return { ...common, PATH: "/usr/local/bin:/usr/bin:/bin" };
  const folders = { USERPROFILE: home, APPDATA: home, LOCALAPPDATA: home, TEMP: tmp, TMP: tmp };
  return { ...common, ...folders, SystemRoot: Deno.env.get("SystemRoot") ?? "" };
}
