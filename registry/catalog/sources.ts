import type { SourceRecord } from "../../core/catalog/records.ts";
import { CouldNotCheck, InputError } from "../../core/errors.ts";
import { ECOSYSTEMS, isEcosystem, isPackage, specOf } from "../../core/targets/ecosystems.ts";
import { parseLaunchLine, programName } from "../../core/targets/launch_line.ts";
import { parseRemote, redactorFor, type Target } from "../../core/targets/target.ts";
import { redactTokens } from "../../core/text/secrets.ts";

/** Commands that fetch the package themselves, so that their arguments name it again. */
const LAUNCHERS = /^(?:npx|bunx|pnpm|uvx|uv|pipx|docker|podman)$/;
const INTERPRETERS = /^(?:node|deno|bun|python[\d.]*|sh|bash)$/;

/** What to scan for a registered source. Its variables get placeholders, never values. */
export function targetOfSource(source: SourceRecord): Target {
  const { kind, reference, command, args } = source;
  const env = Object.fromEntries(source.env_keys.map((name) => [name, null]));
  const program = programName(command ?? "");
  if (isEcosystem(kind) && !LAUNCHERS.test(program)) {
    const spec = ECOSYSTEMS[kind].parse(reference);
    // An interpreter's arguments are paths in the reference's image; the package has its own entry.
    if (INTERPRETERS.test(program)) return { source: spec, args: [], env };
    return { source: { ...spec, bin: command ?? undefined }, args, env };
  }
  if (command !== null) {
    const target = { ...parseLaunchLine([command, ...args]), env };
    // A record's author gets no host of their choice contacted.
    const { kind, options = [] } = target.source;
    if (kind !== "git" && !options.some((option) => option.includes("://"))) return target;
    const hint = "Fetch its code yourself, then register its folder.";
    throw new CouldNotCheck("SOURCE_NOT_CONTACTED", "It names a host to fetch code from", hint);
  }
  if (kind === "remote") return { source: parseRemote(reference), args: [], env: {} };
  if (kind === "git") {
    const hint = "Clone it, then register its folder.";
    throw new CouldNotCheck("NO_ENTRY_POINT", "A git source is not fetched", hint);
  }
  const [, form, rest = ""] = reference.match(/^(image|folder|file):(.+)$/s) ?? [];
  if (form === "image") return { source: { kind: form, image: rest }, args, env };
  if (form === "folder" || form === "file") {
    return { source: { kind: form, path: rest }, args, env };
  }
  return { source: { kind: "command", command: reference }, args, env };
}

/** What a scan gives the server itself, without the words of its launcher. */
export function argumentsOfSource(source: SourceRecord): string[] {
  try {
    return targetOfSource(source).args;
  } catch (error) {
    if (error instanceof InputError || error instanceof CouldNotCheck) return source.args;
    throw error;
  }
}

/** The record of a target, whose paths are absolute. Records are public, so a secret is refused. */
export function sourceOfTarget(target: Target): SourceRecord {
  const record = {
    command: null,
    ...coordinatesOf(target),
    args: target.args,
    env_keys: Object.keys(target.env),
    sandbox_image: null,
    trusted: false,
  };
  const redact = redactorFor(target);
  const hasHeaders = "headers" in target.source && Object.keys(target.source.headers).length > 0;
  const hasValues = Object.values(target.env).some((value) => value !== null);
  const shown = [record.reference, ...record.args];
  if (hasHeaders || hasValues || shown.some((text) => redactTokens(redact(text)) !== text)) {
    throw new InputError(
      "Cannot register a secret, a header or a variable's value: catalog records are public",
      "Leave it out. Name each variable with --env NAME, and scans give it a placeholder.",
    );
  }
  return record;
}

function coordinatesOf(
  { source }: Target,
): Pick<SourceRecord, "kind" | "reference"> & { command?: string | null } {
  const adds = source.options ?? source.alongside ?? source.unchecked;
  if (adds || source.kind === "git" || source.kind === "archive" || source.launcher === "uv run") {
    throw new InputError(
      "Cannot register this launch line: a catalog record has no place for all that it says",
      "Register a package as npm:NAME or pypi:NAME, or a folder.",
    );
  }
  if (isPackage(source)) {
    return { kind: source.kind, reference: specOf(source), command: source.bin ?? null };
  }
  switch (source.kind) {
    case "remote":
      return { kind: "remote", reference: source.url };
    case "command":
      return { kind: "binary", reference: source.command, command: source.command };
    case "image":
      return { kind: "binary", reference: `image:${source.image}` };
    default:
      return { kind: "binary", reference: `${source.kind}:${source.path}` };
  }
}

/** A source as one would type it after `scan`. */
export function labelOfSource({ kind, reference }: SourceRecord): string {
  return isEcosystem(kind) ? `${kind}:${reference}` : reference;
}
