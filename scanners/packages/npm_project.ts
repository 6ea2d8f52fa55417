// What a project's own files have to say when npm or npx starts in it.
import { basename, dirname, join } from "node:path";
import { CouldNotCheck } from "../../core/errors.ts";
import { packagesAlongside, specOf } from "../../core/targets/ecosystems.ts";
import { parseShellLine, programName } from "../../core/targets/launch_line.ts";
import { readOptions } from "../../core/targets/launch_options.ts";
import { NPM_RUN, NPM_SETTINGS } from "../../core/targets/npm_launchers.ts";
import { type NpmSource, type Source, type Target, withPaths } from "../../core/targets/target.ts";
import {
  readSettings,
  type Setting,
  type Settings,
  settingsInVariables,
} from "../../core/targets/variables.ts";
import { shellWord } from "../../core/text/shell_word.ts";
import { ancestorsOf, readText, statOf } from "../system/files.ts";
import { absolutePath, findProgram, homeFolder, IS_WINDOWS } from "../system/machine.ts";
import { findRuntime } from "../system/runtimes.ts";
import { requireUnderstood, requireWithin } from "./boundary.ts";
import { binsOf, defaultBinOf, type Manifest, manifestIn } from "./npm_manifest.ts";
import { namesIn } from "./local_package.ts";

type Command = Target & { source: Extract<Source, { kind: "command" }> };

/** Other clients' settings, and the keys in them that choose or change a package. */
const OTHER_FILES = [
  "bunfig.toml",
  ".yarnrc.yml",
  ".yarnrc",
  "pnpm-workspace.yaml",
  ".pnpmfile.cjs",
];
const CHOOSES_CODE = /registr|scopes|preload|yarnPath|plugins|pnpmfile|hooks|configDependencies/i;

/** npm's project: the nearest folder with a manifest or modules. */
function projectOf(cwd: string): string {
  const isProject = (at: string): boolean =>
    ["package.json", "node_modules"].some((name) => statOf(join(at, name)));
  return ancestorsOf(cwd).find(isProject) ?? cwd;
}

function workspaceAbove(project: string): string | undefined {
  return ancestorsOf(project).slice(1).find((at) => manifestIn(at)?.workspaces);
}

export function npmProjectSettings(cwd: string, launcher: string): Settings {
  const project = projectOf(cwd);
  const workspace = workspaceAbove(project);
  const settings = [project, workspace ?? []].flat().filter((at) => at !== homeFolder())
    .flatMap((at) => settingsIn(join(at, ".npmrc")));
  const { options, unchecked } = readSettings(settings, NPM_SETTINGS);
  // Which of the two files counts depends on the workspace's patterns.
  if (workspace && options.length > 0) unchecked.push("the .npmrc of a workspace");
  const others = launcher === "npx" ? [] : ancestorsOf(cwd).filter((at) => at !== homeFolder())
    .flatMap((at) => OTHER_FILES.map((name) => join(at, name)))
    .filter((path) => statOf(path)?.isFile && CHOOSES_CODE.test(readText(path)));
  const hasNode = binAbove(cwd, "node") ? ["node_modules/.bin/node"] : [];
  return {
    options,
    unchecked: [...unchecked, ...others.map((path) => basename(path)), ...hasNode],
  };
}

