/**
 * Gets the code that a launch would run onto the disk, and runs none of it outside a sandbox.
 *
 * effective_launch.ts first adds what the launch's variables and project say. A package then goes
 * to installers.ts (npm.ts, pypi.ts), a repository or an archive to direct.ts, and the user's own
 * code to command.ts or folder.ts. bundle.ts unpacks an .mcpb file.
 * store.ts keeps what is fetched; program.ts has the result's type.
 *
 * @module
 */
import { bundleOf } from "../../core/targets/bundle_manifest.ts";
import {
  type EcosystemName,
  ECOSYSTEMS,
  isPackage,
  specOf,
} from "../../core/targets/ecosystems.ts";
import { optionValues } from "../../core/targets/launch_options.ts";
import type { PackageSource, Source, Target } from "../../core/targets/target.ts";
import { PYTHON_SCRIPT } from "../../core/targets/uv_launchers.ts";
import { statOf } from "../system/files.ts";
import { absolutePath } from "../system/machine.ts";
import { requireCodeWithin, requireWithin } from "./boundary.ts";
import { effectiveLaunch } from "./effective_launch.ts";
import { openPackage, resolveTree, type Wanted } from "./installers.ts";
import type { InstallOptions, Program, ServerCode } from "./program.ts";

/** The sources whose code runs on this machine. */
export type LocalSource = Exclude<Source, { kind: "remote" | "file" }>;
export type LocalTarget = Target & { source: LocalSource };

/** What a launch will run on, known before it is fetched, so that a sandbox can be picked first. */
export async function runtimeOf(
  target: LocalTarget,
  options: Omit<InstallOptions, "signal">,
): Promise<Program["runtime"]> {
  const bundled = await unbundled(target, options.within);
  if (bundled) return await runtimeOf(bundled.launch, { ...options, within: bundled.within });
  const { source, args } = await effectiveLaunch(target, options) as LocalTarget;
  if (source.kind === "image") return "image";
  if (source.launcher === "uv run") return "python";
  if (source.kind === "folder") {
    return (await import("./folder.ts")).folderRuntime(source.path, source);
  }
  if (source.kind !== "command") return ECOSYSTEMS[ecosystemOf(source)].runtime;
  const { readInvocation } = await import("./invocation.ts");
  return readInvocation(source.command, args, source.cwd!, options.unconfined).program.runtime;
}

export async function fetchCode(given: LocalTarget, options: InstallOptions): Promise<ServerCode> {
  const bundled = await unbundled(given, options.within);
  if (bundled) {
    return bundled.codeOf(await fetchCode(bundled.launch, { ...options, within: bundled.within }));
  }
  const target = await effectiveLaunch(given, options) as LocalTarget;
  const added = Object.entries(target.env).filter(([name, value]) => given.env[name] !== value);
  let code = await openSource(target, options);
  code = {
    ...code,
    env: { ...Object.fromEntries(added), ...code.env },
    envFiles: [...code.envFiles ?? [], ...optionValues(target.source, "--env-file")],
  };
  if (LOADS_CODE.some((name) => name in target.env) || "nodeOptions" in code.program) {
    code = (await import("./loaded_code.ts")).withLoadedCode(code, target, options.within);
  }
  if (options.within) await requireCodeWithin(code, options.within);
  return code;
}

/** A bundle's manifest is as hostile as a checkout's config, so it is held within its folder. */
async function unbundled(
  target: Target,
  within?: string[],
): Promise<
  { launch: LocalTarget; within: string[]; codeOf(code: ServerCode): ServerCode } | undefined
> {
  const path = bundleOf(target.source);
  if (!path) return undefined;
  if (within) requireWithin(absolutePath(path), within);
  const { asBundled, launchIn, openBundle } = await import("./bundle.ts");
  const bundle = await openBundle(path);
  const launch = launchIn(bundle, target) as LocalTarget;
  return { launch, within: [bundle.root], codeOf: (code) => asBundled(code, bundle, launch) };
}

const LOADS_CODE = ["NODE_OPTIONS", "PYTHONPATH"];

