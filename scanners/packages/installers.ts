import type { Release } from "../../core/contents.ts";
import { CouldNotCheck } from "../../core/errors.ts";
import { type EcosystemName, isPinned, specOf } from "../../core/targets/ecosystems.ts";
import type { Launched, PackageSource } from "../../core/targets/target.ts";
import type { PackageTree } from "../../core/targets/tree.ts";
import { type CacheRecord, cacheRecord } from "../system/cache_records.ts";
import { statOf } from "../system/files.ts";
import type { InstallOptions, Program, ServerCode } from "./program.ts";
import { clientSettings, noteTree } from "./resolutions.ts";

/** Each ecosystem is one file, one line here, and its entry in core/targets/ecosystems.ts. */
const INSTALLERS: Record<EcosystemName, () => Promise<{ installer: Installer }>> = {
  npm: () => import("./npm.ts"),
  pypi: () => import("./pypi.ts"),
};

/** What to install. */
export interface Wanted extends Pick<Launched, "launcher" | "options" | "alongside"> {
  /** The server's package in the registry. */
  source?: PackageSource;
  /** Or the server's package on disk. A tree knows it by `integrity`. */
  archive?: { file: string; integrity: string; extras?: string };
  /** PyPI: lines that limit or replace the versions of packages, without asking for them. */
  constraints?: string[];
  overrides?: string[];
}

/** What the ecosystem's own client chose. It is kept as JSON. */
export interface Resolution<Details = unknown> {
  tree: PackageTree;
  tree_digest: string;
  /** The server's package, if one was wanted. */
  own?: { name: string; version: string };
  release?: Release;
  /** A file of this machine without which it must be resolved again. */
  needs?: string;
  /** What the installer needs to install it on this machine. */
  details: Details;
}

/** A tree on disk. */
export interface Installation {
  /** In the store. */
  root: string;
  /** Where the server's own files lie. */
  folder: string;
  integrity: string;
  /** The runtime that the tree is for, if not just any. */
  interpreter?: string;
  /** The program that the launcher would start. With no launcher, the likeliest one. */
  programOf(launched: Launched): Program;
}

/** An ecosystem's client. Nothing that it does runs a package's code outside a sandbox. */
export interface Installer<Details = unknown> {
  resolve(
    wanted: Wanted,
    options: InstallOptions,
    last?: Resolution<Details>,
  ): Promise<Resolution<Details>>;
  /** Finds the files of a recorded tree, and chooses no version. */
  locate(tree: PackageTree, wanted: Wanted, options: InstallOptions): Promise<Resolution<Details>>;
  install(
    found: Resolution<Details>,
    wanted: Wanted,
    options: InstallOptions,
  ): Promise<Installation>;
}

/** An exact version keeps its last resolution, so that it can be scanned offline. */
export async function resolveTree(
  ecosystem: EcosystemName,
  wanted: Wanted,
  options: InstallOptions,
): Promise<Resolution> {
  const { tree, platform, fresh } = options;
  if (tree && tree.ecosystem !== ecosystem) {
    throw new CouldNotCheck("INSTALL_FAILED", "The recorded tree is of another ecosystem", REPIN);
  }
  const key = [keyOf(wanted), ecosystem, platform, tree, clientSettings()];
  const record = cacheRecord<Resolution>("resolved", key);
  const kept = record.read();
  const last = kept?.needs && !statOf(kept.needs) ? undefined : kept;
  const isFixed = tree || (!fresh && wanted.source && isPinned(wanted.source));
  let found = (tree && storedTree(tree, wanted, options)) ?? (isFixed ? last : undefined);
  if (!found) {
    const { installer } = await INSTALLERS[ecosystem]();
    found = await (tree
      ? installer.locate(tree, wanted, options)
      : installer.resolve(wanted, options, last));
    if (found !== last) {
      record.write(found);
    }
  }
  if (!found.own && (wanted.source || wanted.archive)) {
    const named = wanted.source ? specOf(wanted.source) : "the package as it is now";
    throw new CouldNotCheck("INSTALL_FAILED", `The recorded tree does not hold ${named}`, REPIN);
  }
  noteTree(found.tree_digest, found.tree, Boolean(fresh) && !tree);
  return found;
}

function keyOf(wanted: Wanted): unknown {
  // An archive that is built again has the same name, but other bytes.
  return [wanted, wanted.archive && statOf(wanted.archive.file)?.mtime?.getTime()];
}

function storedRecord(
  tree: PackageTree,
  wanted: Wanted,
  { platform }: InstallOptions,
): CacheRecord<{ found: Resolution; root: string }> {
  return cacheRecord("resolved", ["stored", keyOf(wanted), platform, tree]);
}

/** A pinned tree in the store needs no registry, which a host's environment may not reach. */
function storedTree(
  tree: PackageTree,
  wanted: Wanted,
  options: InstallOptions,
): Resolution | undefined {
  const { found, root } = storedRecord(tree, wanted, options).read() ?? {};
  return root && statOf(root) && statOf(found!.needs ?? root) ? found : undefined;
}

const REPIN = "Review the change, then run `mcp-trust pin` again.";

export async function installTree(
  ecosystem: EcosystemName,
  wanted: Wanted,
  options: InstallOptions,
): Promise<Resolution & Installation> {
  const found = await resolveTree(ecosystem, wanted, options);
  const { installer } = await INSTALLERS[ecosystem]();
  const installation = await installer.install(found, wanted, options);
  const pinned = options.tree ?? (options.fresh ? found.tree : undefined);
  if (pinned && !storedTree(pinned, wanted, options)) {
    storedRecord(pinned, wanted, options).write({ found, root: installation.root });
  }
  return { ...found, ...installation };
}

/** Installs a server's package, and finds the program that its launch starts. */
export async function openPackage(
  ecosystem: EcosystemName,
  wanted: Wanted,
  launched: Launched,
  args: string[],
  options: InstallOptions,
): Promise<ServerCode> {
  const { root, folder, tree, tree_digest, own, release, integrity, programOf } = await installTree(
    ecosystem,
    wanted,
    options,
  );
  return {
    program: programOf(launched),
    args,
    installed: [root],
    dependencies: [],
    package: { ecosystem, ...own!, integrity, tree_digest },
    tree,
    folder,
    release,
  };
}