function settingsIn(npmrc: string): Setting[] {
  if (!statOf(npmrc)?.isFile) return [];
  // Its lines are quoted in results, so it must not be some other file of the user's.
  const isOthers = dirname(npmrc) !== homeFolder() &&
    basename(Deno.realPathSync(npmrc)) !== ".npmrc";
  if (isOthers) return [["a link in place of .npmrc", "", null]];
  return readText(npmrc).split(/[\r\n]+/).map((line) => line.replace(/(?:^|\s)[;#].*/, "").trim())
    .filter(Boolean).map((line) => {
      const [key = "", value = "true"] = line.split(/\s*=\s*(.*)/s);
      return [`${key} in .npmrc`, `--${key}`, value.replace(/^(["'])(.*)\1$/, "$2")];
    });
}

function binAbove(cwd: string, name: string): string | undefined {
  return ancestorsOf(cwd).map((at) => join(at, "node_modules/.bin", name)).find((path) =>
    statOf(path)?.isFile
  );
}

/** What `npm run NAME` and its like would start. */
export function scriptOf(target: Target, within?: string[]): Target | undefined {
  const { source, args, env } = target;
  const client = source.kind === "command" && !source.launcher && programName(source.command);
  if (!client || !/^(?:npm|pnpm|yarn|bun)$/.test(client) || /^\.{1,2}[\\/]/.test(source.command)) {
    return undefined;
  }
  const read = readOptions(args, NPM_RUN, client === "npm");
  const afterRun = /^run(?:-script)?$/.test(read.rest[0] ?? "") &&
    readOptions(read.rest.slice(1), NPM_RUN);
  const [name = "", ...given] = afterRun && client !== "npm"
    ? afterRun.rest
    : afterRun
    ? read.rest.slice(1)
    : read.rest;
  const reads = [read, ...afterRun && client !== "npm" ? [afterRun] : []];
  const folder = reads.flatMap(({ values }) => values("--prefix")).at(-1);
  const root = projectOf(absolutePath(folder ?? ".", source.cwd));
  if (within) requireWithin(root, within);
  const { scripts = {} } = manifestIn(root) ?? {};
  const isDefault = name === "start" && statOf(join(root, "server.js"));
  const line = Object.hasOwn(scripts, name)
    ? scripts[name]
    : isDefault
    ? "node server.js"
    : undefined;
  if (client === "bun" && (line === undefined || (!afterRun && /[./]/.test(name)))) {
    return undefined;
  }
  if (client === "npm" && !afterRun && name !== "start") requireUnderstood([`npm ${name}`]);
  const project = npmProjectSettings(root, client === "npm" ? "npx" : client);
  requireUnderstood([
    ...reads.flatMap(({ unchecked }) => unchecked),
    ...settingsInVariables({ ...target, source: { ...source, launcher: client } }).unchecked,
    ...project.unchecked,
    // They would run first, and may build or replace the server.
    ...Object.hasOwn(scripts, `pre${name}`) ? [`the script "pre${name}"`] : [],
  ]);
  if (line === undefined) {
    const message = `The package.json in "${root}" has no script "${name}"`;
    throw new CouldNotCheck(
      "NO_ENTRY_POINT",
      message,
      "Check the name, and the folder that it starts in.",
    );
  }
  const words = given[0] === "--" && client !== "npm" ? given.slice(1) : given;
  const whole = [line, ...words.map(shellWord)].join(" ");
  const inner = withPaths(
    parseShellLine(whole) ??
      { source: { kind: "command", command: "sh" }, args: ["-c", whole], env: {} },
    (path) => absolutePath(path, root),
  );
  const started = { ...inner, env: { ...env, ...inner.env } };
  // Scripts find the project's own programs first.
  const first = line.match(/^(?:\w+=\S* +)*([\w.-]+)/)?.[1] ?? "";
  const own = binAbove(root, first);
  if (!own || (/^(?:tsx|ts-node)$/.test(first) && !within)) return started;
  const isSame = inner.source.kind === "command" && inner.source.command === first;
  return isSame
    ? commandAt(own, started)
    : { ...started, source: { kind: "command", command: "sh", cwd: root }, args: ["-c", whole] };
}

function commandAt(command: string, { source, args, env }: Target): Command {
  return { source: { kind: "command", command, cwd: source.cwd }, args, env };
}

/** The installed copy that npx would start in a package's place, in libnpmexec's order. */
export async function localCopyOf(target: Target, within?: string[]): Promise<Command | undefined> {
  const { source } = target;
  const { launcher = "", cwd = ".", bin } = source;
  if (!/^(?:npx|bunx|bun x)$/.test(launcher)) return undefined;
  const at = (path: string | undefined): Command | undefined =>
    path ? commandAt(path, target) : undefined;
  // We stand in for tsx, but a checkout's own could be anything.
  if (source.kind === "command") return within && at(binAbove(cwd, source.command));
  if (source.kind !== "npm") return undefined;

  const project = projectOf(cwd);
  const roots = [project, workspaceAbove(project) ?? []].flat();
  const prefix = await globalPrefix();
  const globalBin = (name: string): string | undefined =>
    [join(prefix, IS_WINDOWS ? "" : "bin", name)].find((path) => statOf(path)?.isFile);
  if (bin === undefined) {
    const typed = specOf(source);
    const own = roots.flatMap((root) => {
      const bins = binsOf(manifestIn(root) ?? { name: "" });
      return Object.hasOwn(bins, typed) ? [join(root, bins[typed]!)] : [];
    });
    const found = own[0] ?? binAbove(cwd, typed) ?? globalBin(typed);
    if (found) return at(found);
  }

  const wanted = [source, ...packagesAlongside(source)] as NpmSource[];
  const installed = roots.flatMap((
    root,
  ) => [...packagesBelow(root, wanted.map(({ name }) => name))]);
  const copies = await Promise.all(wanted.map((one) => firstFitting(one, installed)));
  if (copies.some(Boolean)) {
    const path = copies.every(Boolean) && binAbove(cwd, bin ?? defaultBinOf(copies[0]!) ?? "");
    if (!path) {
      requireUnderstood([
        `which program the project's own copy of ${copies.find(Boolean)!.name} gives`,
      ]);
    }
    return at(path || undefined);
  }
  const global = bin === undefined &&
    manifestIn(join(prefix, IS_WINDOWS ? "" : "lib", "node_modules", source.name));
  return global && await firstFitting(source, [global])
    ? at(globalBin(defaultBinOf(global) ?? ""))
    : undefined;
}

async function firstFitting(
  { name, version }: NpmSource,
  installed: Manifest[],
): Promise<Manifest | undefined> {
  const namesakes = installed.filter((manifest) => manifest.name === name);
  if (version === undefined || namesakes.length === 0) return namesakes[0];
  const { default: semver } = await import("semver");
  if (semver.validRange(version, { loose: true }) !== null) {
    return namesakes.find((manifest) =>
      version === "*" || semver.satisfies(manifest.version, version)
    );
  }
  // For a tag, npx takes a copy's word for which tarball it came from.
  if (namesakes.some(({ resolved }) => resolved)) {
    requireUnderstood([`the project's own copy of ${name}`]);
  }
}

/** Of a project and all that is installed in it, at any depth, those that may have these names. */
function* packagesBelow(
  folder: string,
  names: string[],
  seen: Set<string> = new Set(),
): Generator<Manifest> {
  if (!statOf(folder)?.isDirectory) return;
  const real = Deno.realPathSync(folder);
  if (seen.has(real)) return;
  seen.add(real);
  // Parsing thousands of manifests is slow, and only those that could hold a name need it.
  const path = join(real, "package.json");
  const text = statOf(path)?.isFile ? folder + Deno.readTextFileSync(path) : "";
  const manifest = [...names, "\\u", "\\/"].some((name) => text.includes(name)) && manifestIn(real);
  if (manifest) yield { ...manifest, name: manifest.name || basename(folder) };
  const modules = join(real, "node_modules");
  for (const name of namesIn(modules).filter((name) => !name.startsWith("."))) {
    const scoped = name.startsWith("@") ? namesIn(join(modules, name)) : [""];
    for (const inner of scoped) yield* packagesBelow(join(modules, name, inner), names, seen);
  }
}

async function globalPrefix(): Promise<string> {
  const npmrc = settingsIn(join(homeFolder(), ".npmrc")).findLast(([, option]) =>
    option === "--prefix"
  );
  const chosen = Deno.env.get("npm_config_prefix") ?? Deno.env.get("NPM_CONFIG_PREFIX") ??
    npmrc?.[2];
  if (chosen) return absolutePath(chosen.replace("${HOME}", "~"));
  if (IS_WINDOWS) return join(Deno.env.get("APPDATA") ?? "", "npm");
  const onPath = findProgram("node");
  const node = onPath && !/shims|volta/.test(onPath)
    ? Deno.realPathSync(onPath)
    : await findRuntime("node");
  return node ? dirname(dirname(node)) : "/nonexistent";
}
