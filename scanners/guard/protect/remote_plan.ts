// What `protect --remote` and `unprotect` do with the entry of a remote server.
import { InputError } from "../../../core/errors.ts";
import type { JsonObject } from "../../../core/json.ts";
import type { ConfigEntry } from "../../../core/report/config_entry.ts";
import {
  type GuardFlags,
  readGuardFlags,
  readWas,
  writeWas,
} from "../../../core/targets/guard_line.ts";
import { isSecretName } from "../../../core/text/secrets.ts";
import { secretsWrittenIn } from "../../audit/hosts/written_secrets.ts";
import { type EntryEdit, syntaxOf, writtenLine } from "./config_file.ts";
import { wrapped } from "./edit.ts";
import { respelled, spellingOf } from "./remote_edit.ts";
import { wrapperOf } from "./wrapper.ts";

/** Whether an entry gives its server a key of its own, in a header or in its URL. */
export function hasKey({ connection, written }: ConfigEntry): boolean {
  const names = connection.kind === "remote"
    ? Object.keys(connection.headers)
    : writtenLine(written).flatMap((word) => word.match(/^[\w-]+(?=:)/) ?? []);
  return names.some(isSecretName) || secretsWrittenIn(written).some(({ isCertain }) => isCertain);
}

/** Wraps an entry that has a URL, or one that starts a bridge to it. */
export function remoteEditOf(
  entry: ConfigEntry,
  file: string,
  flags: GuardFlags,
  isShared?: boolean,
): EntryEdit {
  const { connection, path } = entry;
  const written = entry.written as JsonObject;
  const wrapper = wrapperOf("", [], flags, isShared);
  const apply: EntryEdit["apply"] = (text, launch) => wrapped(text, launch, wrapper);
  if (connection.kind !== "remote") {
    return { entry, apply, words: [...wrapper.flat(), ...writtenLine(written)] };
  }
  const spelling = spellingOf(written, String(connection.url.path[0]));
  if (typeof spelling === "string") {
    throw new InputError(
      `Its "${spelling}" has no counterpart under the guard. Remove it, or write \`mcp-trust run URL\` by hand`,
    );
  }
  const headers = spelling.headers.map((name) => ["--header", name]);
  wrapper.splice(-1, 0, ...headers, ["--was", writeWas(spelling)]);
  return {
    entry,
    before: (text) => respelled(text, syntaxOf(file)!, path, spelling, "local"),
    apply,
    words: [...wrapper.flat(), String(written[spelling.urlKey])],
  };
}

/**
 * The step that gives an unwrapped entry its URL back, if `protect` took it.
 *
 * @param options The words between `run` and `--`.
 */
export function restorerOf(
  entry: ConfigEntry,
  file: string,
  options: string[],
): EntryEdit["after"] {
  if (!options.includes("--was")) return undefined;
  const { was, header = [] } = readGuardFlags(options);
  const spelling = { ...readWas(was!), headers: header };
  return (text) => respelled(text, syntaxOf(file)!, entry.path, spelling, "remote");
}
