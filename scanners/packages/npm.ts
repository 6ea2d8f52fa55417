// npm itself resolves and installs. In between stands the plain tree that a lock file keeps.
import { join } from "node:path";
import { z } from "zod";
import { digestOf } from "../../core/digest.ts";
import { CouldNotCheck, messageOf } from "../../core/errors.ts";
import { isPinned, specOf } from "../../core/targets/ecosystems.ts";
import type { Launched } from "../../core/targets/target.ts";
import { idOf, type PackageTree, type TreePackage } from "../../core/targets/tree.ts";
import { statOf } from "../system/files.ts";
import type { ToolOutput } from "../system/run_tool.ts";
import { createScratch } from "../system/scratch.ts";
import type { Installer, Resolution, Wanted } from "./installers.ts";
import { runNpm } from "./npm_client.ts";
import { defaultBinOf, entryOf, programIn, readManifest } from "./npm_manifest.ts";
import { areUnchanged, packumentsIn, releaseIn, type Stamps, stampsOf } from "./npm_packuments.ts";
import type { Program } from "./program.ts";
import { clientSettings } from "./resolutions.ts";
import { openStore, storedFolder } from "./store.ts";

const ARCHIVE = "package.tgz";

const texts = z.union([z.array(z.string()), z.string().transform((one) => [one])]).optional();
const lockSchema = z.object({
  packages: z.record(
    z.string(),
    z.object({
      name: z.string().optional(),
      version: z.string().optional(),
      resolved: z.string().optional(),
      integrity: z.string().optional(),
      deprecated: z.string().optional().catch(undefined),
      inBundle: z.boolean().optional(),
      optional: z.boolean().optional(),
      bin: z.record(z.string(), z.string()).optional(),
      os: texts,
      cpu: texts,
      libc: texts,
    }),
  ),
});
type Locked = z.infer<typeof lockSchema>["packages"][string];

interface Details {
  /** The tarballs' addresses, by path, which spare npm from asking for them again. */
  tarballs: Record<string, string | undefined>;
  stamps?: Stamps;
}

export const installer: Installer<Details> = {
  async resolve(wanted, { signal, unchanged, fresh }, last) {
    const { source, archive, alongside = [], options = [] } = wanted;
    const ages = /release.age/i.test(JSON.stringify([options, clientSettings()]));
    if (
      last?.details.stamps && !ages && await areUnchanged(last.details.stamps, signal, unchanged)
    ) {
      return last;
    }

    using draft = createScratch(openStore());
    Deno.writeTextFileSync(join(draft.path, "package.json"), "{}");
    if (archive) Deno.copyFileSync(archive.file, join(draft.path, ARCHIVE));
    const main = archive ? `./${ARCHIVE}` : source && specOf(source);
    // Only npm passes over a latest release that is deprecated or does not suit this Node.
    const takesLatest = main === source?.name && !/^(?:npx)?$/.test(wanted.launcher ?? "");
    const specs = [...main ? [takesLatest ? `${main}@latest` : main] : [], ...alongside];
    const files = `--allow-file=${archive ? "root" : "none"}`;
    const flags = ["--prefer-online", "--loglevel=http", files, ...options];
    const started = new Date();
    const install = (...more: string[]): Promise<ToolOutput> =>
      runNpm(["install", ...specs, ...flags, ...more], draft.path, signal);
    // Writing only a lock, npm refuses itself the tarball that holds a bundle or a shrinkwrap.
    const { stderr } = await install("--package-lock-only").catch((error) =>
      messageOf(error).includes("EALLOWREMOTE") ? install() : Promise.reject(error)
    );

    const lock = JSON.parse(Deno.readTextFileSync(join(draft.path, "package-lock.json")));
    // An optional package that the registry lacks has an entry, but no version.
    const entries = Object.entries(lockSchema.parse(lock).packages)
      .filter(([path, { version }]) => path && version);
    const packages = entries.map(([path, locked]) => packageOf(path, locked, wanted));
    const found = resolutionOf({ ecosystem: "npm", packages }, wanted);

    const packuments = packumentsIn(stderr);
    const ownUrl = [...packuments.keys()]
      .find((url) =>
        source && url.toLowerCase().endsWith(`/${source.name.replace("/", "%2f")}`.toLowerCase())
      );
    // A scan does not resolve an exact version again, and so has no use for its stamps.
    const needsStamps = !source || (ownUrl && (fresh || !isPinned(source)));
    const [stamps, release] = await Promise.all([
      needsStamps ? stampsOf(packuments, started, signal) : undefined,
      ownUrl ? releaseIn(ownUrl, found.own!.version, signal) : {},
    ]);
    const own = entries.find(([path]) => path === `node_modules/${found.own?.name}`)?.[1];
    // A shrinkwrap may name any address. Its packages are asked of the registry instead.
    const registry = ownUrl?.replace(/[^/]*$/, "");
    const tarballs = entries.filter(([, { resolved = "" }]) =>
      registry && resolved.startsWith(registry)
    )
      .map(([path, { resolved }]) => [path, resolved]);
    return {
      ...found,
      release: { ...release, deprecated: own?.deprecated },
      details: { tarballs: Object.fromEntries(tarballs), stamps },
    };
  },

  locate: (tree, wanted) => Promise.resolve(resolutionOf(tree, wanted)),

  async install({ tree, details }, wanted, { signal, platform }) {
    const arch = platform?.machine === "aarch64" ? "arm64" : "x64";
    const system = platform ? ["--os=linux", `--cpu=${arch}`, "--libc=glibc"] : [];
    const root = await storedFolder([tree, system], async (draft) => {
      if (wanted.archive) Deno.copyFileSync(wanted.archive.file, join(draft, ARCHIVE));
      const packages = lockOf(tree, details, wanted);
      Deno.writeTextFileSync(join(draft, "package.json"), JSON.stringify(packages[""]));
      const lock = JSON.stringify({ lockfileVersion: 3, packages });
      Deno.writeTextFileSync(join(draft, "package-lock.json"), lock);
      const flags = ["--include=optional", "--allow-file=root", ...system, ...wanted.options ?? []];
      await runNpm(["ci", ...flags], draft, signal);
    });
    const own = ownOf(tree, wanted);
    const folder = join(root, own ? pathOf(own) : "node_modules");
    return {
      root,
      folder,
      integrity: own?.integrity[0] ?? "",
      programOf: (launched) => programOf(root, tree, own!, launched),
    };
  },
};

