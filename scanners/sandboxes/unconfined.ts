import { hostCommand } from "./interpreters.ts";
import type { Sandbox } from "./sandbox.ts";
import { baseEnvironment } from "./workspace.ts";

/** `--sandbox none`: the server can do anything the user can. It still gets a throwaway home. */
export const unconfined: Sandbox = {
  mode: "none",
  hasOwnFileSystem: false,
  runs: (runtime) => runtime !== "image",
  obstacle: () => Promise.resolve(undefined),
  async confine({ program, args, env, workspace }) {
    const { argv, runtime } = await hostCommand(program);
    const PATH = Deno.env.get("PATH") ?? "";
    return {
      argv: [...argv, ...args],
      env: { ...baseEnvironment(workspace), PATH, ...env },
      runtime,
    };
  },
};
