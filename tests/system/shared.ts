import { join } from "node:path";
import { ROOT } from "../support/cli.ts";

/** A path in the folder of outside material that sits beside the checkout. */
export const shared = (path: string) => join(ROOT, "../shared", path);

export const sharedJson = (path: string) => JSON.parse(Deno.readTextFileSync(shared(path)));
