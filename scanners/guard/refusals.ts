// Works out what a sandbox refused, from the runtime's log of attempts and from the server's errors.
import { dirname, isAbsolute, resolve } from "node:path";
import { isObject } from "../../core/json.ts";
import { MIB } from "../../core/limits.ts";
import { credentialKindOf } from "../sandboxes/hooks/credentials.ts";
import { grantsFor, type HostGrant, reachOf, splitHost } from "../sandboxes/network/host_grants.ts";
import { ancestorsOf, isWithin, statOf } from "../system/files.ts";
import { homeFolder } from "../system/machine.ts";
import type { Denial } from "./denial_log.ts";
import { isProtected } from "./protected_paths.ts";

const FAILED_WRITE = /EROFS|EBUSY|Read-only file system|resource busy|Requires write access/i;
const FAILED_READ =
  /ENOENT|No such file|NoSuchPath|Requires read access|does not exist|not found|unable to open/i;
/** Many of Python's exceptions give only the path. */
const BARE_PATH = /^[^:/]*: \/[^:\s]+$/;
const PATH = /(?<!\w)(["'`])([^\n]{1,1000}?)\1|(?<=^|[\s=(])(\/[^\s"'`,:;)]{1,1000})/g;
const LONGEST_ERROR = 8192;
/** Shown in every sandbox, or of no use in one. */
const SYSTEM = /^\/(?:usr|s?bin|lib\w*|proc|sys|dev|nix)(?:\/|$)/;

/** What a server can reach of the file system. */
export interface Reach {
  readable: string[];
  writable: string[];
  /** Its code. */
  installed: string[];
  /** The guard's own files. */
  own: string[];
  protectedPaths: string[];
}

export function hostDenial(host: string): Denial {
  return { kind: "host", what: host, flag: ["--allow-net", host] };
}

/** Reads and empties the runtime's log, and gives the hosts in it that were not granted. */
export async function refusedHosts(log: string, grants: HostGrant[]): Promise<Denial[]> {
  using file = Deno.openSync(log, { read: true, write: true });
  const bytes = new Uint8Array(Math.min(file.statSync().size, 4 * MIB));
  if (bytes.length === 0) return [];
  // Deno goes on writing where it left off, so a log that was emptied starts with a hole.
  file.seekSync(-bytes.length, Deno.SeekMode.End);
  file.readSync(bytes);
  file.truncateSync();
  const text = new TextDecoder().decode(bytes);
  if (!text.includes('"net"')) return [];
  const { entriesOf } = await import("../sandboxes/hooks/attempt_log.ts");
  const tried = entriesOf(text).flatMap((entry) => entry.kind === "host" ? entry.what : []);
  return tried.flatMap((spelt) => {
    const { host, port } = splitHost(spelt);
    const isOpen = port ? reachOf(grants, host, port) : grantsFor(grants, host).length > 0;
    // The relay's own addresses, and a look-up that a connection follows.
    const isEcho = host.startsWith("127.77.") || tried.some((one) => one.startsWith(`${spelt}:`));
    return isOpen || isEcho ? [] : hostDenial(spelt.replace(/(?<=[a-z]):443$/, ""));
  });
}

/** The words of an error, or of a tool's failed result. */
export function errorTextOf(line: string): string {
  const { error, result } = JSON.parse(line);
  const parts = [error, ...Array.isArray(result?.content) ? result.content : []].filter(isObject);
  return parts.map(({ message, text }) => String(message ?? text)).join("\n");
}

/** The paths in a server's error that a grant would have opened. */
export function refusedPaths(text: string, cwd: string, reach: Reach): Denial[] {
  return text.slice(0, LONGEST_ERROR).split("\n").flatMap((line) => {
    const isWrite = FAILED_WRITE.test(line);
    if (!isWrite && !FAILED_READ.test(line) && !BARE_PATH.test(line)) return [];
    return [...line.matchAll(PATH).take(4)]
      .map(([, , quoted, bare]) => (quoted ?? bare)!)
      .filter((path) => isAbsolute(path) || (isWrite && /^[\w./-]+$/.test(path)))
      .flatMap((path) => pathDenial(resolve(cwd, path), isWrite, reach) ?? []);
  });
}

/** Undefined if the sandbox is not why this path failed. */
export function pathDenial(path: string, isWrite: boolean, reach: Reach): Denial | undefined {
  const liesIn = (folders: string[]): boolean => folders.some((one) => isWithin(path, one));
  const refuse = (note: string): Denial => ({ kind: isWrite ? "write" : "read", what: path, note });
  if (isWrite && liesIn(reach.installed)) {
    return refuse(
      "Its own code is read-only. Tell it to keep its data elsewhere, as with --env NAME=~/FILE.",
    );
  }
  if (isWrite && (liesIn(reach.protectedPaths) || isProtected(path, reach.own))) {
    return refuse("No flag allows it: programs are started from there.");
  }
  if (liesIn(reach.writable) || SYSTEM.test(path) || (!isWrite && liesIn(reach.readable))) return;
  const isThere = statOf(path) !== undefined;
  if (!isWrite && isThere) {
    const kind = credentialKindOf(path)?.name;
    return { kind: "read", what: path, flag: ["--mount", path], note: kind && `It holds ${kind}.` };
  }
  // A file is often replaced by a new one beside it, which takes its folder.
  const folder = ancestorsOf(path).find((one) => statOf(one)?.isDirectory)!;
  if (!isWrite && folder !== dirname(path)) return;
  if (!isWithin(homeFolder(), folder)) {
    return { kind: "write", what: path, flag: ["--allow-write", folder] };
  }
  const note = isThere ? undefined : "Create the file first.";
  return { kind: "write", what: path, flag: ["--allow-write", path], note };
}