function pathOf({ name, path }: TreePackage): string {
  return path ?? `node_modules/${name}`;
}

function packageOf(path: string, locked: Locked, { archive }: Wanted): TreePackage {
  const name = locked.name ?? path.split("node_modules/").at(-1)!;
  const { version, inBundle: bundled, optional, bin, os, cpu, libc } = locked;
  const digest = locked.resolved === `file:${ARCHIVE}` ? archive?.integrity : locked.integrity;
  if (!digest && !bundled) {
    const hint = "Without one, the bytes that run cannot be checked.";
    throw new CouldNotCheck("INSTALL_FAILED", `The registry states no digest of ${name}`, hint);
  }
  const integrity = bundled ? [] : digest!.split(" ");
  const place = path === `node_modules/${name}` ? undefined : path;
  const fit = optional && { optional, os, cpu, libc };
  return JSON.parse(
    JSON.stringify({ name, version, integrity, path: place, bundled, bin, ...fit }),
  );
}

function ownOf({ packages }: PackageTree, { source, archive }: Wanted): TreePackage | undefined {
  return packages.find(({ name, path, integrity }) =>
    !path && (archive ? integrity.includes(archive.integrity) : name === source?.name)
  );
}

function resolutionOf(tree: PackageTree, wanted: Wanted): Resolution<Details> {
  const own = ownOf(tree, wanted);
  const digests = tree.packages.filter(({ bundled }) => !bundled)
    .map((one) => [idOf(one), one.integrity.join(" ")]);
  return {
    tree,
    tree_digest: digestOf(Object.fromEntries(digests)),
    own: own && { name: own.name, version: own.version },
    details: { tarballs: {} },
  };
}

/** A lock in which each package is asked for, exactly, by the one that it lies in. */
function lockOf(tree: PackageTree, { tarballs }: Details, wanted: Wanted): Record<string, object> {
  type Entry = Record<"dependencies" | "optionalDependencies", Record<string, string>>;
  const none = (): Entry => ({ dependencies: {}, optionalDependencies: {} });
  const entries = new Map<string, Entry>([["", none()]]);
  const archived = wanted.archive && ownOf(tree, wanted);
  const fetched = tree.packages.filter(({ bundled }) => !bundled);
  for (const one of fetched.sort((a, b) => pathOf(a).length - pathOf(b).length)) {
    const { name, version, optional, bin, os, cpu, libc } = one;
    const [, parent = "", alias = name] = pathOf(one).match(/^(?:(.*)\/)?node_modules\/(.+)$/) ??
      [];
    const from = one === archived
      ? { resolved: `file:${ARCHIVE}` }
      : { resolved: tarballs[pathOf(one)], integrity: one.integrity.join(" ") };
    const asked = entries.get(parent)?.[optional ? "optionalDependencies" : "dependencies"];
    if (!asked || from.integrity === "") {
      throw new CouldNotCheck("INSTALL_FAILED", `The tree gives no place or digest for ${name}`);
    }
    asked[alias] = one === archived
      ? from.resolved!
      : alias === name
      ? version
      : `npm:${idOf(one)}`;
    const entry = { name, version, ...from, optional, bin, os, cpu, libc, ...none() };
    entries.set(pathOf(one), entry);
  }
  return Object.fromEntries(entries);
}

function programOf(root: string, tree: PackageTree, own: TreePackage, launched: Launched): Program {
  const folder = join(root, pathOf(own));
  const bin = launched.bin ?? defaultBinOf(own);
  if (!launched.launcher && !own.bin?.[bin ?? ""]) {
    return entryOf(folder, readManifest(folder), launched.bin);
  }
  if (bin === undefined) {
    const names = Object.keys(own.bin ?? {}).join(", ") || "none";
    const message = `${launched.launcher} cannot tell which program to start (it has ${names})`;
    throw new CouldNotCheck("NO_ENTRY_POINT", message, "Name one: npx -p PACKAGE PROGRAM.");
  }
  const offering = (name: string): TreePackage[] =>
    tree.packages.filter((one) =>
      Object.hasOwn(one.bin ?? {}, name) && !/.\/node_modules\//.test(pathOf(one))
    );
  if (offering("node").length > 0) {
    const message = "A package of its tree puts its own `node` in the place of yours";
    throw new CouldNotCheck("LAUNCH_NOT_UNDERSTOOD", message, "Review that package.");
  }
  // Where two packages offer one name, npm's link says which has it. Windows has no such links.
  const [only, ...others] = offering(bin);
  const link = join(root, "node_modules/.bin", bin);
  const isLink = statOf(link) && Deno.lstatSync(link).isSymlink;
  const path = isLink
    ? link
    : only && others.length === 0
    ? join(root, pathOf(only), only.bin![bin]!)
    : "";
  const program = programIn(root, path, bin);
  return launched.launcher === "deno" && program.runtime === "javascript"
    ? { ...program, forDeno: true }
    : program;
}
