import { basename, dirname, join } from "node:path";
import { InputError } from "../../core/errors.ts";
import { causeOf, draftOf, readBytes, removeTree, statOf } from "./files.ts";

/** Reads a regular file, not a link or a pipe, that stays the same while it is read. */
export function readPlainFile(path: string, limit: number): Uint8Array {
  const refuse = (cause: string): never => {
    throw new InputError(`Cannot read "${path}": ${cause}`, "Name the file itself.");
  };
  const stamp = (): string => {
    let info: Deno.FileInfo;
    try {
      info = Deno.lstatSync(path);
    } catch (error) {
      return refuse(causeOf(error));
    }
    if (!info.isFile) refuse(info.isSymlink ? "it is a symbolic link" : "it is not a regular file");
    return JSON.stringify([info.dev, info.ino, info.size, info.mtime, info.ctime]);
  };
  const before = stamp();
  const bytes = readBytes(path, limit);
  return stamp() === before ? bytes : refuse("it changed while it was read");
}

/** A file or folder is there already. */
export class NameTaken extends InputError {
  override name = "NameTaken";
}

/** For asking before long work; `writeNewFile` asks again. */
export function refuseTaken(path: string, hint: string = "Choose another name."): void {
  if (!statOf(path)) return;
  throw new NameTaken(`Cannot write "${path}": it exists, and is never overwritten`, hint);
}

/** Writes a whole file in one step, and never over another. */
export function writeNewFile(path: string, text: string, mode?: number): void {
  const draft = draftOf(path);
  try {
    Deno.mkdirSync(dirname(path), { recursive: true });
    // Of two runs at once only one can succeed, so the other's draft may go too.
    removeDraftsOf(path);
    Deno.writeTextFileSync(draft, text, { mode, createNew: true });
    // Unlike a rename, a link fails when the name is taken.
    Deno.linkSync(draft, path);
  } catch (error) {
    refuseTaken(path);
    throw new InputError(`Cannot write "${path}": ${causeOf(error)}`, "Check its folder.");
  } finally {
    removeTree(draft);
  }
}

/** Keeps other runs from changing a file until the `using` block ends. */
export function lockBeside(path: string): Disposable {
  try {
    Deno.mkdirSync(dirname(path), { recursive: true });
    // The file itself gets replaced, which would drop a lock on it.
    const holder = Deno.build.os === "windows"
      ? Deno.openSync(`${path}.lock`, { write: true, create: true })
      : Deno.openSync(dirname(path));
    holder.lockSync(true);
    removeDraftsOf(path);
    return holder;
  } catch (error) {
    throw new InputError(`Cannot write "${path}": ${causeOf(error)}`, "Check its folder.");
  }
}

/** Call it under the file's lock, where a draft can only be that of a run which was killed. */
export function removeDraftsOf(path: string): void {
  const draft = new RegExp(`^\\.${RegExp.escape(basename(path))}\\.[0-9a-f]{8}-[0-9a-f-]{27}$`);
  for (const { name } of Deno.readDirSync(dirname(path))) {
    if (draft.test(name)) removeTree(join(dirname(path), name));
  }
}
