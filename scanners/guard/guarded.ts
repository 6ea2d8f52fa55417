import { dirname } from "node:path";
import { InputError } from "../../core/errors.ts";
import { type GuardFlags, isUrl, splitFirstWord } from "../../core/targets/guard_line.ts";
import { parseLaunchLine } from "../../core/targets/launch_line.ts";
import { parseVariable, type Target } from "../../core/targets/target.ts";
import { userLockPath } from "../pins/lock_path.ts";
import { absolutePath, cacheFolder, searchPath } from "../system/machine.ts";
import { selfCommand } from "../system/self_command.ts";
import { dataFolder } from "./folders.ts";
import { type Grants, grantsOf } from "./grants.ts";
import { remoteTargetOf } from "./remote_target.ts";

/** One `run`, as its command line asks for it. */
export interface Guarded {
  /** With the real values of its variables. */
  target: Target;
  flags: GuardFlags;
  grants: Grants;
  lock: string;
  policy?: string;
  /** The guard's own files and folders, which no server may write to. */
  own: string[];
}

export function guardedOf(line: string[], flags: GuardFlags): Guarded {
  const hostEnv: Record<string, string> = { ...Deno.env.toObject(), PATH: searchPath() };
  for (const [name, value] of (flags.ownEnv ?? []).map(parseVariable)) {
    if (value === null) throw new InputError("--own-env needs a value", "Write NAME=VALUE.");
    Deno.env.set(name, value);
  }
  const lock = absolutePath(flags.lock ?? userLockPath());
  const policy = flags.policy && absolutePath(flags.policy);
  const own = [lock, ...policy ? [policy] : [], ...ownPaths()];
  const grants = grantsOf(flags, own, hostEnv);
  const launch = parseLaunchLine(splitFirstWord(line));
  if (isUrl(line[0]!) && line.length > 1) {
    throw new InputError("A URL takes no arguments", "Put the options before it.");
  }
  const remote = isUrl(line[0]!)
    ? { url: line[0]!.trim(), headers: {} }
    : launch.source.kind === "remote" && launch.source;
  if (remote) {
    return { target: remoteTargetOf(remote, flags, hostEnv), flags, grants, lock, policy, own };
  }
  if (flags.header) throw new InputError("--header is for a remote server", "Use --env.");
  // A bare name in the launch line, as in `docker run -e NAME`, passes the host's value on too.
  const written = Object.entries(launch.env).map(([name, value]) => [
    name,
    value ?? hostEnv[name],
  ]).filter(([, value]) => value !== undefined);
  const target = { ...launch, env: { ...grants.env, ...Object.fromEntries(written) } };
  return { target, flags, grants, lock, policy, own };
}

export function ownPaths(): string[] {
  return [dirname(userLockPath()), dataFolder(), cacheFolder(), ...selfCommand().files];
}
