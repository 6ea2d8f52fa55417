/**
 * Watches what a sandboxed server does. Start here: watch.ts reads the sandbox's log and the decoys,
 * probe.ts calls tools with canaries, and analysis.ts runs rules/ on what was seen.
 *
 * @module
 */
import type { Behaviour } from "../../core/behaviour.ts";
import { type Redactor, redactTokens } from "../../core/text/secrets.ts";
import { CREDENTIAL_KINDS } from "../sandboxes/hooks/credentials.ts";
import { type LaunchPlan, type PreparedLaunch, prepareLaunch } from "../sandboxes/launch.ts";
import type { Sandbox } from "../sandboxes/sandbox.ts";
import { Watch } from "./watch.ts";

export interface ObservedLaunch extends PreparedLaunch {
  watch: Watch;
  /** What the server has tried so far, without secrets. */
  seen(redact: Redactor): Partial<Behaviour>;
}

export interface ListingOptions {
  timeoutMs: number;
  redact: Redactor;
  onProgress: (step: string) => void;
  /** The `clientInfo` to give. */
  client?: { name: string; version: string };
  /** Also call its tools. The caller has checked that this is safe. */
  probe?: boolean;
}

export async function prepareObserved(plan: LaunchPlan, sandbox: Sandbox): Promise<ObservedLaunch> {
  let watch!: Watch;
  const prepared = await prepareLaunch(plan, sandbox, (workspace) => watch = new Watch(workspace));
  const { report, restorePaths } = prepared;
  const sdks = CREDENTIAL_KINDS.flatMap((kind) => kind.sdks ?? [])
    .filter((sdk) => plan.code.tree?.packages.some(({ name }) => name === sdk));
  const seen = (redact: Redactor): Partial<Behaviour> => ({
    ...watch.seen(report.runtime, (text) => redactTokens(redact(restorePaths(text)))),
    sdks,
  });
  return Object.assign(prepared, { watch, seen });
}
