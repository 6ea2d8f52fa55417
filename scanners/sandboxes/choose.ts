import { CouldNotCheck } from "../../core/errors.ts";
import type { SandboxChoice } from "../../core/model.ts";
import type { Program } from "../packages/program.ts";
import { bwrapSandbox, layeredSandbox } from "./bwrap.ts";
import { denoSandbox } from "./deno.ts";
import { dockerSandbox } from "./docker.ts";
import type { Sandbox } from "./sandbox.ts";
import { unconfined } from "./unconfined.ts";

export const SANDBOXES: Record<Exclude<SandboxChoice, "auto">, Sandbox> = {
  deno: denoSandbox,
  bwrap: bwrapSandbox,
  docker: dockerSandbox,
  none: unconfined,
};

/** What `auto` takes: the first line whose first sandbox works here. The rest are retries. */
const AUTOMATIC: [Sandbox, ...Sandbox[]][] = [
  [layeredSandbox, bwrapSandbox],
  [bwrapSandbox],
  [denoSandbox],
  [dockerSandbox],
];

/** The sandboxes to try in turn. Throws rather than let a server run unconfined. */
export async function chooseSandboxes(
  choice: SandboxChoice,
  runtime: Program["runtime"],
): Promise<[Sandbox, ...Sandbox[]]> {
  const lines: typeof AUTOMATIC = choice === "auto" ? AUTOMATIC : [[SANDBOXES[choice]]];
  const obstacles = new Set<string>();
  for (const line of lines.filter(([first]) => first.runs(runtime))) {
    const obstacle = await line[0].obstacle();
    if (!obstacle) return line;
    obstacles.add(obstacle);
  }
  if (obstacles.size > 0) {
    throw new CouldNotCheck("NO_SANDBOX", [...obstacles].join(" "));
  }
  const message = `--sandbox ${choice} cannot run this kind of server (${runtime})`;
  throw new CouldNotCheck("NO_SANDBOX", message, "Use --sandbox auto.");
}
