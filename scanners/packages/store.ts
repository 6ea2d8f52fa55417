import { join } from "node:path";
import { digestOf } from "../../core/digest.ts";
import { CouldNotCheck } from "../../core/errors.ts";
import { LIMITS } from "../../core/limits.ts";
import { clip } from "../../core/strings.ts";
import { redactTokens } from "../../core/text/secrets.ts";
import { cacheLimit, trimCache } from "../cache/cache.ts";
import { causeOf, linkLeaves, removeTree, statOf, walk } from "../system/files.ts";
import { holdFolder } from "../system/folder_lock.ts";
import { cacheFolder } from "../system/machine.ts";
import { runTool, type ToolOptions, type ToolOutput } from "../system/run_tool.ts";
import { createScratch } from "../system/scratch.ts";
import { matchesChecksums, writeChecksums } from "./checksums.ts";

/**
 * Returns the cached folder of this key, having `fill` write it if it is absent or damaged.
 * Its modification time is that of its last use.
 */
export async function storedFolder(
  key: unknown,
  fill: (draft: string, wasDamaged: boolean) => Promise<void>,
): Promise<string> {
  const store = openStore();
  const folder = join(store, digestOf(key).slice(-24));
  const wasThere = statOf(folder) !== undefined;
  if (wasThere && await isIntact(folder)) return folder;

  const limit = cacheLimit();
  using draft = createScratch(store);
  await fill(draft.path, wasThere);
  dropLeavingLinks(draft.path);
  await writeChecksums(draft.path);
  // A container's user need not be us.
  Deno.chmodSync(draft.path, 0o755);
  if (wasThere && !await isIntact(folder)) removeTree(folder);
  await Deno.rename(draft.path, folder).catch((error) => {
    if (!statOf(folder)) throw error; // Otherwise another scan got there first.
  });
  holdForLaunch(folder);
  trimCache(limit, folder);
  return folder;
}

const held = new Map<string, Disposable>();

/** Keeps a folder from eviction while it is read and started. A running server holds it itself. */
function holdForLaunch(folder: string): void {
  const [earlier, hold] = [held.get(folder), new DisposableStack()];
  hold.use(holdFolder(folder));
  // A program that uses the library must be free to end before this.
  hold.adopt(setTimeout(() => hold.dispose(), LIMITS.installMs).unref(), clearTimeout);
  held.set(folder, hold);
  earlier?.[Symbol.dispose]();
}

/** Whether a stored folder holds the bytes that it was stored with. It counts as a use. */
export async function isIntact(folder: string): Promise<boolean> {
  holdForLaunch(folder);
  if (!await matchesChecksums(folder)) return false;
  // A read-only cache still serves.
  await Deno.utime(folder, new Date(), new Date()).catch(() => {});
  return true;
}

export function openStore(): string {
  const store = join(cacheFolder(), "packages");
  try {
    Deno.mkdirSync(store, { recursive: true });
    // The cache may lie in a checkout, whose settings uv would otherwise find above it.
    if (!statOf(join(store, "uv.toml"))) Deno.writeTextFileSync(join(store, "uv.toml"), "");
    return Deno.realPathSync(store);
  } catch (error) {
    const hint = "Set MCP_TRUST_CACHE_DIR to a writable folder.";
    throw new CouldNotCheck("INSTALL_FAILED", `Cannot create "${store}": ${causeOf(error)}`, hint);
  }
}

/** Deno follows a link inside an allowed folder to wherever it points. */
function dropLeavingLinks(folder: string): void {
  for (const { isSymlink, path } of walk(folder)) {
    if (isSymlink && linkLeaves(path, folder)) Deno.removeSync(path);
  }
}

const NOT_FOUND =
  /\bE404\b|\bETARGET\b|no version of|not found in the (?:package registry|provided)/;
const OTHER_BYTES = /\bEINTEGRITY\b|Hash mismatch/;

/** Runs a package client, and turns its failure into a reason. */
export async function runInstaller(
  argv: string[],
  options: ToolOptions & { signal: AbortSignal },
): Promise<ToolOutput> {
  const output = await runTool(argv, options);
  if (output.success) return output;
  throw failureOf(output, options.signal);
}

export function failureOf({ stderr }: ToolOutput, signal: AbortSignal): CouldNotCheck {
  if (signal.aborted) return new CouldNotCheck("INSTALL_TIMEOUT", "Installing took too long");
  const words = stderr
    .replace(
      /^npm (?:http|warn|notice) .*|^npm error (?:404 (?:Note|tarball)|Log files|You can).*/gm,
      "",
    )
    .replace(/^(?:npm )?error:? ?/gim, "").replace(/\s+/g, " ").trim();
  const message = clip(redactTokens(words), 500);
  if (OTHER_BYTES.test(words)) return otherBytes(message);
  if (/\bEALLOW/.test(words)) {
    const hint =
      "A dependency from outside the registry is not fetched. Install it, and scan that.";
    return new CouldNotCheck("INSTALL_FAILED", message, hint);
  }
  return new CouldNotCheck(NOT_FOUND.test(words) ? "PACKAGE_NOT_FOUND" : "INSTALL_FAILED", message);
}

export function otherBytes(message: string): CouldNotCheck {
  const hint =
    "The bytes are not those that were recorded. Review the package before you pin it again.";
  return new CouldNotCheck("INSTALL_FAILED", message, hint);
}
