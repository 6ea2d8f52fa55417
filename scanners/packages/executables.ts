import type { Program } from "./program.ts";

export const JAVASCRIPT_FILE = /\.(?:[cm]?[jt]s|[jt]sx)$/i;

/** Tells from a file's name and first line what runs it. */
export function programAt(path: string): Program {
  const shebang = shebangOf(path);
  if (JAVASCRIPT_FILE.test(path) || /\b(?:node|deno|bun|tsx)\b/.test(shebang)) {
    return { runtime: "javascript", entry: path, .../\bdeno\b/.test(shebang) && { forDeno: true } };
  }
  if (!/\.py$/i.test(path) && !/\bpython/.test(shebang)) {
    return { runtime: "native", executable: path };
  }
  const interpreter = shebang.match(/^#!(\/.+\/python[\d.]*)(?:\s|$)/)?.[1];
  return { runtime: "python", entry: { script: path }, importPaths: [], interpreter };
}

export function isScript(path: string): boolean {
  return shebangOf(path) !== "";
}

function shebangOf(path: string): string {
  using file = Deno.openSync(path);
  const start = new Uint8Array(1024);
  file.readSync(start);
  const text = new TextDecoder().decode(start);
  // Installers write this where the interpreter's path is too long for a first line.
  const python = text.match(/^#!\/bin\/sh\n'''exec' ['"]?([^'"]+?)['"]? "\$0"/)?.[1];
  return python ? `#!${python}` : text.match(/^#!.*/)?.[0] ?? "";
}
