import type { SandboxMode, SandboxReport } from "../../core/model.ts";
import type { Platform, Program } from "../packages/program.ts";
import type { Command } from "../system/spawn_server.ts";
import type { Workspace } from "./workspace.ts";

/** A folder or file: `source` on this machine, seen by the server at `target`. */
export interface View {
  source: string;
  target: string;
  isWritable?: boolean;
}

/** What differs for a server that a host is using. The limits of a scan do not apply to it. */
export interface InUse {
  /** Paths inside writable views that no mount covers, and that the runtime must refuse. */
  unwritable: string[];
  onRefusedHost(host: string): void;
}

/** One launch: what to run, and everything it may touch. */
export interface Job {
  program: Program;
  args: string[];
  /** The server's own variables. */
  env: Record<string, string>;
  workspace: Workspace;
  /** Parents before what lies inside them. */
  views: View[];
  allowNet: string[];
  /** The file to which the runtime adds what the server tries, if it is watched. */
  log?: string;
  inUse?: InUse;
}

/** A way to confine a server. Each is a file in this folder and a line in `choose.ts`. */
export interface Sandbox {
  readonly mode: SandboxMode;
  /** Whether it gives the server a file system of its own, from which no link can lead out. */
  readonly hasOwnFileSystem: boolean;
  runs(runtime: Program["runtime"]): boolean;
  /** Why it cannot be used on this machine, if so. */
  obstacle(): Promise<string | undefined>;
  /** For a sandbox that is another system than this one: what to install packages for. */
  platform?(runtime: Program["runtime"], signal: AbortSignal): Promise<Platform>;
  confine(job: Job): Promise<Confined>;
}

export interface Confined extends Command {
  runtime: SandboxReport["runtime"];
  /** Releases what was set up for the job, after its last launch. */
  close?: () => void;
}

/** What a server may write to outside its workspace, and what stays protected there. */
export interface WriteAccess {
  protectedPaths: string[];
  /** Those that no mount covers. */
  unwritable: string[];
  open(views: View[], installed: string[], alsoWritable?: string[]): View[];
  /** Covers what mounts cannot. Call it before the server starts. */
  watch(): WriteWatch | undefined;
}

export interface WriteWatch extends Disposable {
  /** Resolves when each change so far has been put down to the server or to the user. */
  settled(): Promise<unknown>;
  /** Names the server's process, once it has one. */
  follow(pid: number): void;
}
