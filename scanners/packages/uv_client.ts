import { delimiter, join } from "node:path";
import { digestOf } from "../../core/digest.ts";
import { CouldNotCheck } from "../../core/errors.ts";
import { optionIn } from "../../core/targets/launch_options.ts";
import { UV_RESOLVER } from "../../core/targets/uv_launchers.ts";
import { entriesIn, statOf } from "../system/files.ts";
import { cacheFolder, homeFolder, IS_WINDOWS } from "../system/machine.ts";
import { runTool } from "../system/run_tool.ts";
import { requireRuntime } from "../system/runtimes.ts";
import { createScratch } from "../system/scratch.ts";
import type { Platform } from "./program.ts";
import { versionOf } from "./python_environment.ts";
import { openStore, runInstaller } from "./store.ts";

/** An interpreter, and a twin of it that uv may ask questions but cannot build with. */
export interface Python {
  path: string;
  /** Such as `3.12`. */
  version: string;
  forResolving: string;
}

/** Ends the interpreter before it runs a build backend. uv's own questions are asked with -I. */
const NO_BUILDS = "import os, sys; sys.flags.isolated and " +
  "not any(map(os.path.exists, ['pyproject.toml', 'setup.py'])) or os._exit(1)\n";

/** The launch's options that uv's resolver takes. */
export function resolverOptions(options: readonly string[] = []): string[] {
  return options.flatMap((option) => {
    const known = optionIn({ honoured: UV_RESOLVER }, option.split("=")[0]!);
    if (!known) return [];
    return known.takesValue ? [option] : option.endsWith("=false") ? [] : [known.name];
  });
}

export function platformOptions(platform: Platform | undefined): string[] {
  if (!platform?.pythonVersion) return [];
  const system = `--python-platform=${platform.machine}-unknown-linux-gnu`;
  return [`--python-version=${platform.pythonVersion}`, system];
}

/** The first installed Python that fits a request such as `3.12` or `>=3.12`, as uv finds it. */
export async function findPython(request: string): Promise<string | undefined> {
  const find = [await requireRuntime("uv"), "python", "find", "--system", "--no-project", request];
  // pyenv's shims answer only for the version in use, so its others are put on the path.
  const pyenv = join(Deno.env.get("PYENV_ROOT") ?? join(homeFolder(), ".pyenv"), "versions");
  const folders = entriesIn(pyenv).map(({ name }) => join(pyenv, name, "bin")).sort();
  const PATH = [Deno.env.get("PATH") ?? "", ...folders].join(delimiter);
  const { success, stdout } = await runTool(find, { cwd: openStore(), env: { PATH } });
  return success && statOf(stdout) ? Deno.realPathSync(stdout) : undefined;
}

export async function requirePython(...requests: string[]): Promise<string> {
  for (const request of requests) {
    const found = await findPython(request);
    if (found) return found;
  }
  const [version = ""] = requests[0]!.match(/\d+\.\d+/) ?? [];
  const message = `It needs Python ${requests.at(-1)}, which is not installed`;
  throw new CouldNotCheck("RUNTIME_MISSING", message, `Run \`uv python install ${version}\`.`);
}

/**
 * With `--no-build`, uv would pass over a release that has no wheel and choose an older one than
 * uvx does. So it resolves with building allowed, in an environment where no build can start.
 */
export async function pythonAt(path: string, signal: AbortSignal): Promise<Python> {
  const parent = join(cacheFolder(), "resolvers");
  const folder = join(parent, digestOf([path, statOf(path)?.mtime?.getTime()]).slice(-24));
  const guardIn = (at: string): string =>
    join(at, IS_WINDOWS ? "Lib" : `lib/python${versionOf(at)}`, "site-packages/no_builds.pth");
  if (!statOf(folder)) {
    Deno.mkdirSync(parent, { recursive: true });
    using draft = createScratch(parent);
    const venv = [
      await requireRuntime("uv"),
      "venv",
      "--quiet",
      "--no-project",
      `--python=${path}`,
    ];
    await runInstaller([...venv, "."], { cwd: draft.path, signal });
    if (statOf(join(guardIn(draft.path), ".."))) {
      Deno.writeTextFileSync(guardIn(draft.path), NO_BUILDS);
    }
    await Deno.rename(draft.path, folder).catch(() => {}); // Another scan got there first.
  }
  if (!statOf(guardIn(folder)) || Deno.readTextFileSync(guardIn(folder)) !== NO_BUILDS) {
    const message = `Cannot keep "${path}" from building packages outside the sandbox`;
    throw new CouldNotCheck("INSTALL_FAILED", message, `Use CPython, or delete "${folder}".`);
  }
  const forResolving = join(folder, IS_WINDOWS ? "Scripts/python.exe" : "bin/python");
  return { path, version: versionOf(folder)!, forResolving };
}

/** The indexes that the user's own settings give. */
export async function ownIndexes(): Promise<string[]> {
  const [uv, python] = [await requireRuntime("uv"), await requireRuntime("python")];
  const argv = [
    uv,
    "pip",
    "compile",
    "-",
    "--offline",
    "--emit-index-url",
    "--emit-find-links",
    `--python=${python}`,
  ];
  const { stdout } = await runTool(argv, { cwd: openStore() });
  return [...stdout.matchAll(/^--[\w-]+ (\S+)/gm)].map(([, url]) => url!);
}
