import { V8_FLAGS } from "../../scanners/system/self_command.ts";
import { FROM_SOURCE } from "../support/cli.ts";
import { bundleInto } from "../support/shipped.ts";

/** The command lines of the bundle, as `deno task install` starts it, and of the sources. */
export async function buildsIn(folder: string) {
  return {
    bundle: [Deno.execPath(), "run", "-A", V8_FLAGS, "--no-config", await bundleInto(folder)],
    source: [Deno.execPath(), ...FROM_SOURCE],
  };
}
