import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

/**
 * Left to itself, V8 lets the space for new objects grow to 64 MB in a busy guard. Every way to start
 * the program passes this, since V8 keeps compiled code for only one set of flags.
 */
export const V8_FLAGS = "--v8-flags=--max-semi-space-size=2";

/** The whole command line that starts this program from any folder, and the files that it runs. */
export function selfCommand(): { words: string[]; files: string[] } {
  const program = Deno.execPath();
  if (Deno.build.standalone) return { words: [program], files: [program] };
  const deno = [program, "run", "--quiet", "-A", V8_FLAGS];
  if (!Deno.mainModule.startsWith("file:")) {
    return { words: [...deno, "--no-config", Deno.mainModule], files: [program] };
  }
  const main = fileURLToPath(Deno.mainModule);
  // The sources need their import map. A bundle needs none, and must not take up a project's.
  const isSource = main.endsWith(".ts");
  const config = isSource ? `--config=${join(dirname(main), "deno.json")}` : "--no-config";
  return { words: [...deno, config, main], files: [program, dirname(main)] };
}
