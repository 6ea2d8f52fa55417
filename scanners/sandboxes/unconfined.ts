import { searchPath } from "../system/machine.ts";
import { hostCommand } from "./interpreters.ts";
import type { Sandbox } from "./sandbox.ts";
import { baseEnvironment } from "./workspace.ts";

/** `--sandbox none`: the server can do anything the user can. It still gets a throwaway home. */
export const unconfined: Sandbox = {
  mode: "none",
  hasOwnFileSystem: false,
  runs: (runtime) => runtime !== "image",
  obstacle: () => Promise.resolve(undefined),
  async confine(job) {
    const { args, env, workspace } = job;
    const { argv, runtime, env: own } = await hostCommand(job);
    return {
      argv: [...argv, ...args],
      env: { ...baseEnvironment(workspace), PATH: searchPath(), ...env, ...own },
      runtime,
    };
  },
};
