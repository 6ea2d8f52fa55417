import { FROM_SOURCE } from "../support/cli.ts";
import { bundleInto } from "../support/shipped.ts";

/** The command lines of the bundle, which is what a binary holds, and of the sources. */
export async function buildsIn(folder: string) {
  return {
    bundle: [Deno.execPath(), "run", "-A", "--no-config", await bundleInto(folder)],
    source: [Deno.execPath(), ...FROM_SOURCE],
  };
}
