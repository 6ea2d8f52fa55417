import { findProgram, IS_WINDOWS } from "../machine.ts";
import { runTool } from "./run_tool.ts";

export interface ProcessRow {
  pid: number;
  parent: number;
  residentBytes: number;
}

/** Deno hides /proc from a program that has dropped any permission, so the system is asked. */
export function processLister(): string | undefined {
  return findProgram(IS_WINDOWS ? "tasklist" : "ps");
}

/** A process and its descendants. On Windows, the process alone. */
export async function processTree(root: number): Promise<ProcessRow[]> {
  const rows = await (IS_WINDOWS ? windowsRows(root) : unixRows());
  const children = Map.groupBy(rows, (row) => row.parent);
  const tree = rows.filter((row) => row.pid === root);
  for (const row of tree) tree.push(...children.get(row.pid) ?? []);
  return tree;
}

async function unixRows(): Promise<ProcessRow[]> {
  const { stdout } = await runTool(["ps", "-A", "-o", "pid=", "-o", "ppid=", "-o", "rss="]);
  return stdout.split("\n").map((line) => {
    const [pid = 0, parent = 0, kib = 0] = line.trim().split(/\s+/).map(Number);
    return { pid, parent, residentBytes: kib * 1024 };
  });
}

async function windowsRows(pid: number): Promise<ProcessRow[]> {
  const { stdout } = await runTool(["tasklist", "/nh", "/fo", "csv", "/fi", `pid eq ${pid}`]);
  const kib = Number(stdout.split('","')[4]?.replace(/\D/g, "") ?? 0);
  return [{ pid, parent: 0, residentBytes: kib * 1024 }];
}
