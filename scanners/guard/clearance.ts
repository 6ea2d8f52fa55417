// The slow part of a start: finds the pin or makes it, judges it by today's rules, and gets its code.
import { CouldNotCheck } from "../../core/errors.ts";
import { canonicalJson } from "../../core/json.ts";
import type { Gates } from "../../core/policy/gates.ts";
import type { ReasonCode } from "../../core/reasons.ts";
import { labelOf, type Target } from "../../core/targets/target.ts";
import { VERSION } from "../../core/version.ts";
import { checkoutAround } from "../audit/discovery.ts";
import { serverOfTarget } from "../audit/server.ts";
import { keepForGuard } from "../cache/entries.ts";
import { variablesIn } from "../packages/env_files.ts";
import { approveCommand, findPin } from "../pins/approvals.ts";
import type { Pin } from "../pins/lock.ts";
import { LockFile } from "../pins/lock_file.ts";
import { ownCodeOf } from "../pins/own_code.ts";
import { folderOf } from "../pins/storage.ts";
import { planLaunch } from "../sandboxes/launch.ts";
import { cacheRecord } from "../system/cache_records.ts";
import { findRuntime } from "../system/runtimes.ts";
import { Refusal } from "./apart.ts";
import type { Guarded } from "./guarded.ts";
import { type Cleared, recordOf, remember } from "./remembered.ts";

/** The pin, made first if need be, and what of it is withheld. A remote server needs no more. */
export async function approve(
  guarded: Guarded,
  say: (text: string) => void,
): Promise<Pick<Cleared, "pin" | "hidden"> & { record: ReturnType<typeof recordOf> }> {
  const { target, lock } = guarded;
  const policy = guarded.policy === undefined
    ? undefined
    : await (await import("../policy_file.ts")).readPolicy(guarded.policy);
  if (!findPin(lock, target)) await pinFirstUse(guarded, { policy }, say);
  const record = recordOf(guarded);
  const pin = findPin(lock, target)!;
  return { pin, hidden: await hiddenOrRecalled(pin, target, { policy }), record };
}

export async function clear(guarded: Guarded, say: (text: string) => void): Promise<Cleared> {
  const { target, flags, grants, lock } = guarded;
  const { source } = target;
  if (source.kind === "remote" || source.kind === "file") {
    throw new CouldNotCheck("NO_SANDBOX", "It has no code to start");
  }
  const { pin, hidden, record } = await approve(guarded, say);

  const { code, sandboxes: [sandbox] } = await planLaunch({ ...target, source }, {
    sandbox: flags.sandbox,
    allowNet: grants.hosts,
    tree: pin.package?.tree,
  });
  // An installer that is given a tree installs that one or fails. A version 1 pin has only a digest.
  const isSameTree = (pin.package?.tree && code.package) ||
    code.package?.tree_digest === pin.package?.tree_digest;
  const ownCode = pin.code && ownCodeOf(target, new LockFile(lock), checkoutAround(folderOf(lock)));
  if (!isSameTree || canonicalJson(ownCode) !== canonicalJson(pin.code)) {
    throw new Refusal(
      `Other code would run than was pinned for ${pin.name}. See: ${approveCommand(lock, pin)}`,
      1,
    );
  }
  const digest = pin.package?.tree_digest ?? JSON.stringify(pin.name);
  keepForGuard([pin.name, sandbox.mode], { lock, digest, folders: code.installed });
  const { program } = code;
  if (program.runtime === "javascript" && /^(?:bwrap|none)$/.test(sandbox.mode)) {
    program.interpreter ??= await findRuntime("node");
  } else if (program.runtime === "python" && sandbox.mode !== "docker") {
    program.interpreter ??= await findRuntime("python");
  }
  for (const [name, value] of new Map(variablesIn(code.envFiles ?? []))) {
    if (code.env?.[name] === null) code.env[name] = value;
  }
  const { identity } = serverOfTarget(target);
  const cleared = { pin, hidden, code, sandbox: sandbox.mode, identity };
  remember(guarded, record, cleared);
  return cleared;
}

/** Loading the rules takes longer than starting a server, so their judgement is kept for a day. */
async function hiddenOrRecalled(
  pin: Pin,
  target: Target,
  gates: Gates,
): Promise<Cleared["hidden"]> {
  const key = [VERSION, pin, labelOf(target), gates];
  const record = cacheRecord<{ day: string; hidden: Cleared["hidden"] }>("guard", key);
  const [earlier, day] = [record.read(), new Date().toISOString().slice(0, 10)];
  if (earlier?.day === day) return earlier.hidden;
  const hidden = await (await import("./hidden.ts")).hiddenOf(pin, target, gates);
  record.write({ day, hidden });
  return hidden;
}

/** Scans and pins a launch. It gets its grants only if it cannot list its tools without them. */
async function pinFirstUse(
  { target, flags: { sandbox }, grants, lock }: Guarded,
  gates: Gates,
  say: (text: string) => void,
): Promise<void> {
  const { pinLaunch } = await import("../pins/pin.ts");
  say(`${labelOf(target)} has no pin yet, so it is scanned first`);
  let { pin, checked } = await pinLaunch(lock, target, { scan: { sandbox }, gates });
  const opened = { mounts: [...grants.read, ...grants.write], allowNet: grants.hosts };
  const { status, sandbox: { mode } } = checked.result;
  if (status === "unknown" && mode !== "not-launched" && Object.values(opened).flat().length > 0) {
    ({ pin, checked } = await pinLaunch(lock, target, { scan: { sandbox, ...opened }, gates }));
  }
  const { result } = checked;
  if (pin) {
    return say(`Pinned ${result.source} (grade ${result.grade}, ${result.verdict}) in ${lock}`);
  }
  const failed = result.findings.filter(({ fails }) => fails).map(({ rule_id }) => rule_id);
  if (failed.length > 0) {
    throw new Refusal(
      `${result.source} is not started, as it fails ${[...new Set(failed)].join(", ")}. ` +
        "`mcp-trust scan` with the same launch line shows why.",
      1,
    );
  }
  const [{ code, message, hint } = { code: "CRASHED", message: "It was not read" }] =
    result.problems;
  throw new CouldNotCheck(
    code as ReasonCode,
    `${result.source} is not started, as it could not be checked: ${message}`,
    hint,
  );
}
