// Tells whether a stored folder still holds the bytes that it was stored with.
import { Buffer } from "node:buffer";
import { dirname, join } from "node:path";
import { longSha256Hex } from "../../core/digest.ts";
import { statOf, walk, writeAtomically } from "../system/files.ts";
import { runLister } from "../system/run_tool.ts";

/** In each stored folder: a digest of its files' sizes and times, then one of their bytes. */
const CHECKSUMS = ".checksums";

export async function writeChecksums(folder: string): Promise<void> {
  const checksums = await Promise.all([stampsOf(folder), checksum(folder, Deno.readFileSync)]);
  Deno.writeTextFileSync(join(folder, CHECKSUMS), checksums.join("\n"));
}

/** Of the bytes that a folder was stored with. Undefined for a folder that we did not store. */
export function digestOfBytes(folder: string): string | undefined {
  const file = join(folder, CHECKSUMS);
  return statOf(file) && Deno.readTextFileSync(file).split("\n")[1];
}

export async function matchesChecksums(folder: string): Promise<boolean> {
  const file = join(folder, CHECKSUMS);
  let renewed: string;
  try {
    const [stamps, bytes] = Deno.readTextFileSync(file).split("\n");
    const now = await stampsOf(folder);
    if (now === stamps) return true;
    // Times also change when a cache is copied, so only the bytes can tell of damage.
    if (await checksum(folder, Deno.readFileSync) !== bytes) return false;
    renewed = `${now}\n${bytes}`;
  } catch {
    return false;
  }
  try {
    writeAtomically(file, renewed);
  } catch {
    // A read-only cache still serves.
  }
  return true;
}

/** No write can put a file's change time back. GNU find lists these five times sooner than we do. */
async function stampsOf(folder: string): Promise<string> {
  const others = ["-mindepth", "1", "(", "!", "-path", `./*${CHECKSUMS}*`, "-o", "-path", "./*/*"];
  const { success, stdout } = await runLister(
    ["/usr/bin/find", ".", ...others, ")", "-printf", "%s %T@ %C@ %P\\0"],
    folder,
  );
  if (success) return await longSha256Hex(Buffer.from(stdout));
  return await checksum(folder, (path) => {
    const { size, mtime, ctime } = Deno.lstatSync(path);
    return `${size} ${mtime?.getTime()} ${ctime?.getTime()}`;
  });
}

async function checksum(
  folder: string,
  read: (path: string) => string | Uint8Array,
): Promise<string> {
  const hash = (await import("node:crypto")).createHash("sha256");
  const entries = [
    ...walk(
      folder,
      ({ name, path }) => !name.includes(CHECKSUMS) || dirname(path) !== folder,
    ),
  ];
  for (const { path, isFile, isSymlink } of entries.sort((a, b) => a.path < b.path ? -1 : 1)) {
    const content = isFile ? read(path) : isSymlink ? Deno.readLinkSync(path) : "";
    hash.update(`${path.slice(folder.length)}\0${content.length}\0`).update(content);
  }
  return hash.digest("hex");
}
