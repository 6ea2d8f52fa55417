import { posix } from "node:path";
import type { Source } from "./source.ts";

const JS_IMPORT = /\b(?:require|import|from)[ (]{0,2}\\?["'](\.[^"'\\\n]{0,200})/g;
const PYTHON_IMPORT =
  /\b(?:from (\.*[\w.]*) import \(?\s*([\w, ]{1,200})|import ([\w., ]{1,200})|__import__\(["']([\w.]+))/g;
const FILE_NAME = /[\w./@-]{1,200}/g;
const SCRIPT_NAME = /(?<![\w./@-])[\w./@-]{1,200}\.(?:[cm]?[jt]s|py|sh|ps1|bat|cmd)\b/g;
/** What comes before a name whose file is only marked as a program, looked for or deleted. */
const NOT_RUN =
  /\b(?:(?:chmod|exists|l?stat|access|unlink|rm)(?:Sync)?\(\s*(?:[\w.]*(?:join|resolve)\([\w\s,"'./-]*)?\\?["'`]|(?:chmod|rm|test)(?: +[\w+=./@-]+)* +\\?["']?)$/;
const ENDINGS = ["", ".js", ".cjs", ".mjs", ".ts", "/index.js", ".py", "/__init__.py"];

/** The files of the same package that a file imports or, if it runs by itself, may start. */
export function* referencesOf(
  source: Source,
  file: string,
  files: ReadonlySet<string>,
): Generator<string> {
  const folder = posix.dirname(file);
  const find = (name: string, ...bases: string[]): string[] =>
    bases.flatMap((base) => resolveFile(`${base}/${name}`, files) ?? []);

  if (source.mayBe("javascript")) {
    for (const [, name] of source.inCode(JS_IMPORT)) yield* find(name!, folder);
  }
  if (source.mayBe("python")) {
    for (const [, from = "", ...lists] of source.inCode(PYTHON_IMPORT)) {
      const dots = from.match(/^\.*/)![0].length;
      const bases = dots > 0 ? [posix.join(folder, "../".repeat(dots - 1))] : [".", folder];
      const names = lists.join("").split(",").map((name) => name.trim().split(" ")[0]!);
      for (const module of [from, ...names.map((name) => `${from}.${name}`)]) {
        yield* find(module.replaceAll(".", "/"), ...bases);
      }
    }
  }
  if (!source.automatic) return;
  const names = source.inStrings(source.language === "shell" ? FILE_NAME : SCRIPT_NAME);
  for (const { 0: name, index } of names) {
    const found = find(name, folder, ".");
    if (found.length > 0 && !NOT_RUN.test(source.before(index, 120))) yield* found;
  }
}

/** A path as Node or Python would complete it. */
export function resolveFile(path: string, files: ReadonlySet<string>): string | undefined {
  const stem = posix.normalize(path).replace(/\/$/, "");
  return ENDINGS.values().map((ending) => stem + ending).find((name) => files.has(name));
}
