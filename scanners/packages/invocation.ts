import { basename, dirname, join } from "node:path";
import { CouldNotCheck } from "../../core/errors.ts";
import { programName } from "../../core/targets/launch_line.ts";
import { optionValues, readOptions } from "../../core/targets/launch_options.ts";
import { DENO, withoutDenoLists } from "../../core/targets/npm_launchers.ts";
import { INDIRECT, NODE, PYTHON, TYPESCRIPT_LOADER } from "../../core/targets/runtime_options.ts";
import { ancestorsOf, readText, statOf } from "../system/files.ts";
import { absolutePath, findProgram } from "../system/machine.ts";
import { requireUnderstood } from "./boundary.ts";
import { isScript, programAt } from "./executables.ts";
import { environmentOf } from "./local_package.ts";
import { manifestIn } from "./npm_manifest.ts";
import type { Program } from "./program.ts";

/** A command line, split into what runs and what it is given. */
export interface Invocation {
  program: Program;
  args: string[];
  /** The user's file that holds the server. */
  script?: string;
  /** The code that the line itself holds, as for `sh -c`. */
  inline?: string;
  envFiles?: string[];
  cwd: string;
}

const RUNS_A_SCRIPT = /^(?:(?:ba|z|da)?sh|ruby|perl|php|java|dotnet)$/;
export const SYSTEM_PATH = ["/usr/local/bin", "/usr/bin", "/bin"];

export function readInvocation(
  command: string,
  words: string[],
  cwd: string,
  unconfined: boolean = false,
): Invocation {
  const name = programName(command);
  const isPath = /[\\/]/.test(command);
  const line = [name, ...words.slice(0, 1)].join(" ");
  const hint = !unconfined && INDIRECT.find(([pattern]) => pattern.test(line))?.[1];
  if (hint) {
    const message =
      `\`${line}\` builds, fetches or starts its server where the sandbox cannot follow`;
    throw new CouldNotCheck("LAUNCH_NOT_UNDERSTOOD", message, hint);
  }
  const named = isPath ? absolutePath(command, cwd) : undefined;
  // A script that is merely called `node` is run as the script that it is.
  const isImpostor = named && statOf(named)?.isFile && !/\/shims\//.test(named) &&
    (isScript(named) || (/^(?:deno|bun)$/.test(name) && !/^[\\/~]|^[a-z]:/i.test(command)));
  const runsScript = isImpostor
    ? undefined
    : /^(?:node(?:js)?|deno|bun|tsx|ts-node)$/.test(name)
    ? readJavaScript(name, named, words, cwd)
    : /^(?:python[\d.]*|py)$/.test(name)
    ? readPython(named ?? findProgram(command), words, cwd)
    : undefined;
  if (runsScript) return runsScript;

  const found = isPath ? existingFile(command, cwd) : findProgram(command);
  if (!found) {
    const hint = "Install it, or give its full path.";
    throw new CouldNotCheck("RUNTIME_MISSING", `The command "${command}" was not found`, hint);
  }
  const executable = Deno.realPathSync(found);
  const program = programAt(executable);
  if (program.runtime !== "native" || (isPath && isScript(executable))) {
    return { program, args: words, script: executable, cwd };
  }
  const at = RUNS_A_SCRIPT.test(name) ? words.findIndex((word) => !word.startsWith("-")) : -1;
  if (at >= 0 && statOf(absolutePath(words[at]!, cwd))?.isFile) {
    const script = existingFile(words[at]!, cwd);
    return { program, args: words.with(at, script), script, cwd };
  }
  const flag = words.findIndex((word) => /^(?:-[a-z]*[cep]|--eval|--print)$/.test(word));
  const isInline = flag >= 0 && (RUNS_A_SCRIPT.test(name) || /^(?:node|python)/.test(name));
  return { program, args: words, inline: isInline ? words[flag + 1] : undefined, cwd };
}

