// Bundles the program in chunks, and rewrites them so that a command loads no more than it runs.
import { join } from "node:path";

const LAZY_IMPORT = /\bimport\("\.\/([\w-]+\.js)"\)/g;
const ANY_IMPORT = /\b(?:import\(?|from)"\.\/([\w-]+\.js)"/g;
const READ_AHEAD = /^read_ahead-/;

export async function deno(...args: string[]): Promise<void> {
  const { success, code } = await new Deno.Command(Deno.execPath(), { args }).spawn().status;
  if (!success) Deno.exit(code);
}

/** @param whileNamed Runs while every import still names its chunk, as `deno compile` needs. */
export async function bundleInto(folder: string, whileNamed?: () => Promise<void>): Promise<void> {
  await deno("bundle", "--quiet", "--minify", "--code-splitting", `--outdir=${folder}`, "mod.ts");
  deferBuiltIns(folder);
  await whileNamed?.();
  hideLazyImports(folder);
}

function chunksIn(folder: string): Map<string, string> {
  return new Map(
    [...Deno.readDirSync(folder)].map((
      { name },
    ) => [name, Deno.readTextFileSync(join(folder, name))]),
  );
}

/**
 * Before `deno run` starts a module, it reads every file that an import in it names, lazy or not.
 * So the names are hidden from it, except in the lists that cli/runtime/read_ahead.ts stands for.
 */
function hideLazyImports(folder: string): void {
  const chunks = chunksIn(folder);
  for (const [name, code] of chunks) {
    const hidden = code.replace(LAZY_IMPORT, (_, wanted: string) => {
      if (!READ_AHEAD.test(wanted)) return `import(String("./${wanted}"))`;
      const imports = reachedFrom(name, chunks).map((one) => `import("./${one}")`);
      Deno.writeTextFileSync(join(folder, `ahead-${name}`), `export default()=>[${imports}];\n`);
      return `import(String("./ahead-${name}"))`;
    });
    Deno.writeTextFileSync(join(folder, name), hidden);
  }
}

function reachedFrom(start: string, chunks: Map<string, string>): string[] {
  const reached = new Set([start]);
  // The set grows while it is read.
  for (const name of reached) {
    for (const [, imported] of chunks.get(name)!.matchAll(ANY_IMPORT)) reached.add(imported!);
  }
  return [...reached];
}

/**
 * Deno takes as long to set up Node's heavier built-in modules as to start. Two imports of them
 * would reach every command, and are made to wait for their first use.
 */
function deferBuiltIns(folder: string): void {
  const rewrite = (marker: string, pattern: RegExp, replacement: string): void => {
    const [name, code] = chunksIn(folder).entries().find(([, code]) => code.includes(marker)) ?? [];
    if (!name || !code?.match(pattern)) throw new Error(`No chunk with "${marker}" has ${pattern}`);
    Deno.writeTextFileSync(join(folder, name), code.replace(pattern, replacement));
  };
  // Commander's, for kinds of subcommand and output that we do not use.
  rewrite(
    "commander.executeSubCommandAsync",
    /\bimport ([\w$]+) from("node:(?:child_process|fs|process)");/g,
    "var $1=new Proxy({},{get:(_,key)=>process.getBuiltinModule($2)[key]});",
  );
  // The bundler's, for packages that call `require`.
  rewrite(
    "__deno_internal_createRequire",
    /\bimport\{createRequire as (\w+)\} ?from ?("node:module");/,
    "var $1=(url)=>(id)=>process.getBuiltinModule($2).createRequire(url)(id);",
  );
}
