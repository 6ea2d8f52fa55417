/** Finds the packages in a folder, and opens their files. */
import { Buffer } from "node:buffer";
import { join } from "node:path";
import { normalizePypiName } from "../../core/targets/target.ts";
import { entriesIn } from "../system/files.ts";
import type { PackageFiles } from "./reading/package_facts.ts";

/** A package on disk. Its files are listed only when asked for. */
export interface Installed {
  /** `name@version`. */
  id: string;
  open(): PackageFiles;
}

/** Files of a Python environment that no distribution's record lists. */
const UNLISTED = "(unlisted)@0";
/** Each package there is read by itself. A `node_modules` further down belongs to this one. */
const OTHER_PACKAGES = /^node_modules$/;
const NOT_OWN_SOURCE =
  /(?:^|\/)(?:\.git|\.tox|\.?venv|\.\w+_cache|node_modules|__pycache__|site-packages)$/;

/** Every package below `node_modules`, nested and bundled ones too. */
export function* npmPackagesIn(folder: string): Generator<Installed> {
  const modules = join(folder, "node_modules");
  const names = foldersIn(modules).filter((name) => !name.startsWith(".")).flatMap((name) =>
    name.startsWith("@") ? foldersIn(join(modules, name)).map((one) => `${name}/${one}`) : name
  );
  for (const name of names) {
    const root = join(modules, name);
    // Named by its folder, since a manifest can claim any name.
    yield {
      id: `${name}@${versionIn(root)}`,
      open: () => filesAt(root, filesBelow(root, OTHER_PACKAGES)),
    };
    yield* npmPackagesIn(root);
  }
}

/** Every distribution in a Python `site` folder. */
export function pythonPackagesIn(site: string): Installed[] {
  const left = new Set(filesBelow(site).filter((file) => !file.endsWith(".pyc")));
  const packages = foldersIn(site).filter((name) => name.endsWith(".dist-info")).map((info) => {
    const [name = "", version] = info.slice(0, -".dist-info".length).split("-");
    const listed = (readStart(join(site, info, "RECORD"), Infinity) ?? "").split("\n")
      .map((row) => row.slice(0, row.indexOf(",")));
    const files = listed.filter((file) => left.has(file) && !file.startsWith(`${info}/`));
    return { id: `${normalizePypiName(name)}@${version}`, listed, files };
  });
  for (const { listed } of packages) for (const file of listed) left.delete(file);
  const unlisted = [...left].filter((file) => file !== ".lock");
  return [...packages, ...unlisted.length > 0 ? [{ id: UNLISTED, files: unlisted }] : []]
    .map(({ id, files }) => ({ id, open: () => filesAt(site, files) }));
}

/** A user's own code. With `only`, just the matching files of the folder itself. */
export function localFiles(root: string, only?: RegExp): PackageFiles {
  const files = only
    ? entriesIn(root).filter(({ isFile, name }) => isFile && only.test(name)).map(({ name }) =>
      name
    )
    : filesBelow(root, NOT_OWN_SOURCE);
  return filesAt(root, files);
}

function filesAt(root: string, files: string[]): PackageFiles {
  return { files: new Set(files), read: (file, most) => readStart(`${root}/${file}`, most) };
}

/** Links are not followed, nor are the folders whose path from `root` is `skipped`. */
function filesBelow(root: string, skipped?: RegExp): string[] {
  const [folders, files] = [[""], [] as string[]];
  for (const folder of folders) {
    for (const { name, isFile, isDirectory } of entriesIn(`${root}/${folder}`)) {
      if (isFile) files.push(folder + name);
      else if (isDirectory && !skipped?.test(folder + name)) folders.push(`${folder}${name}/`);
    }
  }
  return files;
}

function foldersIn(folder: string): string[] {
  return entriesIn(folder).filter(({ isDirectory }) => isDirectory).map(({ name }) => name).sort();
}

function versionIn(root: string): string {
  try {
    return String(JSON.parse(Deno.readTextFileSync(join(root, "package.json"))).version);
  } catch {
    return "unknown";
  }
}

/** As Latin-1, which is quick and never fails: all that is looked for is ASCII. */
function readStart(path: string, most: number): string | undefined {
  try {
    using file = Deno.openSync(path);
    const bytes = Buffer.allocUnsafe(Math.min(most, file.statSync().size));
    let size = 0;
    for (let count; size < bytes.length && (count = file.readSync(bytes.subarray(size)));) {
      size += count;
    }
    return bytes.toString("latin1", 0, size);
  } catch {
    return undefined;
  }
}
