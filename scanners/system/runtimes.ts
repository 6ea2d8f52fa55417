import { dirname, join } from "node:path";
import { CouldNotCheck } from "../../core/errors.ts";
import { cacheRecord } from "./cache_records.ts";
import { statOf } from "./files.ts";
import { findProgram, homeFolder, once } from "./machine.ts";
import { fetchedDeno, fetchPinnedDeno, needsOtherDeno } from "./pinned_deno.ts";
import { runTool } from "./run_tool.ts";

export type RuntimeName = "deno" | "node" | "python" | "uv";

const HOW_TO_GET: Record<RuntimeName, string> = {
  deno: "Install Deno 2.9 or later (`npm install -g deno`).",
  node: "Install Node.js, or scan with --sandbox deno.",
  python: "Install Python 3.10 or later (`uv python install`).",
  uv: "Install uv (`pip install uv`).",
};

/** Asks the runtime itself where it is: what PATH holds is often a version manager's shim. */
async function locate(argv: (string | undefined)[]): Promise<string | undefined> {
  if (!argv.every((word) => word !== undefined)) return undefined;
  // From the home folder, so that a checkout's version or project files have no say.
  const cwd = statOf(homeFolder()) ? homeFolder() : "/";
  const { success, stdout } = await runTool(argv, { cwd });
  return success && statOf(stdout) ? Deno.realPathSync(stdout) : undefined;
}

/** Older releases lack flags that the sandbox depends on. */
async function installedDeno(): Promise<string | undefined> {
  if (Deno.env.get("MCP_TRUST_DENO") === "pinned") return undefined;
  const ifRecent = `const [major, minor] = Deno.version.deno.split(".").map(Number);
    if (major > 2 || (major === 2 && minor >= 9)) console.log(Deno.execPath());`;
  return await locate([findProgram("deno"), "eval", "--no-config", ifRecent]);
}

/** A file that answered with its own path is no shim, and is not asked again while it stays. */
async function installedNode(): Promise<string | undefined> {
  const onPath = findProgram("node");
  if (!onPath) return undefined;
  const file = Deno.realPathSync(onPath);
  const { size, ctime } = Deno.statSync(file);
  const isNode = cacheRecord<boolean>("runtimes", [file, size, ctime?.getTime()]);
  if (isNode.read()) return file;
  // Where there is no Node, Deno puts itself on PATH under that name.
  const found = await locate([onPath, "-p", "process.versions.deno ? '' : process.execPath"]);
  if (found === file) isNode.write(true);
  return found;
}

const FINDERS: Record<RuntimeName, () => Promise<string | undefined>> = {
  deno: once(async () => {
    if (!needsOtherDeno()) return Deno.execPath();
    return fetchedDeno() ?? await installedDeno() ?? await fetchPinnedDeno();
  }),
  node: once(installedNode),
  python: once(async () =>
    await locate([findProgram("uv"), "python", "find", "--system", "--no-project", ">=3.10"]) ??
      await locate([findProgram("python3"), "-ISc", "import sys; print(sys.executable)"])
  ),
  uv: () => Promise.resolve(findProgram("uv")),
};

export function findRuntime(name: RuntimeName): Promise<string | undefined> {
  return FINDERS[name]();
}

export function howToGet(name: RuntimeName): string {
  return HOW_TO_GET[name];
}

export async function requireRuntime(name: RuntimeName): Promise<string> {
  const path = await findRuntime(name);
  if (path) return path;
  throw new CouldNotCheck(
    "RUNTIME_MISSING",
    `It needs ${name}, which was not found`,
    howToGet(name),
  );
}

/** What a sandbox must show for an installed program to start: itself and its libraries. */
export function installationOf(executable: string): string[] {
  const libraries = join(dirname(dirname(executable)), "lib");
  const isInstalled = /[\\/]bin$/.test(dirname(executable)) && statOf(libraries)?.isDirectory;
  return isInstalled && dirname(libraries) !== homeFolder()
    ? [executable, libraries]
    : [executable];
}
