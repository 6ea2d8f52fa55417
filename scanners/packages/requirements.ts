import { parse as parseToml, TomlError } from "smol-toml";
import type { z } from "zod";
import { InputError } from "../../core/errors.ts";
import { optionValues } from "../../core/targets/launch_options.ts";
import type { Launched } from "../../core/targets/target.ts";
import { checked } from "../../core/text/parse_json.ts";
import { readText } from "../system/files.ts";
import type { Wanted } from "./installers.ts";
import { notFromRegistry } from "./npm_manifest.ts";

/** Anything but a name and a constraint could make uv read an option, a path or a URL. */
export function requirePlain(lines: string[]): string[] {
  const odd = lines.find((line) =>
    !/^[a-z\d](?!.*--|.*\.(?:whl|zip|gz)\b)[^@/\\\r\n]*$/i.test(line)
  );
  if (odd === undefined) return lines;
  // An address may hold a password.
  throw notFromRegistry(odd.match(/^[\w.+-]*/)![0] || "a path");
}

export function readRequirements(path: string): string[] {
  const text = readText(path).replace(/\\\r?\n|--hash[= ]\S+|(?:^|\s)#.*/gm, " ");
  return requirePlain(text.split(/[\r\n]+/).map((line) => line.trim()).filter(Boolean));
}

export function parseTomlAs<T>(schema: z.ZodType<T>, text: string, path: string): T {
  try {
    return checked(schema, parseToml(text), path, "Correct that field.");
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    const place = `${path}:${error.line}:${error.column}`;
    throw new InputError(`Cannot read TOML at ${place}`, "Correct the syntax there.");
  }
}

/** What a launch of uv's asks for beside its source, with the files that its options name read. */
export function wantedBy(source: Launched): Wanted {
  const { launcher, options, alongside = [] } = source;
  const linesOf = (name: string): string[] => optionValues(source, name).flatMap(readRequirements);
  return {
    launcher,
    options,
    alongside: [...alongside, ...linesOf("--with-requirements")],
    constraints: linesOf("--constraints"),
    overrides: linesOf("--overrides"),
  };
}
