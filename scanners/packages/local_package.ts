import { basename, dirname, join } from "node:path";
import { ancestorsOf, entriesIn, isWithin, statOf } from "../system/files.ts";
import { homeFolder, IS_WINDOWS } from "../system/machine.ts";
import { liesWithin } from "./boundary.ts";
import type { LocalPackage } from "./program.ts";

const MANIFESTS = ["package.json", "pyproject.toml", "deno.json", "setup.py", "requirements.txt"];
export const SOURCE_FILE = /\.(?:[cm]?[jt]s|[jt]sx|py|(?:ba)?sh)$/i;
const MOST_SCRIPTS = 100;

/** Empty for what is not a folder. */
export function namesIn(folder: string): string[] {
  return entriesIn(folder).map(({ name }) => name);
}

/** Whether showing a folder would show the user's home. */
export function holdsHome(folder: string): boolean {
  return isWithin(statOf(homeFolder()) ? Deno.realPathSync(homeFolder()) : homeFolder(), folder);
}

/** The package that a file belongs to. A loose script gets only the source files beside it. */
export function packageAround(file: string, within?: string[]): LocalPackage {
  const root = foldersAbove(dirname(file), within)
    // A build folder may hold a package.json that only sets the module type.
    .filter((folder) => !/^(?:dist|build|esm|cjs)$/.test(basename(folder)))
    .find((folder) => MANIFESTS.some((name) => statOf(join(folder, name))));
  if (root && !holdsHome(root)) return { root };
  const only = new RegExp(`^${RegExp.escape(basename(file))}$|${SOURCE_FILE.source}`, "i");
  return { root: dirname(file), only };
}

/** The folders beside a loose script that it, or a script beside it, loads code from. */
export function foldersBeside({ root, only }: LocalPackage): LocalPackage[] {
  if (!only || holdsHome(root) || root === dirname(root)) return [];
  const names = namesIn(root);
  const text = names.filter((name) => only.test(name) && statOf(join(root, name))?.isFile)
    .slice(0, MOST_SCRIPTS).map((name) => Deno.readTextFileSync(join(root, name))).join("\n");
  const named = [
    ...text.matchAll(
      /^(?:from|import) (\w+)|(?:\.|[)}A-Z]"?)\/([\w-]+)[/"']| ([\w-]+)\/[\w-]+\.|-m (\w+)/gm,
    ),
  ];
  const loaded = new Set(named.map((match) => match.slice(1).join("")));
  return names.filter((name) => loaded.has(name) && name !== "node_modules")
    .map((name) => join(root, name)).filter((path) => Deno.lstatSync(path).isDirectory)
    .map((path) => ({ root: path }));
}

/** The `node_modules` folders in which Node would look from here. */
export function moduleFoldersOf(root: string, within?: string[]): string[] {
  return foldersAbove(root, within).map((folder) => join(folder, "node_modules"))
    .filter((path) => statOf(path)?.isDirectory && Deno.realPathSync(path) === path);
}

/** A folder and its parents, up to the edge of `within`. */
function foldersAbove(start: string, within?: string[]): string[] {
  return ancestorsOf(start).filter((folder) => !within || liesWithin(folder, within));
}

/** The virtual environment that an interpreter belongs to. */
export function environmentOf(interpreter: string): string | undefined {
  const folder = dirname(dirname(interpreter));
  return statOf(join(folder, "pyvenv.cfg")) && !holdsHome(folder) ? folder : undefined;
}

export function projectInterpreter(root: string): string | undefined {
  return [".venv", "venv"]
    .map((name) => join(root, name, IS_WINDOWS ? "Scripts/python.exe" : "bin/python"))
    .find((path) => statOf(path) && environmentOf(path));
}
