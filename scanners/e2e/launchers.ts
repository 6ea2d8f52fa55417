import { CouldNotCheck, InputError } from "../../core/errors.ts";
import { REASONS } from "../../core/reasons.ts";
import { withPaths } from "../../core/targets/target.ts";
import type { Launchers } from "../../mcp/e2e/running/session.ts";
import type { ServerSpec } from "../../mcp/e2e/suites/suite_schema.ts";
import type { LaunchOptions } from "../sandboxes/launch.ts";
import type { Sandbox, WriteAccess } from "../sandboxes/sandbox.ts";
import { statOf } from "../system/files.ts";
import { absolutePath, findProgram, IS_WINDOWS } from "../system/machine.ts";
import { spawnServer } from "../system/spawn_server.ts";

export interface Confinement extends LaunchOptions {
  /** Files and folders that the server may write to, as under the guard. */
  allowWrite?: string[];
  warn?(text: string): void;
}

/** How long a server gets to leave after its stdin closes, and again after SIGTERM. */
const GRACE_MS = 1_000;

/** Starts a server as its author would: as it is, with the whole environment. */
export const bareLaunchers: Launchers = async function* (server, folder) {
  const cwd = workingFolderOf(server, folder);
  const cmd = server.cmd!;
  // Windows finds `npx.cmd` only by its full name.
  const onPath = IS_WINDOWS ? findProgram(cmd) ?? cmd : cmd;
  const argv = [/[\\/]/.test(cmd) ? absolutePath(cmd, cwd) : onPath, ...server.args ?? []];
  const env = { ...Deno.env.toObject(), ...server.env };
  yield () => {
    try {
      return spawnServer({ argv, env, cwd }, { graceMs: GRACE_MS });
    } catch (error) {
      const hint = 'Install or build it. "cmd" is the program alone; its arguments go in "args".';
      throw error instanceof CouldNotCheck
        ? new CouldNotCheck(error.code, error.message, hint)
        : error;
    }
  };
};

/** Starts a server as `scan` does: fetched without running its code, in each sandbox that fits. */
export function sandboxedLaunchers({ allowWrite = [], warn, ...options }: Confinement): Launchers {
  return async function* (server, folder) {
    const { parseLaunchLine } = await import("../../core/targets/launch_line.ts");
    const { planLaunch, prepareLaunch } = await import("../sandboxes/launch.ts");
    const cwd = workingFolderOf(server, folder);
    const line = parseLaunchLine([server.cmd!, ...server.args ?? []]);
    const { source, args, env } = withPaths(line, (path) => absolutePath(path, cwd));
    if (source.kind === "remote" || source.kind === "file") {
      throw new InputError("It only relays a remote server", 'Give its "url" instead.');
    }
    const target = { source, args, env: { ...env, ...server.env } };
    const mounts = [...options.mounts ?? [], ...allowWrite];
    const plan = await planLaunch(target, { ...options, mounts }).catch((error) => {
      if (!(error instanceof CouldNotCheck)) throw error;
      throw new CouldNotCheck(error.code, error.message, error.hint ?? REASONS[error.code]);
    });
    for (const sandbox of plan.sandboxes) {
      const writes = allowWrite.length > 0 ? await writesTo(allowWrite, sandbox, warn) : undefined;
      // A suite may fetch any amount, and the client bounds each message.
      using prepared = await prepareLaunch({ ...plan, writes, outputBytes: Infinity }, sandbox);
      yield prepared.launch;
    }
  };
}

async function writesTo(
  allowWrite: string[],
  sandbox: Sandbox,
  warn: Confinement["warn"],
): Promise<WriteAccess> {
  const { grantsOf } = await import("../guard/grants.ts");
  const { ownPaths } = await import("../guard/guarded.ts");
  const { writeAccessOf } = await import("../guard/write_access.ts");
  const own = ownPaths();
  const { write } = grantsOf({ allowWrite }, own, {});
  return writeAccessOf(
    write,
    own,
    sandbox,
    (path, note) => warn?.(`no server may change ${path}. ${note}`),
  );
}

function workingFolderOf({ cwd }: ServerSpec, folder: string): string {
  const path = cwd === undefined ? Deno.cwd() : absolutePath(cwd, folder);
  if (statOf(path)?.isDirectory) return path;
  throw new InputError(`Its folder "${path}" does not exist`, '"cwd" is relative to the suite.');
}
