import { getBOMEncoding } from "@exodus/bytes/encoding-lite.js";
import { Buffer } from "node:buffer";
import { basename, dirname, isAbsolute, join, relative, sep } from "node:path";
import { InputError, messageOf } from "../../core/errors.ts";
import { LIMITS, MIB } from "../../core/limits.ts";
import { parseJson } from "../../core/text/parse_json.ts";
import { renamePausesMs, type System } from "./platform.ts";

/** Reads a user's file whole. Pipes work too; reading stops at the limit. */
export function readBytes(path: string, limit: number = LIMITS.inputBytes): Uint8Array {
  const chunks: Uint8Array[] = [];
  let size = 0;
  try {
    using file = Deno.openSync(path);
    while (size <= limit) {
      const chunk = new Uint8Array(64 * 1024);
      const count = file.readSync(chunk);
      if (count === null) return Buffer.concat(chunks, size);
      chunks.push(chunk.subarray(0, count));
      size += count;
    }
  } catch (error) {
    throw new InputError(`Cannot read "${path}": ${causeOf(error)}`, "Check the path.");
  }
  throw new InputError(
    `Cannot read "${path}": it is over the limit of ${limit / MIB} MiB`,
    "Check that it is the right file, or split it.",
  );
}

/** Reads a user's file as UTF-8, or as the UTF-16 that its byte-order mark announces. */
export function readText(path: string, limit?: number): string {
  return decodeText(readBytes(path, limit), path);
}

/** The text of a file whose bytes are needed too, as for a digest. */
export function decodeText(bytes: Uint8Array, path: string): string {
  return decodeAs(getBOMEncoding(bytes) ?? "utf-8", bytes, path);
}

/** For a format that is signed or bound by digests, and so has one encoding. */
export function decodeUtf8(bytes: Uint8Array, path: string): string {
  return decodeAs("utf-8", bytes, path);
}

function decodeAs(encoding: string, bytes: Uint8Array, path: string): string {
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    throw new InputError(
      `Cannot read "${path}": it is not ${encoding.toUpperCase()} text`,
      "Save it as UTF-8.",
    );
  }
}

export function readJson(path: string, limit?: number): unknown {
  return parseJson(readText(path, limit), path);
}

/** A new, hidden name beside a file, under which it is written until it is whole. */
export function draftOf(path: string): string {
  return join(dirname(path), `.${basename(path)}.${crypto.randomUUID()}`);
}

/** Replaces a file in one step: a reader, or a crash, never sees half of it. */
export function writeAtomically(path: string, data: string | Uint8Array, mode?: number): void {
  const draft = draftOf(path);
  try {
    Deno.mkdirSync(dirname(path), { recursive: true });
    Deno.writeFileSync(draft, Buffer.from(data), { mode, createNew: true });
    rename(draft, path);
  } catch (error) {
    removeTree(draft);
    throw new InputError(
      `Cannot write "${path}": ${causeOf(error)}`,
      "Check that its folder is writable and the disk has room.",
    );
  }
}

/** Renames, and waits a moment for a reader that is in the way. */
export function rename(from: string, to: string, system?: System): void {
  for (const ms of renamePausesMs(system)) {
    try {
      return Deno.renameSync(from, to);
    } catch (error) {
      if (error instanceof Deno.errors.NotFound) throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);
    }
  }
  Deno.renameSync(from, to);
}

/** An operating system error without its number and call. */
export function causeOf(error: unknown): string {
  return messageOf(error).replace(/ \(os error \d+\).*/s, "").toLowerCase();
}

/** Undefined for anything that is absent or out of reach. */
export function statOf(path: string): Deno.FileInfo | undefined {
  try {
    return Deno.statSync(path);
  } catch {
    return undefined;
  }
}

/** Empty for a folder that is absent or out of reach. */
export function entriesIn(folder: string): Deno.DirEntry[] {
  try {
    return [...Deno.readDirSync(folder)];
  } catch {
    return [];
  }
}

export function isWithin(path: string, folder: string): boolean {
  const route = relative(folder, path);
  return route !== ".." && !route.startsWith(`..${sep}`) && !isAbsolute(route);
}

/** A path and its parents, nearest first. */
export function ancestorsOf(path: string): string[] {
  return dirname(path) === path ? [path] : [path, ...ancestorsOf(dirname(path))];
}

export type TreeEntry = Deno.DirEntry & { path: string };

/** Everything below a folder, parents first. Links are not followed. */
export function* walk(
  folder: string,
  keep: (entry: TreeEntry) => boolean = () => true,
): Generator<TreeEntry> {
  for (const found of Deno.readDirSync(folder)) {
    const entry = { ...found, path: join(folder, found.name) };
    if (!keep(entry)) continue;
    yield entry;
    if (entry.isDirectory) yield* walk(entry.path, keep);
  }
}

/** A dangling link counts as leaving, since its target may appear later. */
export function linkLeaves(link: string, realFolder: string): boolean {
  return !statOf(link) || !isWithin(Deno.realPathSync(link), realFolder);
}

/** Removes a file or folder of ours, even one that a server has locked us out of. */
export function removeTree(path: string): void {
  try {
    Deno.removeSync(path, { recursive: true });
  } catch {
    if (!statOf(path)?.isDirectory) return;
    Deno.chmodSync(path, 0o700);
    for (const entry of walk(path)) if (entry.isDirectory) Deno.chmodSync(entry.path, 0o700);
    Deno.removeSync(path, { recursive: true });
  }
}

/** Whether two paths exist and lead, through any links, to one place. */
export function isSameFile(one: string, other: string): boolean {
  return Boolean(statOf(one) && statOf(other)) &&
    Deno.realPathSync(one) === Deno.realPathSync(other);
}
