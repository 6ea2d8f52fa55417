import { atExit } from "./at_exit.ts";
import { spawnOptions } from "./platform.ts";
import { afterKill } from "./reaper.ts";
import { signalGroup } from "./signals.ts";

export interface ProcessGroup {
  child: Deno.ChildProcess;
  /** Kills the process and all that it started. Also runs when this program exits. */
  kill(): void;
}

export interface SpawnOptions extends Pick<Deno.CommandOptions, "cwd" | "env" | "clearEnv"> {
  /** Commands that end what killing the group would leave, such as a container. */
  cleanUp?: string[][];
  /** Ends it even if this program is killed. For what would not soon end by itself. */
  reap?: boolean;
  /** A throwaway folder of the process, to remove in that case. */
  scratch?: string;
}

/** Starts a process in a group of its own, with all three streams piped. */
export function spawnGroup(
  argv: readonly string[],
  { cwd, env, clearEnv, cleanUp = [], reap, scratch }: SpawnOptions,
): ProcessGroup {
  const pipes = { stdin: "piped", stdout: "piped", stderr: "piped" } as const;
  const options = { args: argv.slice(1), cwd, env, clearEnv, ...pipes, ...spawnOptions(argv) };
  const child = new Deno.Command(argv[0]!, options).spawn();
  let callOff: (() => void) | undefined;
  const kill = atExit(() => {
    signalGroup(child.pid, "SIGKILL");
    for (const [program, ...args] of cleanUp) new Deno.Command(program!, { args }).outputSync();
    callOff?.();
  });
  if (reap) {
    const removal = scratch ? [["rm", "-rf", scratch]] : [];
    callOff = afterKill([["kill", "-s", "KILL", "--", `-${child.pid}`], ...cleanUp, ...removal]);
  }
  return { child, kill };
}
