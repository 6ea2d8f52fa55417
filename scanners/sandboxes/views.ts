import { dirname, isAbsolute, join, relative } from "node:path";
import { CouldNotCheck, InputError } from "../../core/errors.ts";
import { LIMITS, MIB } from "../../core/limits.ts";
import { namesIn } from "../packages/local_package.ts";
import { preloadsOf, type Program, type ServerCode } from "../packages/program.ts";
import { isWithin, linkLeaves, statOf, type TreeEntry, walk } from "../system/files.ts";
import { IS_WINDOWS } from "../system/machine.ts";
import { linkStatOf } from "../system/untrusted_files.ts";
import { realLoginsFolder } from "./hidden_logins.ts";
import type { Sandbox, View } from "./sandbox.ts";
import { shownFiles } from "./shown_files.ts";
import type { Workspace } from "./workspace.ts";

/** Everything a server may read. Of the user's own code it gets a copy of what it needs to start. */
export function viewsOf(
  code: ServerCode,
  mounts: readonly string[],
  sandbox: Sandbox,
  workspace: Workspace,
): View[] {
  const inPlace = (path: string): View => ({ source: path, target: path });
  if (sandbox.mode === "none") return [];
  if (!sandbox.hasOwnFileSystem) mounts.forEach(refuseLeavingLinks);
  const { program, local, others = [], modules, dependencies, runtimes = [] } = code;
  const views = [...code.installed, ...runtimes, ...mounts].map(inPlace);
  const packages = [...local ? [local] : [], ...others].filter(({ root }, at, all) =>
    !dependencies.some((folder) => isWithin(root, folder)) &&
    !all.slice(0, at).some((earlier) => !earlier.only && earlier.root === root)
  );

  // Copies keep their places relative to each other, so that imports between them still resolve.
  const copyOf = (path: string): string => join(workspace.root, "copy", path.replace(":", ""));
  const copier = new Copier([...packages.map(({ root }) => root), ...dependencies], copyOf);
  const show = (source: string, target: string): void => {
    Deno.mkdirSync(copyOf(target), { recursive: true });
    if (!sandbox.hasOwnFileSystem) copier.copy(walk(source), source, copyOf(target));
    views.push({ source: sandbox.hasOwnFileSystem ? source : copyOf(target), target });
  };
  for (const folder of dependencies) show(folder, folder);
  if (local && modules) show(modules, join(local.root, "node_modules"));

  const given = [...filesOf(program), ...mounts];
  for (const one of packages) {
    const files = shownFiles(one, given);
    Deno.mkdirSync(copyOf(one.root), { recursive: true });
    copier.copy(files, one.root, copyOf(one.root));
    // A loose script's folder may be /tmp or the home folder, which must not be covered over.
    const targets = one.only
      ? files.map(({ path }) => path).filter((path) => statOf(copyOf(path)))
      : [one.root];
    views.push(...targets.map((target) => ({ source: copyOf(target), target })));
  }
  views.sort((a, b) => a.target.length - b.target.length);
  if (code.cwd && statOf(code.cwd)) {
    linkInto(workspace, Deno.realPathSync(code.cwd), views, sandbox);
  }
  return views;
}

/** A package's own folder, as a copy that it may write to and that each start gets anew. */
export function writableCopyOf(folder: string, workspace: Workspace): View {
  const source = join(workspace.writable, "package");
  const copyOf = (path: string): string => join(source, relative(folder, path));
  workspace.furnish(() => new Copier([folder], copyOf).copy(walk(folder), folder, source));
  return { source, target: folder, isWritable: true };
}

function filesOf(program: Program): string[] {
  if (program.runtime === "native") return [program.executable];
  if (program.runtime === "python") return "script" in program.entry ? [program.entry.script] : [];
  return program.runtime === "image"
    ? []
    : [program.entry, ...preloadsOf(program).filter(isAbsolute)];
}

/** Has relative paths lead where they do for the host, from a working folder that can be written to. */
function linkInto(workspace: Workspace, cwd: string, views: View[], sandbox: Sandbox): void {
  const links = namesIn(cwd).concat("node_modules").flatMap((name) => {
    const path = join(cwd, name);
    const isAbove = sandbox.hasOwnFileSystem && views.some(({ target }) => isWithin(target, path));
    const seen = isAbove ? path : seenAt(path, views, sandbox);
    return seen ? [[name, seen] as const] : [];
  });
  workspace.furnish(() => {
    for (const [name, seen] of new Map(links)) {
      const type = statOf(seen)?.isDirectory ? "junction" : "file";
      if (IS_WINDOWS && type === "file") Deno.copyFileSync(seen, join(workspace.cwd, name));
      else Deno.symlinkSync(seen, join(workspace.cwd, name), { type });
    }
  });
}

/** Where a server finds one of this machine's paths, if it can see it at all. */
export function seenAt(path: string, views: readonly View[], sandbox: Sandbox): string | undefined {
  const view = views.findLast(({ target }) => isWithin(path, target));
  const source = view && join(view.source, relative(view.target, path));
  if (!source || !statOf(source)) return undefined;
  return sandbox.hasOwnFileSystem ? path : source;
}

class Copier {
  #files = 0;
  #bytes = 0;

  /** @param roots Links are kept only if they end inside one of these. */
  constructor(
    private readonly roots: string[],
    private readonly copyOf: (path: string) => string,
  ) {}

  copy(entries: Iterable<TreeEntry>, from: string, to: string): void {
    const logins = realLoginsFolder();
    for (const entry of entries) {
      const copy = join(to, relative(from, entry.path));
      if (linkStatOf(copy) || isWithin(entry.path, logins)) continue;
      this.#count(entry, from);
      Deno.mkdirSync(entry.isDirectory ? copy : dirname(copy), { recursive: true });
      if (entry.isFile) Deno.copyFileSync(entry.path, copy);
      if (entry.isSymlink && this.roots.some((root) => !linkLeaves(entry.path, root))) {
        // It points at the copy of its target, which is absent if that is not shown.
        const target = this.copyOf(Deno.realPathSync(entry.path));
        const type = statOf(entry.path)?.isDirectory ? "dir" : "file";
        Deno.symlinkSync(relative(dirname(copy), target) || ".", copy, { type });
      }
    }
  }

  #count({ path, isFile }: TreeEntry, from: string): void {
    if (isFile) this.#bytes += Deno.lstatSync(path).size;
    const { localPackageBytes, localPackageFiles } = LIMITS;
    if (++this.#files <= localPackageFiles && this.#bytes <= localPackageBytes) return;
    throw new CouldNotCheck(
      "DISK_LIMIT",
      `"${from}" holds over ${localPackageFiles} files or ${localPackageBytes / MIB} MiB`,
      "Scan a smaller copy of the package, such as its build output.",
    );
  }
}

function refuseLeavingLinks(mount: string): void {
  if (!statOf(mount)?.isDirectory) return;
  const link = walk(mount).find(({ isSymlink, path }) => isSymlink && linkLeaves(path, mount));
  if (!link) return;
  throw new InputError(
    `Cannot mount "${mount}": the link "${link.path}" leads out of it, and Deno would follow it`,
    "Mount a folder without such links, or use --sandbox bwrap or docker.",
  );
}
