import { existsSync } from "node:fs";
import { join } from "node:path";
import { cacheFolder, findProgram, homeFolder } from "../../scanners/system/machine.ts";
import { runTool } from "../../scanners/system/run_tool.ts";
import { requireRuntime } from "../../scanners/system/runtimes.ts";
import { ROOT } from "../support/cli.ts";

/** Where other people's tools are installed, for comparison only. */
export const PEERS = join(cacheFolder(), "peers");

async function run(argv: string[]) {
  const { success, stderr } = await runTool(argv, { signal: AbortSignal.timeout(900_000) });
  if (!success) throw new Error(`${argv.join(" ")} failed: ${stderr}`);
}

/** Installs once. The marker keeps a half-finished install from passing for a whole one. */
async function installed(name: string, install: (folder: string) => Promise<void>) {
  const folder = join(PEERS, name.replace(/[^\w.]+/g, "-"));
  if (!existsSync(join(folder, "complete"))) {
    await install(folder);
    Deno.writeTextFileSync(join(folder, "complete"), "");
  }
  return folder;
}

/** The `bin` folder of a virtual environment that holds one requirement, from wheels. */
async function pythonPeer(requirement: string) {
  const [uv, python] = await Promise.all([requireRuntime("uv"), requireRuntime("python")]);
  const folder = await installed(requirement, async (folder) => {
    await run([uv, "venv", "--quiet", "--clear", `--python=${python}`, folder]);
    await run([uv, "pip", "install", "--quiet", "--no-build", `--python=${folder}`, requirement]);
    // A peer runs read-only, and must not be timed compiling itself on every start.
    await runTool([python, "-I", "-S", "-m", "compileall", "-qq", "-j0", join(folder, "lib")], {
      signal: AbortSignal.timeout(900_000),
    });
  });
  return join(folder, "bin");
}

export async function mcpAudits() {
  const bin = await pythonPeer("mcp-audits==2.7.0");
  return { program: join(bin, "mcp-audit"), python: join(bin, "python") };
}

export async function ciscoScanner() {
  return join(await pythonPeer("cisco-ai-mcp-scanner"), "mcp-scanner");
}

/** A project that holds one package. */
export function npmPeer(spec: string) {
  return installed(
    spec,
    (folder) => run(["npm", "install", "--silent", "--ignore-scripts", `--prefix=${folder}`, spec]),
  );
}

/** The official Inspector's program. Give it `--cli`. */
export async function inspector() {
  return join(await npmPeer("@modelcontextprotocol/inspector"), "node_modules/.bin/mcp-inspector");
}

/** The command line of our own release 0.1.0, bundled from this repository's history. */
export async function firstRelease() {
  const folder = await installed("mcp-trust-0.1.0", async (folder) => {
    const archive = join(folder, "release.tar");
    Deno.mkdirSync(folder, { recursive: true });
    await run(["git", "-C", ROOT, "archive", `--output=${archive}`, "ba40aef"]);
    await run(["tar", "-xf", archive, "-C", folder]);
    await run([Deno.execPath(), "task", `--config=${join(folder, "deno.json")}`, "bundle"]);
  });
  return [Deno.execPath(), "run", "-A", "--no-config", join(folder, "dist/bundle/mod.js")];
}

/**
 * Wraps a command so that it has no network and cannot write outside `writable` and a throwaway
 * /tmp. Other people's scanners, and the servers they start, run only this way.
 */
export function offline(argv: string[], writable: string[] = []) {
  return [
    findProgram("bwrap")!,
    ...["--unshare-all", "--die-with-parent", "--cap-drop", "ALL", "--ro-bind", "/", "/"],
    ...["--dev", "/dev", "--proc", "/proc", "--tmpfs", "/run", "--tmpfs", "/tmp"],
    ...writable.flatMap((path) => ["--bind", path, path]),
    ...["--clearenv", "--setenv", "HOME", "/tmp", "--setenv", "PATH", Deno.env.get("PATH")!],
    ...["--setenv", "DENO_DIR", Deno.env.get("DENO_DIR") ?? join(homeFolder(), ".cache/deno")],
    ...argv,
  ];
}