function readJavaScript(
  name: string,
  path: string | undefined,
  given: string[],
  cwd: string,
): Invocation | undefined {
  const words = /^(?:deno|bun|tsx) (?:run|watch)$/.test(`${name} ${given[0]}`)
    ? given.slice(1)
    : given;
  const read = name === "deno"
    ? readOptions(withoutDenoLists(words), { ...DENO, read: "--env-file=" })
    : readNodeOptions(words);
  if (read.values("--eval").length > 0) return undefined;
  requireUnderstood(read.unchecked);
  const [file = "", ...args] = read.rest;
  const script = mainModuleOf(file, cwd);
  requireUnderstood(redirectingSettings(name, [cwd, dirname(script)]));
  const interpreter = name.startsWith("node") && path && statOf(path) && !isScript(path)
    ? Deno.realPathSync(path)
    : undefined;
  const nodeOptions = read.honoured.length > 0 ? read.honoured : undefined;
  return {
    program: {
      runtime: "javascript",
      entry: script,
      forDeno: name === "deno",
      interpreter,
      nodeOptions,
    },
    args,
    script,
    envFiles: read.values("--env-file").map((one) => absolutePath(one, cwd)),
    cwd,
  };
}

/** Files by which Deno or Bun would load other code than the script's imports name. */
function redirectingSettings(runtime: string, folders: string[]): string[] {
  const [names, redirects] = runtime === "bun" ? [["bunfig.toml"], /preload/] : [
    runtime === "deno" ? ["deno.json", "deno.jsonc"] : [],
    /"(?:scopes|importMap|\.{0,2}\/[^"]*)"\s*:/,
  ];
  return folders.flatMap(ancestorsOf).flatMap((at) => names.map((name) => join(at, name)))
    .filter((path) => statOf(path)?.isFile && redirects.test(readText(path))).map((path) =>
      basename(path)
    );
}

export function readNodeOptions(words: string[]): ReturnType<typeof readOptions> {
  const read = readOptions(words, NODE);
  const honoured = read.honoured.filter((option) =>
    !TYPESCRIPT_LOADER.test(option.split("=")[1] ?? "")
  );
  const loaders = optionValues({ options: honoured }, "--loader").map(() => "--loader");
  return { ...read, honoured, unchecked: [...read.unchecked, ...loaders] };
}

/** What `node PATH` starts: the file, the same with an ending, or a folder's main module. */
export function mainModuleOf(path: string, cwd: string): string {
  const at = absolutePath(path, cwd);
  const main = join(at, manifestIn(at)?.main ?? "index.js");
  const fits = [at, `${at}.js`, main, `${main}.js`, join(main, "index.js"), join(at, "index.js")];
  const found = path ? fits.find((one) => statOf(one)?.isFile) : undefined;
  return existingFile(found ?? (path && statOf(at) ? main : path), cwd);
}

function readPython(
  path: string | undefined,
  words: string[],
  cwd: string,
): Invocation | undefined {
  // What follows the module is its own, options too.
  const end = words.findIndex((word) => /^-[a-zA-Z]*m/.test(word) && !/^-[WX]/.test(word));
  const head = readOptions(words, PYTHON);
  const isModule = end >= 0 && readOptions(words.slice(0, end), PYTHON).rest.length === 0;
  if (!isModule && head.values("-c").length > 0) return undefined;
  const [, flags = "", joined] = isModule ? words[end]!.match(/^(-[^m]*)m(.*)$/)! : [];
  const read = isModule
    ? readOptions([...words.slice(0, end), ...flags === "-" ? [] : [flags]], PYTHON)
    : head;
  requireUnderstood(read.unchecked);
  const [first = "", ...args] = isModule
    ? [...joined ? [joined] : [], ...words.slice(end + 1)]
    : read.rest;

  const isOwn = path && statOf(path) &&
    (environmentOf(path) ||
      (!isScript(path) && (/3\.\d+$/.test(path) || !SYSTEM_PATH.includes(dirname(path)))));
  const python = {
    runtime: "python" as const,
    importPaths: [],
    interpreter: isOwn ? path : undefined,
    pythonOptions: read.honoured.length > 0
      ? read.honoured.map((option) => option.replace("=", ""))
      : undefined,
  };
  if (isModule) return { program: { ...python, entry: { call: first } }, args, cwd };
  const script = existingFile(
    statOf(absolutePath(first, cwd))?.isDirectory ? join(first, "__main__.py") : first,
    cwd,
  );
  return { program: { ...python, entry: { script } }, args, script, cwd };
}

export function existingFile(path: string, cwd: string): string {
  const file = absolutePath(path, cwd);
  if (statOf(file)?.isFile) return Deno.realPathSync(file);
  const hint = "Check the path, and build the server first if it needs that.";
  throw new CouldNotCheck("NO_ENTRY_POINT", `The file "${path}" does not exist`, hint);
}