/** The digest of the tree that a launch would start now, if it starts nothing but that tree. */
export async function treeDigestOf(
  given: Target,
  options: InstallOptions,
): Promise<string | undefined> {
  const target = await effectiveLaunch(given, options);
  const { source, env } = target;
  const loadsMore = LOADS_CODE.some((name) => name in env) ||
    source.options?.some((option) => option.startsWith("--env-file"));
  if (!isPackage(source) || loadsMore || await runsLocalCode(source, target.args, options)) {
    return undefined;
  }
  return (await resolveTree(source.kind, {
    ...await wantedBy(source),
    source: coordinatesOf(source),
  }, options)).tree_digest;
}

async function openSource(target: LocalTarget, options: InstallOptions): Promise<ServerCode> {
  const { source, args } = target;
  switch (source.kind) {
    case "image":
      return await (await import("./image.ts")).fetchImage(source, args, options);
    case "folder":
      return await (await import("./folder.ts")).openFolder(source, args, options);
    case "git":
      return await (await import("./direct.ts")).openRepository(
        source,
        await wantedBy(source),
        args,
        options,
      );
    case "archive":
      return await (await import("./direct.ts")).openArchive(
        source,
        ecosystemOf(source),
        await wantedBy(source),
        args,
        options,
      );
    case "command": {
      if (source.launcher === "uv run" && source.command !== "python3") {
        const { openPythonProgram } = await import("./folder.ts");
        return await openPythonProgram(
          undefined,
          { ...source, bin: source.command },
          args,
          options,
        );
      }
      const { readInvocation } = await import("./invocation.ts");
      const invocation = readInvocation(source.command, args, source.cwd!, options.unconfined);
      return await (await import("./command.ts")).openInvocation(invocation, target, options);
    }
  }
  if (!await runsLocalCode(source, args, options)) {
    const wanted = { ...await wantedBy(source), source: coordinatesOf(source) };
    return await openPackage(source.kind, wanted, source, args, options);
  }
  const { openPythonProgram } = await import("./folder.ts");
  const alongside = [specOf(source), ...source.alongside ?? []];
  const apart = source.launcher === "uv run" ? [] : ["--no-project", "--isolated"];
  const launched = {
    launcher: "uv run",
    bin: source.bin ?? source.name,
    cwd: source.cwd ?? absolutePath("."),
    alongside,
  };
  return await openPythonProgram(
    undefined,
    { ...launched, options: [...source.options ?? [], ...apart] },
    args,
    options,
  );
}

/** Whether a Python package is only the runner of a script, or shares a project's environment. */
async function runsLocalCode(
  source: PackageSource,
  args: string[],
  { within }: InstallOptions,
): Promise<boolean> {
  if (source.kind !== "pypi") return false;
  const scripts = args.flatMap((word) => word.match(PYTHON_SCRIPT)?.[1] ?? []);
  if (scripts.some((path) => statOf(absolutePath(path, source.cwd))?.isFile)) return true;
  return source.launcher === "uv run" &&
    (await import("./uv_project.ts")).uvProjectOf(source, within) !== undefined;
}

function ecosystemOf(
  source: Exclude<LocalSource, { kind: "image" | "folder" | "command" }>,
): EcosystemName {
  if (source.kind === "git") return source.ecosystem;
  if (source.kind !== "archive") return source.kind;
  if (source.launcher) return /^(?:uvx|pipx)$/.test(source.launcher) ? "pypi" : "npm";
  return /\.(?:whl|tar\.gz)$/i.test(source.path) ? "pypi" : "npm";
}

async function wantedBy(source: Source): Promise<Wanted> {
  const { launcher, options, alongside } = source;
  const namesFiles = options?.some((option) =>
    /^--(?:constraints|overrides|with-requirements)=/.test(option)
  );
  return namesFiles
    ? (await import("./requirements.ts")).wantedBy(source)
    : { launcher, options, alongside };
}

/** A package without what does not bear on its resolution. */
function coordinatesOf(
  { bin: _, cwd: __, launcherPath: ___, ...source }: PackageSource,
): PackageSource {
  return source;
}
