import type { Release } from "../../core/contents.ts";
import type { PackageIdentity } from "../../core/model.ts";
import type { PackageTree } from "../../core/targets/tree.ts";

/** What to start, apart from how it is confined. Paths are absolute and real. */
export type Program =
  | {
    runtime: "javascript";
    entry: string;
    /** The host would start it on Deno. */
    forDeno?: boolean;
    /** The Node that the launch line names by its path. */
    interpreter?: string;
    /** Node's own options, each one word, such as `--require=FILE`. */
    nodeOptions?: string[];
  }
  | {
    runtime: "python";
    /** A script, a module (`name`) or a function (`name:function`). */
    entry: { script: string } | { call: string };
    /** Put before the standard library's own search path. */
    importPaths: string[];
    /** The Python that it needs; otherwise the sandbox picks one. */
    interpreter?: string;
    /** Python's own options, such as `-O`. */
    pythonOptions?: string[];
  }
  | { runtime: "native"; executable: string }
  | { runtime: "image"; image: string };

/** The files and modules that Node loads before a program. */
export function preloadsOf({ nodeOptions = [] }: { nodeOptions?: string[] }): string[] {
  return ["--require=", "--import="].flatMap((name) =>
    nodeOptions.filter((option) => option.startsWith(name)).map((option) =>
      option.slice(name.length)
    )
  );
}

/** A user's own code. A sandbox sees a filtered copy of it. */
export interface LocalPackage {
  root: string;
  /** Set when no manifest marks `root` as a package: then only these of its files are shown. */
  only?: RegExp;
}

/** A server's code, on disk and ready to be confined. */
export interface ServerCode {
  program: Program;
  args: string[];
  /** Folders from our cache, which hold no links that leave them. */
  installed: string[];
  /** The user's `node_modules` folders and virtual environments. */
  dependencies: string[];
  /** The folders of the runtimes that a script may start. */
  runtimes?: string[];
  local?: LocalPackage;
  /** More of the user's code that it loads: preloaded files, PYTHONPATH, editable installs. */
  others?: LocalPackage[];
  /** The folder that the host starts it in, if its local code may count on that. */
  cwd?: string;
  /** Variables that it needs, over those of the launch. None holds a secret. */
  env?: Record<string, string | null>;
  /** The env files that its launch names. `env` has null for what may be a secret in them. */
  envFiles?: string[];
  /** Installed dependencies that stand in as the local package's `node_modules`. */
  modules?: string;
  package: PackageIdentity | null;
  /** Every package that we installed for it. */
  tree?: PackageTree;
  /** Where the files of `package` lie: its own folder for npm, the shared `site` for PyPI. */
  folder?: string;
  /** What the registry said of `package` when it was resolved. */
  release?: Release;
  /** It builds a package, and is no server. */
  isBuild?: boolean;
  /** The source distribution that it builds, if a registry holds that. */
  sdist?: string;
}

/** Where the code will run, if not on this machine's own system. */
export interface Platform {
  /** As in `uname -m`; the system is Linux. */
  machine: string;
  pythonVersion?: string;
}

export interface InstallOptions {
  signal: AbortSignal;
  platform?: Platform;
  /** Resolve again even a pinned version, and for every system, as a lock file needs it. */
  fresh?: boolean;
  /** Install or reopen exactly this tree, and resolve nothing. */
  tree?: PackageTree;
  /** Which of a registry's records are as they were, for the scans of one command to share. */
  unchanged?: Map<string, Promise<boolean>>;
  /** Hosts that the user named, from which a checkout may have code fetched. */
  allowedHosts?: string[];
  /** Whether the user chose to run it with no sandbox. */
  unconfined?: boolean;
  /** Runs a build in a sandbox, and copies the one archive that it leaves into `folder`. */
  build?(code: ServerCode, folder: string): Promise<string>;
  /** For a server that a checkout names: the only folders of the user's that it may be shown. */
  within?: string[];
}
