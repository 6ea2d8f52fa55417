import { join } from "node:path";
import { InputError } from "../../core/errors.ts";
import { LIMITS, MIB } from "../../core/limits.ts";
import { preloadsOf } from "../packages/program.ts";
import { IS_WINDOWS } from "../system/machine.ts";
import { LISTER, processLister } from "../system/process_table.ts";
import { findRuntime, howToGet, requireRuntime } from "../system/runtimes.ts";
import { loginSpellings } from "./hidden_logins.ts";
import { hookSettings, RAN_PREFIX } from "./hooks/settings.ts";
import { DENO_AS_NODE, needsDeno } from "./interpreters.ts";
import { ulimitsOf } from "./kernel_limits.ts";
import { isWildcard } from "./network/host_grants.ts";
import type { Confined, Job, Sandbox } from "./sandbox.ts";
import { writeDenoBootstrap } from "./support_files.ts";
import { seenAt } from "./views.ts";
import { ACCOUNT, baseEnvironment, type Workspace, writeSupportFile } from "./workspace.ts";

/** Deno's permission flags: JavaScript only, on any operating system. */
export const denoSandbox: Sandbox = {
  mode: "deno",
  hasOwnFileSystem: false,
  runs: (runtime) => runtime === "javascript",
  async obstacle() {
    if (!await findRuntime("deno")) return `Deno was not found. ${howToGet("deno")}`;
    return watchdogObstacle();
  },
  async confine(job) {
    const command = await onDeno(job, denoSandbox);
    const limited = IS_WINDOWS ? [] : ["/bin/sh", "-c", `${ulimitsOf(job)}exec "$@"`, "sh"];
    return { ...command, argv: [...limited, ...command.argv] };
  },
};

export function watchdogObstacle(): string | undefined {
  if (!processLister()) return `Memory cannot be bounded without \`${LISTER}\`. Put it on PATH.`;
}

/** What a server may learn of the machine: not its name, its users or its addresses. */
const HARMLESS_FACTS = "cpus,gid,uid,homedir,loadavg,osRelease,osUptime,systemMemoryInfo";
/** Read by Deno or by the loader before any permission applies. */
const STEERS_THE_RUNTIME = /^(?:DENO_|LD_|DYLD_|NODE_(?!ENV$)|NPM_CONFIG_|OTEL_|SSLKEYLOG|JSR_)/i;

const MAIN_FLAG = "import.meta.main";

/** The command line that runs a job's script under Deno's permissions. */
export async function onDeno(job: Job, within: Sandbox): Promise<Confined> {
  const { program, workspace, views } = job;
  if (program.runtime !== "javascript") throw new TypeError("Deno runs only JavaScript");
  const entry = seenAt(program.entry, views, within) ?? program.entry;
  const asksIfMain = Deno.readTextFileSync(program.entry).includes(MAIN_FLAG);
  const unwritable = job.inUse?.unwritable ?? [];
  const bootstrap = writeDenoBootstrap(workspace, {
    ...hookSettings(job),
    entry,
    preloads: preloadsOf(program).map((name) => seenAt(name, views, within) ?? name),
    mainFlag: asksIfMain ? MAIN_FLAG : undefined,
    account: ACCOUNT,
    ranPrefix: RAN_PREFIX,
    posesAsNode: !needsDeno(program),
  });
  const readable = views.map((view) => within.hasOwnFileSystem ? view.target : view.source);
  const writable = views.filter(({ isWritable }) => isWritable).map(({ target }) => target);
  // Inside bubblewrap these tell nothing about the real machine.
  const facts = within.hasOwnFileSystem ? "" : `=${HARMLESS_FACTS}`;
  const logins = within.hasOwnFileSystem ? [] : loginSpellings(job);
  const files = fileFlags(workspace, {
    read: { allow: [...readable, workspace.support, workspace.writable], deny: logins },
    write: { allow: [...writable, workspace.writable], deny: unwritable },
  });
  const leftOut = [
    // Guessing at CommonJS goes round the hook that answers such an entry, which is no CommonJS.
    asksIfMain && "--unstable-detect-cjs",
    files.includes("--config") && "--no-config",
  ];
  const argv = [
    await requireRuntime("deno"),
    "run",
    ...DENO_AS_NODE.filter((flag) => !leftOut.includes(flag)),
    ...job.inUse ? [] : [`--v8-flags=--max-old-space-size=${LIMITS.memoryBytes / MIB}`],
    // Never --allow-run or --allow-ffi: both are ways out.
    "--allow-env",
    `--allow-sys${facts}`,
    ...files,
    ...networkFlags(job.allowNet, within),
    bootstrap,
    ...job.args,
  ];
  const env = {
    ...baseEnvironment(workspace),
    ...Object.fromEntries(
      Object.entries(job.env).filter(([name]) => !STEERS_THE_RUNTIME.test(name)),
    ),
    // Web storage is written here without any permission, so it is thrown away too.
    DENO_DIR: join(workspace.writable, "deno"),
    DENO_NO_UPDATE_CHECK: "1",
    ...job.log ? { DENO_AUDIT_PERMISSIONS: job.log } : {},
  };
  return { argv, env, cwd: workspace.cwd, runtime: "deno" };
}

function networkFlags(allowNet: string[], within: Sandbox): string[] {
  if (!allowNet.some(isWildcard)) return allowNet.length > 0 ? [`--allow-net=${allowNet}`] : [];
  // Inside bubblewrap the kernel and the relay hold the network.
  if (within.hasOwnFileSystem) return ["--allow-net"];
  throw new InputError(
    "Deno's sandbox cannot keep a wildcard in --allow-net away from private addresses",
    "Name each host, or use --sandbox bwrap on Linux.",
  );
}

/** With `ignore`, other files seem absent instead of forbidden, which libraries that probe survive. */
function fileFlags(
  workspace: Workspace,
  access: Record<"read" | "write", Record<"allow" | "deny", string[]>>,
): string[] {
  const lists = Object.entries(access).flatMap(([kind, rules]) =>
    Object.entries(rules).map(([rule, paths]) => ({ flag: `--${rule}-${kind}`, paths }))
  ).filter(({ paths }) => paths.length > 0);
  if (!lists.some(({ paths }) => paths.some((path) => path.includes(",")))) {
    return ["--ignore-read", ...lists.map(({ flag, paths }) => `${flag}=${paths.join(",")}`)];
  }
  // A flag cannot escape a comma. Deno still calls permissions in a file experimental.
  const permissions = { default: { ...access, read: { ...access.read, ignore: true } } };
  // As a workspace of its own, it takes no settings from the folders above.
  const config = JSON.stringify({ workspace: [], permissions });
  return ["-P", "--config", writeSupportFile(workspace, "permissions.json", config)];
}
