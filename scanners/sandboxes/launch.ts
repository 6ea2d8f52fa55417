import { InputError } from "../../core/errors.ts";
import { LIMITS } from "../../core/limits.ts";
import type { SandboxChoice, SandboxReport } from "../../core/model.ts";
import { placeholderFor } from "../../core/targets/placeholders.ts";
import type { Target } from "../../core/targets/target.ts";
import type { PackageTree } from "../../core/targets/tree.ts";
import type { Launcher, ServerProcess } from "../../mcp/client/server_process.ts";
import type { InstallOptions, ServerCode } from "../packages/program.ts";
import { fetchCode, type LocalTarget, runtimeOf } from "../packages/server_code.ts";
import { statOf } from "../system/files.ts";
import { holdFolder } from "../system/folder_lock.ts";
import { absolutePath } from "../system/machine.ts";
import { spawnServer } from "../system/spawn_server.ts";
import { chooseSandboxes } from "./choose.ts";
import { splitHost } from "./network/host_grants.ts";
import type { Sandbox, WriteAccess } from "./sandbox.ts";
import { StandIns } from "./stand_ins.ts";
import { seenAt, viewsOf, writableCopyOf } from "./views.ts";
import { createWorkspace, type Workspace } from "./workspace.ts";

/** How a server is fetched and confined. */
export interface LaunchOptions {
  /** `auto` by default. */
  sandbox?: SandboxChoice;
  /** Files and folders that the server may read. */
  mounts?: string[];
  /** Hosts that the server may contact, each `HOST` or `HOST:PORT`. */
  allowNet?: string[];
  installTimeoutMs?: number;
  /** Resolve the dependencies of a pinned package again. */
  fresh?: boolean;
  /** Install or reopen exactly this tree, and resolve nothing. */
  tree?: PackageTree;
  unchanged?: InstallOptions["unchanged"];
  /** Sees the fetched code before any of it runs, and throws to keep it from running. */
  beforeLaunch?: (code: ServerCode) => Promise<void>;
  /** The checkout that named the server. It is shown nothing else, apart from `mounts`. */
  checkout?: string;
}

/** A fetched server, and the sandboxes to try it in. */
export interface LaunchPlan {
  code: ServerCode;
  cwd?: string;
  env: Target["env"];
  sandboxes: [Sandbox, ...Sandbox[]];
  mounts: string[];
  allowNet: string[];
  /** For paths among `mounts`. */
  writes?: WriteAccess;
  /** A folder of its installed code that it gets a writable copy of, where a sandbox can do that. */
  copied?: string;
  /** Over the server's whole life. By default what a scan allows. */
  outputBytes?: number;
}

/** A plan set up in one sandbox. Disposing of it removes all that the server wrote. */
export interface PreparedLaunch extends Disposable {
  launch: Launcher;
  /** The newest process that `launch` started. */
  readonly process: ServerProcess | undefined;
  workspace: Workspace;
  /** Where the server expects its data: the first folder it was given, or its working folder. */
  dataFolder: string;
  report: SandboxReport;
  /** Turns this launch's random paths back into those given, so that two scans compare equal. */
  restorePaths(text: string): string;
}

/** Records what a server tries. */
export interface Observer {
  /** The file that the sandbox logs attempts to. */
  log: string;
  /** Reads the log, before a new start clears it. */
  collect(): void;
  /** Takes what the observer planted out of a server's text. */
  mask(text: string): string;
}

const BARE_GRACE_MS = 300;

export async function planLaunch(
  target: LocalTarget,
  options: LaunchOptions,
): Promise<LaunchPlan> {
  const mounts = (options.mounts ?? []).map(existingMount);
  const allowNet = (options.allowNet ?? []).map(validHost);
  const within = options.checkout ? [options.checkout, ...mounts] : undefined;
  const { fresh, tree, unchanged } = options;
  const unconfined = options.sandbox === "none";
  const fetching = { fresh, tree, unchanged, within, allowedHosts: allowNet, unconfined };
  const runtime = await runtimeOf(target, fetching);
  const sandboxes = await chooseSandboxes(options.sandbox ?? "auto", runtime, allowNet.length > 0);

  const signal = AbortSignal.timeout(options.installTimeoutMs ?? LIMITS.installMs);
  const platform = await sandboxes[0].platform?.(runtime, signal);
  const build = async (code: ServerCode, folder: string): Promise<string> =>
    await (await import("./build.ts")).buildInSandbox(code, folder, options);
  const code = await fetchCode(target, { ...fetching, signal, platform, build });
  await options.beforeLaunch?.(code);
  const [cwd, env] = [code.cwd ?? target.source.cwd, { ...target.env, ...code.env }];
  if (code.program.runtime === runtime) return { code, cwd, env, sandboxes, mounts, allowNet };
  // The package's program turned out to be a binary or a shell script.
  const fitting = await chooseSandboxes(options.sandbox ?? "auto", code.program.runtime);
  return { code, cwd, env, sandboxes: fitting, mounts, allowNet };
}

