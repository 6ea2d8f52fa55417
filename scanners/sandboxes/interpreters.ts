import type { SandboxReport } from "../../core/model.ts";
import type { Program } from "../packages/program.ts";
import { installationOf, requireRuntime } from "../runtimes.ts";

/** Sets the import path, then starts a script, a module or an entry point's function. */
const PYTHON_BOOTSTRAP = `
import functools, importlib, json, runpy, site, sys
entry, paths = json.loads(sys.argv.pop(1))
sys.path[:1] = paths
for path in paths:
    site.addsitedir(path)
module, _, function = entry.get("call", "").partition(":")
sys.argv[0] = entry.get("script", module)
if "script" in entry:
    runpy.run_path(entry["script"], run_name="__main__")
elif function:
    sys.exit(functools.reduce(getattr, function.split("."), importlib.import_module(module))())
else:
    runpy.run_module(module, run_name="__main__", alter_sys=True)
`;

/** A program's command line on its usual runtime. */
export interface UsualCommand {
  argv: string[];
  runtime: SandboxReport["runtime"];
}

/** @param interpreter The Node or Python to use. */
export function usualCommand(program: Program, interpreter: string): UsualCommand {
  switch (program.runtime) {
    case "javascript":
      return { argv: [interpreter, program.entry], runtime: "node" };
    case "python": {
      const setup = JSON.stringify([program.entry, program.importPaths]);
      return { argv: [interpreter, "-B", "-u", "-c", PYTHON_BOOTSTRAP, setup], runtime: "python" };
    }
    case "native":
      return { argv: [program.executable], runtime: "native" };
    case "image":
      return { argv: [], runtime: "image" };
  }
}

/** The command line on this machine's own runtimes, and the files which those need. */
export async function hostCommand(program: Program): Promise<UsualCommand & { needs: string[] }> {
  const interpreter = program.runtime === "javascript"
    ? await requireRuntime("node")
    : program.runtime === "python"
    ? program.interpreter ?? await requireRuntime("python")
    : "";
  const command = usualCommand(program, interpreter);
  return { ...command, needs: installationOf(Deno.realPathSync(command.argv[0]!)) };
}
