// What a start worked out is kept, so that the next one needs no rules, installer or sandbox trial.
import { sha256Hex } from "../../core/digest.ts";
import { canonicalJson } from "../../core/json.ts";
import type { SandboxMode } from "../../core/model.ts";
import { redactorFor } from "../../core/targets/target.ts";
import { VERSION } from "../../core/version.ts";
import type { ServerCode } from "../packages/program.ts";
import { isIntact } from "../packages/store.ts";
import type { Pin } from "../pins/lock.ts";
import { type CacheRecord, cacheRecord } from "../system/cache_records.ts";
import { readBytes, statOf } from "../system/files.ts";
import type { Guarded } from "./guarded.ts";

/** A server that may start, and on what terms. */
export interface Cleared {
  pin: Pin;
  /** Why the rules or the policy withhold something that is pinned, by `KIND/NAME`. */
  hidden: Record<string, string>;
  code: ServerCode;
  sandbox: SandboxMode;
  /** Names its private home, and stays the same from one release to the next. */
  identity: string;
}

export async function recall(guarded: Guarded): Promise<Cleared | undefined> {
  const cleared = recordOf(guarded).read();
  if (!cleared) return undefined;
  const { program, installed } = cleared.code;
  const interpreter = "interpreter" in program ? program.interpreter : undefined;
  const entry = program.runtime === "javascript" ? program.entry : undefined;
  if ([interpreter, entry].some((path) => path && !statOf(path))) return undefined;
  if (!(await Promise.all(installed.map(isIntact))).every(Boolean)) return undefined;
  return { ...cleared, code: { ...cleared.code, args: guarded.target.args } };
}

/** Only a package in our store is remembered: anything else can change while the lock does not. */
export function remember(guarded: Guarded, record: CacheRecord<Cleared>, cleared: Cleared): void {
  const { code } = cleared;
  const isStored = /^(?:npm|pypi)$/.test(guarded.target.source.kind) && !code.local &&
    code.dependencies.length === 0 && !code.others?.length && !code.envFiles?.length;
  // The arguments may hold secrets.
  if (isStored && canonicalJson(code.args) === canonicalJson(guarded.target.args)) {
    record.write({ ...cleared, code: { ...code, args: [] } });
  }
}

/** The record for the lock and the policy as they are now. */
export function recordOf({ target, flags, grants, lock, policy }: Guarded): CacheRecord<Cleared> {
  const files = [lock, policy].map((path) => path && statOf(path) && sha256Hex(readBytes(path)));
  return cacheRecord("guard", [
    [VERSION, lock, files, flags.sandbox, flags.denyTool, grants.hosts.length > 0],
    [redactorFor(target)(canonicalJson(target)), Deno.cwd(), Deno.env.get("PATH")],
    // A waiver can expire.
    policy && new Date().toISOString().slice(0, 10),
  ]);
}
