import { cliAfter, deno, folderWith } from "./cli.ts";

function tryEachAtExit(here: string) {
  const deno = Deno.execPath();
  const attempts = {
    env: () => Deno.env.get("HOME"),
    ffi: () => Deno.dlopen(`${here}/absent.so`, {}),
    net: () => Deno.listen({ hostname: "127.0.0.1", port: 0 }).close(),
    read: () => Deno.statSync(here),
    run: () => new Deno.Command(deno, { args: ["--version"] }).outputSync(),
    sys: () => Deno.hostname(),
    write: () => Deno.writeTextFileSync(`${here}/written`, ""),
  };
  const works = (attempt: () => unknown) => {
    try {
      attempt();
    } catch (error) {
      return !(error instanceof Deno.errors.NotCapable);
    }
    return true;
  };
  addEventListener("unload", () => {
    const left = Object.entries(attempts).flatMap(([name, attempt]) => works(attempt) ? name : []);
    Deno.stdout.writeSync(new TextEncoder().encode(`\n${JSON.stringify(left)}`));
  });
}

/** Runs a command with every permission, then tries each one; returns those that still worked. */
export async function permissionsLeftAfter(args: string[]): Promise<string[]> {
  using folder = folderWith();
  const { stdout } = await deno([...cliAfter(tryEachAtExit, folder.path), ...args]);
  return JSON.parse(stdout.split("\n").at(-1)!);
}
