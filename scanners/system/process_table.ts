import { statOf } from "./files.ts";
import { findProgram, IS_WINDOWS, once } from "./machine.ts";
import { listerName, systemProgram } from "./platform.ts";
import { runLister } from "./run_tool.ts";

export interface ProcessRow {
  pid: number;
  parent: number;
  residentBytes: number;
  /** Known only on Linux. */
  name?: string;
  threads?: number;
}

const IS_LINUX = Deno.build.os === "linux";
export const LISTER: string = listerName();

export const processLister: () => string | undefined = once(() =>
  statOf(systemProgram(LISTER)) ? systemProgram(LISTER) : findProgram(LISTER)
);

/** Shared by the watchdogs of servers that run side by side. */
let reading: Promise<ProcessRow[]> | undefined;

/** A process and its descendants. On Windows, the process alone. */
export async function processTree(root: number): Promise<ProcessRow[]> {
  const lister = processLister() ?? LISTER;
  const rows = IS_WINDOWS
    ? await windowsRows(lister, root)
    : await (reading ??= (IS_LINUX ? linuxRows : psRows)(lister).finally(() =>
      reading = undefined
    ));
  const children = Map.groupBy(rows, (row) => row.parent);
  const tree = rows.filter((row) => row.pid === root);
  for (const row of tree) tree.push(...children.get(row.pid) ?? []);
  return tree;
}

/** Prints how often each thread below a process has run. The shell's own commands are enough. */
const ACTIVITY = `visit() {
  for task in /proc/$1/task/*; do
    read -r times < $task/schedstat || exit 1
    read -r children < $task/children || test -e $task/children || exit 1
    echo $task $times
    for child in $children; do visit $child; done
  done
}; visit "$0"`;

/** A text that stays the same only while no process of a tree runs. Undefined if unknown. */
export async function activityOf(root: number): Promise<string | undefined> {
  if (!IS_LINUX) return undefined;
  const { success, stdout } = await runLister(["/bin/sh", "-c", ACTIVITY, String(root)]);
  return success && !/ 0 0 0$/m.test(stdout) ? stdout : undefined;
}

/** A deleted file takes room for as long as it is open. Zero where that cannot be seen. */
export async function deletedBytesOf(tree: ProcessRow[]): Promise<number> {
  if (!IS_LINUX || tree.length === 0) return 0;
  const script =
    `PATH=$PATH:/usr/bin:/bin; for pid; do set -- "$@" /proc/$pid/task/*/fd; shift; done
    exec find -L "$@" -maxdepth 1 -type f -links 0 -exec stat -L -c "%d:%i %s" {} +`;
  const pids = tree.map(({ pid }) => String(pid));
  const { stdout } = await runLister(["/bin/sh", "-c", script, "sh", ...pids]);
  const sizes = new Map(
    stdout.split("\n").map((line) => line.split(" ") as [string, string | undefined]),
  );
  return sizes.values().reduce((sum, size) => sum + Number(size ?? 0), 0);
}

async function linuxRows(cat: string): Promise<ProcessRow[]> {
  const rows = await statusRows(cat, "/proc/[0-9]*/status");
  for (const row of rows) {
    // Once its first thread has ended, a process shows its memory only in the others.
    if (row.residentBytes > 0 || row.threads! < 2) continue;
    const threads = await statusRows(cat, `/proc/${row.pid}/task/*/status`);
    row.residentBytes = threads.find(({ residentBytes }) => residentBytes > 0)?.residentBytes ?? 0;
  }
  return rows;
}

async function statusRows(cat: string, pattern: string): Promise<ProcessRow[]> {
  // Unlike `stat`, `status` escapes the name that a process gives itself.
  const { stdout } = await runLister(["/bin/sh", "-c", `exec "$0" ${pattern}`, cat]);
  return `\n${stdout}`.split("\nName:").slice(1).map((status) => {
    const field = (name: string): number => parseInt(status.split(`\n${name}:`)[1] ?? "0");
    return {
      pid: field("Pid"),
      parent: field("PPid"),
      residentBytes: field("VmRSS") * 1024,
      name: status.trim().split("\n", 1)[0],
      threads: field("Threads"),
    };
  });
}

async function psRows(ps: string): Promise<ProcessRow[]> {
  const { stdout } = await runLister([ps, "-A", "-o", "pid=", "-o", "ppid=", "-o", "rss="]);
  return stdout.split("\n").map((line) => {
    const [pid = 0, parent = 0, kib = 0] = line.trim().split(/\s+/).map(Number);
    return { pid, parent, residentBytes: kib * 1024 };
  });
}

async function windowsRows(tasklist: string, pid: number): Promise<ProcessRow[]> {
  const { stdout } = await runLister([tasklist, "/nh", "/fo", "csv", "/fi", `pid eq ${pid}`]);
  const kib = Number(stdout.split('","')[4]?.replace(/\D/g, "") ?? 0);
  return [{ pid, parent: 0, residentBytes: kib * 1024 }];
}
