import { delimiter, dirname, join } from "node:path";
import { CouldNotCheck } from "../../core/errors.ts";
import type { Target } from "../../core/targets/target.ts";
import { statOf } from "../system/files.ts";
import { absolutePath } from "../system/machine.ts";
import { findRuntime, installationOf } from "../system/runtimes.ts";
import { requireWithin } from "./boundary.ts";
import { withEnvFiles } from "./env_files.ts";
import {
  environmentOf,
  foldersBeside,
  holdsHome,
  moduleFoldersOf,
  packageAround,
  projectInterpreter,
  SOURCE_FILE,
} from "./local_package.ts";
import type { InstallOptions, LocalPackage, Program, ServerCode } from "./program.ts";
import { editablesIn, sitesOf, userSiteOf } from "./python_environment.ts";

import { type Invocation, SYSTEM_PATH } from "./invocation.ts";

const STARTS_A_LAUNCHER =
  /(?:^|[;&|(]|\b(?:exec|then|else|env) )[ \t]*(?:\w+=\S* +)*(?:[\w./-]*\/)?(npx|uvx|bunx|uv run|pipx run|docker run|pnpm dlx)\s/m;

/** Finds the package around an invocation's script, and what that package depends on. */
export async function openInvocation(
  invocation: Invocation,
  target: Target,
  options: InstallOptions,
): Promise<ServerCode> {
  const { program, args, script, inline, envFiles = [], cwd } = invocation;
  const { within } = options;
  if (within) envFiles.forEach((file) => requireWithin(file, within));
  const env = Object.entries(withEnvFiles(target, envFiles).env).filter(([name]) =>
    !(name in target.env)
  );
  const code: ServerCode = {
    program,
    args,
    installed: [],
    dependencies: [],
    package: null,
    cwd,
    env: Object.fromEntries(env),
    envFiles,
  };
  if (program.runtime === "python") {
    return await openPython({ ...code, program }, script, target, options);
  }

  if (program.runtime === "native" && !options.unconfined) refuseLaunchers(inline, script);
  const local = script
    ? packageAround(script, within)
    : inline !== undefined
    ? codeIn(cwd, within)
    : undefined;
  // A runner such as tsx, or a shell's line, names the code that it runs.
  const isRunner = script?.includes("node_modules");
  const named = (inline?.match(/[^\s"'`;&|()<>=]+/g) ?? (isRunner ? args : [])).flatMap((word) => {
    const path = absolutePath(word, cwd);
    if (SOURCE_FILE.test(path) && statOf(path)?.isFile) {
      return [packageAround(Deno.realPathSync(path), within)];
    }
    const isProject = inline && /[\\/]/.test(word) && statOf(path)?.isDirectory;
    return isProject
      ? [codeIn(Deno.realPathSync(path), within) ?? []].flat().filter(({ only }) => !only)
      : [];
  });
  const all = [...local ? [local] : [], ...named];
  const modules = all.flatMap(({ root }) => moduleFoldersOf(root, within));
  const others = [...named, ...all.flatMap(foldersBeside)];
  if (program.runtime === "javascript" || all.length === 0) {
    return { ...code, local, others, dependencies: [...new Set(modules)] };
  }

  // A script may start Node or Python, which need not lie among the system's programs.
  const runtimes = (await Promise.all([findRuntime("node"), findRuntime("python")])).flatMap((
    path,
  ) => path ?? []);
  const environments = all.flatMap(({ root }) => projectInterpreter(root) ?? []);
  const outside = [
    ...runtimes,
    ...within ? [] : environments.map((path) => Deno.realPathSync(path)),
  ]
    .filter((path) => !SYSTEM_PATH.includes(dirname(path)) && !holdsHome(dirname(dirname(path))));
  const PATH = [...modules.map((at) => join(at, ".bin")), ...outside.map(dirname), ...SYSTEM_PATH];
  return {
    ...code,
    local,
    others,
    runtimes: outside.flatMap((path) => [dirname(path), ...installationOf(path).slice(1)]),
    dependencies: [...new Set([...modules, ...environments.map((path) => environmentOf(path)!)])],
    env: options.unconfined ? code.env : { ...code.env, PATH: [...new Set(PATH)].join(delimiter) },
  };
}

/** A launcher would find no registry in the sandbox, and the script might start something else. */
function refuseLaunchers(inline: string | undefined, script: string | undefined): void {
  const isShell = script && !/\.(?:jar|dll|rb|php|pl)$/i.test(script);
  const text = inline ?? (isShell ? Deno.readTextFileSync(script).replace(/^\s*#.*/gm, "") : "");
  const [, launcher] = text.match(STARTS_A_LAUNCHER) ?? [];
  if (!launcher) return;
  throw new CouldNotCheck(
    "LAUNCH_NOT_UNDERSTOOD",
    `Its script starts \`${launcher}\`, which is not followed from there`,
    `Scan the line that the script ends in: mcp-trust scan -- ${launcher} ...`,
  );
}

/** The code that a command finds in its working folder. A home folder is no server's. */
export function codeIn(folder: string, within?: string[]): LocalPackage | undefined {
  if (!statOf(folder) || holdsHome(Deno.realPathSync(folder))) return undefined;
  return packageAround(join(Deno.realPathSync(folder), "__main__.py"), within);
}

async function openPython(
  code: ServerCode & { program: Extract<Program, { runtime: "python" }> },
  script: string | undefined,
  { source }: Target,
  options: InstallOptions,
): Promise<ServerCode> {
  const { program } = code;
  const { within } = options;
  const cwd = statOf(code.cwd!) ? Deno.realPathSync(code.cwd!) : code.cwd!;
  const local = script ? packageAround(script, within) : codeIn(cwd, within);
  const importPaths = script ? [dirname(script)] : local ? [cwd] : [];
  const imported = "call" in program.entry
    ? [program.entry.call.split(".")[0]!]
    : [...Deno.readTextFileSync(script!).matchAll(/^\s*(?:from|import) (\w+)/gm)].map(([, name]) =>
      name!
    );
  const holds = (root: string): string[] =>
    imported.flatMap((
      name,
    ) => [join(root, name), join(root, "src", name), join(root, `${name}.py`)]).filter(statOf);
  const beside = local?.only
    ? [
      ...foldersBeside(local),
      ...script ? [] : holds(cwd).filter((path) => !path.endsWith(".py")).map((root) => ({ root })),
    ]
    : [];

  const environment = program.interpreter && environmentOf(program.interpreter);
  if (source.launcher !== "uv run" && environment) {
    const others = [...beside, ...editablesIn(sitesOf(environment))];
    return {
      ...code,
      program: { ...program, importPaths },
      local,
      others,
      dependencies: [environment],
    };
  }
  const isProject = local && !local.only && (script || holds(local.root).length > 0);
  if (source.launcher === "uv run" || isProject) {
    const { pythonSetupOf } = await import("./python_project.ts");
    const { importPaths: more, interpreter, others = [], scripts: _, ...rest } =
      await pythonSetupOf(
        isProject ? local.root : undefined,
        source,
        options,
        script,
      );
    const inProject = {
      ...program,
      importPaths: [...importPaths, ...more],
      interpreter: interpreter ?? program.interpreter,
    };
    if (interpreter || source.launcher || rest.tree) {
      return { ...code, ...rest, program: inProject, local, others: [...beside, ...others] };
    }
    importPaths.push(...more);
  }
  // The user's own Python, with what they installed into it. Of their projects, only this one.
  const python = Deno.realPathSync(program.interpreter ?? await findRuntime("python") ?? "/");
  const userSite = within ? [] : [userSiteOf(python) ?? []].flat();
  const editables = editablesIn([...sitesOf(dirname(dirname(python))), ...userSite]).filter((
    { root },
  ) => holds(root).length > 0);
  return {
    ...code,
    program: { ...program, importPaths: [...importPaths, ...userSite] },
    local,
    others: [...beside, ...editables],
    dependencies: userSite,
  };
}
