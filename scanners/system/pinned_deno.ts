import { join } from "node:path";
import { CouldNotCheck, messageOf } from "../../core/errors.ts";
import { LIMITS } from "../../core/limits.ts";
import { statOf, writeAtomically } from "./files.ts";
import { cacheFolder, IS_WINDOWS } from "./machine.ts";

export const PINNED_DENO = "2.9.6";

/** The npm packages in which Deno's makers publish it, and their digests. */
const BUILDS: Record<string, [name: string, integrity: string]> = {
  "linux-x86_64": [
    "linux-x64-glibc",
    "sha512-3md4TKLCuzsLDmfOoC5KN7NAZaxSVkMgm64vg6foD00JBADCpYS2/5QqXfzgnP5ZQz3iLP9vBQJtEgc116OAoQ==",
  ],
  "linux-aarch64": [
    "linux-arm64-glibc",
    "sha512-poqhoH9B3nYloigEMPT5t8HY+wBeiuea1An5Q7fqgJzP0SYmWsoS/oUnWO/pEiA4ofzIBy1Elt/in58xKtxEoQ==",
  ],
  "darwin-x86_64": [
    "darwin-x64",
    "sha512-tPi3CWPRdjW1MaWlvWjORE7Ass5SADdWdj1BF1Q1PEdzi+5u/mC5YhmZzniMiPr81PpaFeqjXaLAsfb8lFsZ0Q==",
  ],
  "darwin-aarch64": [
    "darwin-arm64",
    "sha512-V8uO1Aolrl/yvdMb5lOtgtigs8YuZBjrOrgviVMiYkQ0swymFfzkae1wZak4Xi24t7vf7d/eiMb/7ryjjVm+tg==",
  ],
  "windows-x86_64": [
    "win32-x64",
    "sha512-qRGnmVz/Ea6UWPht/S3xFRK17UZ/ls38DSVfgGB17fpASLxPkksqzWUI/BzL9YYoOknYzfc94mySGyInZu/JXw==",
  ],
  "windows-aarch64": [
    "win32-arm64",
    "sha512-iHSHs89g2Uy6k0bGHmXkgzTIW8WXImYPpvqRRO/zNsK1/N79PcjvAth1TuQatuIALcLdocstPs/PAYtndbfr0A==",
  ],
};
const PROGRAM = IS_WINDOWS ? "deno.exe" : "deno";
const HINT = "Check your connection and npm registry settings, or install Deno 2.9 yourself.";

/** A compiled binary cannot run other scripts, so its sandbox needs a real Deno beside it. */
export function needsOtherDeno(): boolean {
  return Deno.build.standalone || Deno.env.get("MCP_TRUST_DENO") === "pinned";
}

/** The pinned Deno, if it was fetched before. */
export function fetchedDeno(): string | undefined {
  return statOf(pinnedPath()) && Deno.realPathSync(pinnedPath());
}

function pinnedPath(): string {
  return join(cacheFolder(), `deno-${PINNED_DENO}`, PROGRAM);
}

/** Downloads the pinned Deno from the user's npm registry. Nothing is kept unless its digest fits. */
export async function fetchPinnedDeno(): Promise<string> {
  const [name, integrity] = BUILDS[`${Deno.build.os}-${Deno.build.arch}`] ?? [];
  if (!name) throw new CouldNotCheck("RUNTIME_MISSING", "There is no Deno for this system", HINT);
  const path = `@deno/${name}/-/${name}-${PINNED_DENO}.tgz`;
  const archive = await downloadPinned(`Deno ${PINNED_DENO}`, path, integrity!, HINT);
  const { parseTarGzip } = await import("nanotar");
  const files = await parseTarGzip(archive, {
    filter: (file) => file.name === `package/${PROGRAM}`,
  });
  writeAtomically(pinnedPath(), files[0]!.data!, 0o755);
  return fetchedDeno()!;
}

/** Downloads a tarball of known digest from the user's npm registry. */
export async function downloadPinned(
  title: string,
  path: string,
  integrity: string,
  hint: string,
): Promise<Uint8Array> {
  const { default: registryUrl } = await import("registry-url");
  const registry = Deno.env.get("MCP_TRUST_NPM_REGISTRY") || registryUrl(path.split("/")[0]);
  let archive: Uint8Array;
  try {
    const signal = AbortSignal.timeout(LIMITS.installMs);
    const response = await fetch(`${registry.replace(/\/$/, "")}/${path}`, { signal });
    if (!response.ok) throw new Error(`HTTP ${response.status}`);
    archive = await response.bytes();
  } catch (error) {
    throw new CouldNotCheck(
      "RUNTIME_MISSING",
      `Cannot download ${title}: ${messageOf(error)}`,
      hint,
    );
  }
  const { createHash } = await import("node:crypto");
  if (`sha512-${createHash("sha512").update(archive).digest("base64")}` === integrity) {
    return archive;
  }
  const message = `The download of ${title} does not have the expected digest`;
  throw new CouldNotCheck("RUNTIME_MISSING", message, hint);
}