export async function prepareLaunch(
  plan: LaunchPlan,
  sandbox: Sandbox,
  observe?: (workspace: Workspace) => Observer,
): Promise<PreparedLaunch> {
  using unlessDone = new DisposableStack();
  const workspace = unlessDone.use(createWorkspace());
  for (const folder of plan.code.installed) unlessDone.use(holdFolder(folder));
  const views = viewsOf(plan.code, plan.mounts, sandbox, workspace);
  if (plan.copied && sandbox.hasOwnFileSystem) views.push(writableCopyOf(plan.copied, workspace));
  const isBare = sandbox.mode === "none";
  const standIns = new StandIns(
    workspace,
    plan.cwd,
    (path) => isBare ? path : seenAt(path, views, sandbox),
  );
  // An image's arguments are paths of its own.
  const place = (word: string): string =>
    plan.code.program.runtime === "image" ? word : standIns.replace(word);
  const env = Object.fromEntries(
    Object.entries(plan.env).map(([name, value]) => [
      name,
      value === null ? placeholderFor(name) : /^(?:PYTHON)?PATH$/.test(name) ? value : place(value),
    ]),
  );
  const { program, args } = plan.code;
  const { allowNet, mounts, writes, outputBytes = LIMITS.outputBytes } = plan;
  const observer = observe?.(workspace);
  const job = {
    program,
    args: args.map(place),
    env,
    workspace,
    views: writes?.open(views, plan.code.installed) ?? views,
    allowNet,
    log: observer?.log,
    inUse: writes && { unwritable: writes.unwritable, onRefusedHost(): void {} },
  };
  const { close, ...command } = await sandbox.confine(job);
  if (close) unlessDone.defer(close);
  const watch = unlessDone.use(writes?.watch());

  const originals = [
    ...standIns.originals,
    [workspace.home, "~"],
    [workspace.root, "/sandbox"],
    ...plan.code.installed.map((folder) => [folder, "/installed"]),
  ];
  const restorePaths = (given: string): string => {
    const text = observer?.mask(given) ?? given;
    return originals.reduce((done, [ours, theirs]) => done.replaceAll(ours!, () => theirs!), text);
  };
  const cleanUp = unlessDone.move();
  let process: ServerProcess | undefined;
  return {
    launch() {
      if (process) {
        observer?.collect();
        if (!isBare) workspace.renew();
      }
      process = spawnServer({ ...command, scratch: workspace.root }, {
        outputBytes,
        writableFolder: workspace.writable,
        graceMs: isBare ? BARE_GRACE_MS : undefined,
      });
      watch?.follow(process.pid);
      return process;
    },
    get process() {
      return process;
    },
    workspace,
    dataFolder: [...standIns.originals.keys()].find((path) => statOf(path)?.isDirectory) ??
      workspace.cwd,
    report: {
      mode: sandbox.mode,
      network: isBare ? "unrestricted" : allowNet.length > 0 ? "allowlist" : "none",
      runtime: command.runtime,
      allowed_hosts: allowNet,
      mounts,
      placeholders: Object.keys(plan.env).filter((name) => plan.env[name] === null),
      stand_ins: [...standIns.originals.values()],
    },
    restorePaths,
    [Symbol.dispose]: () => cleanUp.dispose(),
  };
}

function existingMount(path: string): string {
  if (statOf(absolutePath(path))) return Deno.realPathSync(absolutePath(path));
  throw new InputError(`Cannot mount "${path}": it does not exist`, "Check the path.");
}

function validHost(host: string): string {
  splitHost(host);
  return host.toLowerCase();
}
