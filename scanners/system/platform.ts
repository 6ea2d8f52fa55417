// What differs between Linux, macOS and Windows. Each decision takes the system as an argument, so
// that all three are tested on any one of them.
import { posix, win32 } from "node:path";

export interface System {
  os: typeof Deno.build.os;
  variable(name: string): string | undefined;
}

export const THIS_SYSTEM: System = { os: Deno.build.os, variable: (name) => Deno.env.get(name) };

/** For each folder: its variable on Windows, its variable elsewhere, and its place in the home. */
const USER_FOLDERS = {
  home: ["USERPROFILE", "HOME", ""],
  config: ["APPDATA", "XDG_CONFIG_HOME", ".config"],
  data: ["APPDATA", "XDG_DATA_HOME", ".local/share"],
  cache: ["LOCALAPPDATA", "XDG_CACHE_HOME", ".cache"],
} as const;

export function userFolder(kind: keyof typeof USER_FOLDERS, system: System = THIS_SYSTEM): string {
  const { os, variable } = system;
  const [onWindows, elsewhere, inHome] = USER_FOLDERS[kind];
  const { resolve } = os === "windows" ? win32 : posix;
  const chosen = variable(os === "windows" ? onWindows : elsewhere);
  if (chosen || kind === "home") return resolve(chosen || "/");
  const usual = os === "darwin" && kind === "cache" ? "Library/Caches" : inHome;
  return resolve(userFolder("home", system), usual);
}

/** Where npm and npx keep packages, unless an `.npmrc` says otherwise. */
export function npmCacheFolder(system: System = THIS_SYSTEM): string {
  const chosen = system.variable("npm_config_cache") || system.variable("NPM_CONFIG_CACHE");
  if (chosen) return chosen;
  return system.os === "windows"
    ? win32.join(userFolder("cache", system), "npm-cache")
    : posix.join(userFolder("home", system), ".npm");
}

/** Where the system keeps one of its own programs. A host may start us with an empty PATH. */
export function systemProgram(name: string, { os, variable }: System = THIS_SYSTEM): string {
  if (os !== "windows") return `/bin/${name}`;
  return win32.join(variable("SystemRoot") || "C:\\Windows", "System32", `${name}.exe`);
}

/** The program that lists processes. Deno hides /proc once any permission is dropped. */
export function listerName({ os }: System = THIS_SYSTEM): string {
  return os === "windows" ? "tasklist" : os === "linux" ? "cat" : "ps";
}

/** The words that have the system's shell run a line. */
export function shellCommand(line: string, system: System = THIS_SYSTEM): string[] {
  // With /s, cmd.exe drops the outer quotes and leaves the rest alone.
  return system.os === "windows"
    ? [systemProgram("cmd", system), "/d", "/s", "/c", `"${line}"`]
    : [systemProgram("sh", system), "-c", line];
}

export function spawnOptions(
  [program, ...args]: readonly string[],
  system: System = THIS_SYSTEM,
): Pick<Deno.CommandOptions, "detached" | "windowsRawArguments"> {
  return {
    // On Windows a detached process would leave the job that ends with us.
    detached: system.os !== "windows",
    // cmd.exe does not understand the backslashes with which other programs' quotes are escaped.
    windowsRawArguments: program === systemProgram("cmd", system) && args.includes("/s"),
  };
}

/** The signals that end the program, with their exit codes. */
export function endSignals({ os }: System = THIS_SYSTEM): Partial<Record<Deno.Signal, number>> {
  return os === "windows"
    ? { SIGINT: 130, SIGBREAK: 149 }
    : { SIGINT: 130, SIGTERM: 143, SIGHUP: 129 };
}

/** What is opened to lock a folder. Windows cannot open the folder itself. */
export function lockPathOf(folder: string, { os }: System = THIS_SYSTEM): string {
  return os === "windows" ? `${folder}.lock` : folder;
}

/** The pauses before a rename is tried again. Windows refuses one while a reader has the file. */
export function renamePausesMs({ os }: System = THIS_SYSTEM): number[] {
  return os === "windows" ? [10, 20, 50, 100, 200, 400, 800] : [];
}
