import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { folderWith, ROOT } from "./cli.ts";

/** Runs a command with every permission, then tries each one; returns those that still worked. */
export async function permissionsLeftAfter(args: string[]): Promise<string[]> {
  using folder = folderWith({
    "try.js": `
      import { runCli } from "${pathToFileURL(join(ROOT, "cli/main.ts"))}";
      const [here, deno] = [import.meta.dirname, Deno.execPath()];
      await runCli(Deno.args);
      const attempts = {
        env: () => Deno.env.get("HOME"),
        ffi: () => Deno.dlopen(here + "/absent.so", {}),
        net: () => Deno.listen({ hostname: "127.0.0.1", port: 0 }).close(),
        read: () => Deno.statSync(here),
        run: () => new Deno.Command(deno, { args: ["--version"] }).outputSync(),
        sys: () => Deno.hostname(),
        write: () => Deno.writeTextFileSync(here + "/written", ""),
      };
      const left = Object.keys(attempts).filter((name) => {
        try { attempts[name](); } catch (error) { return !(error instanceof Deno.errors.NotCapable); }
        return true;
      });
      console.log("\\n" + JSON.stringify(left));
      Deno.exit();`,
  });
  const { stdout } = await new Deno.Command(Deno.execPath(), {
    args: [
      "run",
      "-A",
      `--config=${join(ROOT, "deno.json")}`,
      join(folder.path, "try.js"),
      ...args,
    ],
  }).output();
  return JSON.parse(new TextDecoder().decode(stdout).trim().split("\n").at(-1)!);
}
