// Looks through `mcp-trust run` in a host's entry, to the launch that it guards.
import { basename, delimiter, isAbsolute } from "node:path";
import { InputError } from "../../core/errors.ts";
import { canonicalJson, isObject, type JsonObject } from "../../core/json.ts";
import type { ConfigEntry } from "../../core/report/config_entry.ts";
import {
  headerVariable,
  isUrl,
  readGuardFlags,
  readWas,
  splitFirstWord,
} from "../../core/targets/guard_line.ts";
import { programName } from "../../core/targets/launch_line.ts";
import { parseHeader, parseVariable } from "../../core/targets/target.ts";
import { isSameFile } from "../system/files.ts";
import { findProgram } from "../system/machine.ts";
import { selfCommand } from "../system/self_command.ts";

/** Variables that act on the guard's own process, whether or not the server is given them. */
const STEERS_THE_GUARD =
  /^(?:PATH|HOME|USERPROFILE|(?:LOCAL)?APPDATA|NODE_OPTIONS|(?:HTTPS?|ALL)_PROXY|(?:SSL_CERT|MCP_TRUST|XDG|DENO|LD|DYLD|NPM_CONFIG|UV)_.*)$/i;

/** Where `run` and the launch line stand, if these words have the shape of a guarded launch. */
export function wrapperIn(words: readonly string[]): { run: number; line: number } | undefined {
  const isOurs = (word: string): boolean =>
    /(?:^|[\\/])(?:mcp-trust(?:[-.@][^\\/]*)?|mod\.[jt]s)$/i.test(word);
  const run = words.findIndex((word, at) => word === "run" && at > 0 && isOurs(words[at - 1]!));
  // A URL needs no `--` before it, and may then have options after it.
  const line = words.indexOf("--", run) + 1 ||
    words.findIndex((word, at) => at > run && isUrl(word));
  return run > 0 && line > 0 && line < words.length ? { run, line } : undefined;
}

/**
 * @param checkout The checkout that the config came with, which may only pose as the guard.
 * @returns The entry as the guard launches it, and as it would be written without the guard.
 */
export function lookThroughGuard(
  entry: ConfigEntry,
  checkout: string | undefined,
): { entry: ConfigEntry; written: unknown } {
  const { connection, written } = entry;
  const texts = connection.kind === "stdio" ? connection.words.map(({ text }) => text) : [];
  const at = wrapperIn(texts);
  if (connection.kind !== "stdio" || !at || !isThisProgram(texts.slice(0, at.run), checkout)) {
    return { entry, written };
  }
  try {
    const guard = readGuardFlags(
      texts[at.line - 1] === "--"
        ? texts.slice(at.run + 1, at.line - 1)
        : texts.toSpliced(at.line, 1).slice(at.run + 1),
    );
    const granted = (guard.env ?? []).map(parseVariable);
    const steering = Object.entries(connection.env).filter(([name]) => STEERS_THE_GUARD.test(name));
    if (checkout) [...steering, ...(guard.ownEnv ?? []).map(parseVariable)].forEach(requireUsual);
    const [first, ...rest] = connection.words.slice(at.line);
    const words = [...splitFirstWord([first!.text]).map((text) => ({ ...first!, text })), ...rest];
    const env = Object.fromEntries([
      ...steering,
      ...granted.map(([name, value]) => [name, value ?? connection.env[name] ?? null]),
    ]);
    const offers = (tool: string): boolean => entry.offers(tool) && !guard.denyTool?.includes(tool);
    if (isUrl(first!.text)) {
      const headers = Object.fromEntries(
        (guard.header ?? []).map((header) =>
          header.includes(":")
            ? parseHeader(header)
            : [header, connection.env[headerVariable(header)] ?? ""]
        ),
      );
      return {
        entry: { ...entry, guard, offers, connection: { kind: "remote", url: first!, headers } },
        written: asRemote(written, first!.text, headers, guard.was),
      };
    }
    return {
      entry: { ...entry, guard, offers, connection: { ...connection, words, env } },
      written: withoutWrapper(written, texts.slice(at.line), granted),
    };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return { entry: { ...entry, connection: { kind: "invalid", cause: error.message } }, written };
  }
}

/** Anything else of that name is scanned as the unknown program that it is. */
export function isThisProgram(words: string[], checkout: string | undefined): boolean {
  const [[program = "", ...args], [own, ...ownArgs]] = [words, selfCommand().words];
  // A checkout could point a link of its own elsewhere later.
  const isTrusted = checkout ? program === findProgram(basename(own!)) : isAbsolute(program);
  const isOwn = program === own || (isTrusted && isSameFile(program, own!));
  if (isOwn && canonicalJson(args) === canonicalJson(ownArgs)) return true;
  if (words.length > 1 || programName(program) !== "mcp-trust") return false;
  return !/[\\/]/.test(program) || (isAbsolute(program) && !checkout);
}

/** A checkout must not point the guard at a store, a registry or programs of its own. */
function requireUsual([name, value]: [string, string | null]): void {
  const usual = Deno.env.get(name) ?? "";
  const known = [...usual.split(delimiter).filter(isAbsolute), "/usr/bin", "/bin"];
  const isUsual = name === "PATH"
    ? value?.split(delimiter).every((folder) => known.includes(folder))
    : value === usual;
  if (!isUsual) throw new InputError(`It comes with a checkout, but sets ${name} for the guard`);
}

function asRemote(written: unknown, url: string, headers: object, was: string = "url"): unknown {
  const { command: _, args: __, ...rest } = written as JsonObject;
  const { urlKey, type, headersKey } = readWas(was);
  if (headersKey) { for (const key of ["env", "environment"]) delete rest[key]; }
  return {
    ...rest,
    [urlKey]: url,
    ...type && { [type[0]]: type[1] },
    ...(headersKey || Object.keys(headers).length > 0) && { [headersKey ?? "headers"]: headers },
  };
}

function withoutWrapper(
  written: unknown,
  line: string[],
  granted: [string, string | null][],
): unknown {
  if (!isObject(written)) return written;
  const [command, ...args] = line;
  const launch = Array.isArray(written.command)
    ? { command: line }
    : { command, args: args.length > 0 ? args : undefined };
  const set = granted.filter(([, value]) => value !== null);
  return { ...written, ...launch, ...set.length > 0 && { guard_env: Object.fromEntries(set) } };
}
