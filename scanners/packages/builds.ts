// Building runs a package's code, so it happens in the sandbox. Its tools are fetched beforehand.
import { basename, dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { z } from "zod";
import { sha256Hex } from "../../core/digest.ts";
import { CouldNotCheck, messageOf } from "../../core/errors.ts";
import type { PackageTree } from "../../core/targets/tree.ts";
import { readText, statOf } from "../system/files.ts";
import { installationOf, requireRuntime } from "../system/runtimes.ts";
import { createScratch } from "../system/scratch.ts";
import { fileInSdist } from "../system/sdist.ts";
import BUILD_WHEEL from "./build_wheel.py" with { type: "text" };
import { installTree, type Wanted } from "./installers.ts";
import { npmFolder } from "./npm_client.ts";
import { readManifest, specsOf } from "./npm_manifest.ts";
import type { InstallOptions, LocalPackage, ServerCode } from "./program.ts";
import type { Locked, ReleaseFile } from "./pylock.ts";
import { parseTomlAs, requirePlain } from "./requirements.ts";
import { openStore, otherBytes, storedFolder } from "./store.ts";
import { resolverOptions } from "./uv_client.ts";

const buildSystemSchema = z.object({
  "build-system": z.object({
    requires: z.array(z.string()).default(["setuptools>=40.8.0", "wheel"]),
    "build-backend": z.string().default("setuptools.build_meta:__legacy__"),
    "backend-path": z.array(z.string()).default([]),
  }).prefault({}),
});

/** Something to build: an archive or a folder of ours, or else the user's own package. */
export interface Buildable {
  path: string;
  subdirectory?: string;
  local?: LocalPackage;
  /** What it is, so that advisories are looked up before its code runs. */
  tree?: PackageTree;
}

/** The one archive that `make` leaves in its folder, made once for each key. */
export async function storedArchive(
  key: unknown,
  make: (folder: string) => Promise<unknown>,
): Promise<string> {
  const folder = await storedFolder(["archive", key], async (draft) => void await make(draft));
  return join(
    folder,
    [...Deno.readDirSync(folder)].find(({ name }) => !name.startsWith("."))!.name,
  );
}

export async function wheelOfSdist(
  { name, version, sdist }: Locked,
  python: string,
  wanted: Wanted,
  options: InstallOptions,
): Promise<ReleaseFile> {
  const wheel = await storedArchive([sdist!.digest, python, options.platform], async (folder) => {
    using download = createScratch(openStore());
    const path = join(download.path, basename(new URL(sdist!.url).pathname));
    const bytes = await fetch(sdist!.url, { signal: options.signal })
      .then((response) =>
        response.ok ? response.bytes() : Promise.reject(`HTTP ${response.status}`)
      )
      .catch((error) => {
        throw new CouldNotCheck(
          "INSTALL_FAILED",
          `Cannot fetch ${name} ${version}: ${messageOf(error)}`,
        );
      });
    if (`sha256:${sha256Hex(bytes)}` !== sdist!.digest) {
      throw otherBytes(`${name} ${version} has another digest`);
    }
    Deno.writeFileSync(path, bytes);
    const tree = {
      ecosystem: "pypi" as const,
      packages: [{ name, version, integrity: [sdist!.digest] }],
    };
    await buildWheel({ path, tree }, folder, {
      ...wanted,
      options: [...resolverOptions(wanted.options), `--python=${python}`],
    }, options);
  });
  return {
    url: pathToFileURL(wheel).href,
    digest: `sha256:${sha256Hex(Deno.readFileSync(wheel))}`,
  };
}

export async function buildWheel(
  { path, subdirectory = ".", local, tree }: Buildable,
  folder: string,
  wanted: Pick<Wanted, "options">,
  options: InstallOptions,
): Promise<string> {
  const isFolder = statOf(path)?.isDirectory;
  const file = join(path, subdirectory, "pyproject.toml");
  const text = !isFolder ? await pyprojectIn(path) : statOf(file) ? readText(file) : "";
  const system = parseTomlAs(buildSystemSchema, text, file)["build-system"];
  const tools = await installTree(
    "pypi",
    { launcher: "build", options: wanted.options, alongside: requirePlain(system.requires) },
    { ...options, tree: undefined, fresh: false },
  );
  using support = createScratch(openStore());
  const script = join(support.path, "build_wheel.py");
  Deno.writeTextFileSync(script, BUILD_WHEEL);
  return await build(options, folder, {
    program: {
      runtime: "python",
      entry: { script },
      importPaths: [tools.folder],
      interpreter: tools.interpreter,
    },
    args: [JSON.stringify([path, subdirectory, system["build-backend"], system["backend-path"]])],
    installed: [support.path, tools.root, ...local ? [] : [isFolder ? path : dirname(path)]],
    env: {
      SOURCE_DATE_EPOCH: "315532800",
      PYTHONPATH: tools.folder,
      PATH: `${tools.folder}/bin:/usr/bin:/bin`,
    },
    local,
    tree,
    sdist: tree && path,
  });
}

/** Empty if it has none, or is of a format that only the build can unpack. */
async function pyprojectIn(archive: string): Promise<string> {
  return new TextDecoder().decode(
    await fileInSdist(archive, "pyproject.toml").catch(() => undefined),
  );
}

/** What a wheel depends on, as uv's `dependency-metadata` setting states it. */
export async function dependenciesOf(wheel: string | URL): Promise<Record<string, string[]>> {
  const { unzipSync, strFromU8 } = await import("fflate");
  const filter = ({ name }: { name: string }): boolean => /^[^/]+\.dist-info\/METADATA$/.test(name);
  const [metadata] = Object.values(unzipSync(Deno.readFileSync(wheel), { filter }));
  const [headers = ""] = strFromU8(metadata ?? new Uint8Array()).split(/\r?\n\r?\n/);
  const values = (name: string): string[] =>
    [...headers.matchAll(new RegExp(`^${name}: *(.+)`, "gim"))].map(([, value]) => value!.trim());
  return {
    "requires-dist": requirePlain(values("Requires-Dist")),
    "provides-extra": values("Provides-Extra"),
  };
}

const PACK = `cp -R "$1" source && cd source && rm -rf node_modules && ln -s "$2" node_modules &&
  exec "$3" "$4" pack --offline --no-update-notifier --pack-destination ..`;

/** Packs a repository as npm does, running its `prepare` script with its development tools. */
export async function buildTarball(
  path: string,
  folder: string,
  wanted: Pick<Wanted, "options">,
  options: InstallOptions,
): Promise<string> {
  const { scripts, dependencies, devDependencies } = readManifest(path);
  const alongside = scripts.prepare || scripts.prepack
    ? specsOf({ ...dependencies, ...devDependencies })
    : [];
  const tools = await installTree("npm", { options: wanted.options, alongside }, {
    ...options,
    tree: undefined,
  });
  const [node, npm] = [await requireRuntime("node"), await npmFolder()];
  return await build(options, folder, {
    program: { runtime: "native", executable: Deno.realPathSync("/bin/sh") },
    args: ["-c", PACK, "sh", path, tools.folder, node, join(npm, "bin/npm-cli.js")],
    installed: [path, tools.root, npm, dirname(node), ...installationOf(node)],
    env: { PATH: `${dirname(node)}:/usr/bin:/bin` },
    tree: tools.tree,
  });
}

function build(
  options: InstallOptions,
  folder: string,
  code: Omit<ServerCode, "dependencies" | "package">,
): Promise<string> {
  if (options.build) {
    return options.build({ ...code, dependencies: [], package: null, isBuild: true }, folder);
  }
  throw new CouldNotCheck("NO_SANDBOX", "It must be built, and that is done only in a sandbox");
}
