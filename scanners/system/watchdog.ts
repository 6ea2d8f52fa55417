import { CouldNotCheck } from "../../core/errors.ts";
import { LIMITS, MIB } from "../../core/limits.ts";
import { deletedBytesOf, type ProcessRow, processTree } from "./process_table.ts";
import { filesBelow } from "./untrusted_files.ts";

const INTERVAL_MS = 200;
/** Deleted files cost more to find, so they are looked for only in every so many rounds. */
const ROUNDS_FOR_DELETED = 5;

type Limits = Record<"processes" | "threads" | "memoryBytes" | "diskBytes" | "diskFiles", number>;

/** All watchdogs keep one beat, so that one reading of the process table serves them all. */
const ticks = new Set<() => unknown>();
let timer: ReturnType<typeof setInterval> | undefined;

/**
 * Polls a server's memory and the folder it can write to, since neither Deno's flags nor
 * bubblewrap bound them. Returns the function that stops it.
 */
export function startWatchdog(
  pid: number,
  folder: string,
  onBreach: (breach: CouldNotCheck) => void,
): () => Promise<void> {
  let round: Promise<void> | undefined;
  let rounds = 0;
  const inspect = async (): Promise<void> => {
    const breach = await breachOf(pid, folder, ++rounds % ROUNDS_FOR_DELETED === 0);
    if (breach) onBreach(breach);
    round = undefined;
  };
  const tick = (): unknown => round ??= Promise.resolve().then(inspect);
  if (ticks.size === 0) timer = setInterval(() => ticks.forEach((one) => one()), INTERVAL_MS);
  ticks.add(tick);
  return async () => {
    if (ticks.delete(tick) && ticks.size === 0) clearInterval(timer);
    await round;
  };
}

export async function breachOf(
  pid: number,
  folder: string,
  countsDeleted: boolean,
  limits: Limits = LIMITS,
): Promise<CouldNotCheck | undefined> {
  const tree = await processTree(pid);
  return memoryBreach(tree, limits) ??
    diskBreach(folder, countsDeleted ? await deletedBytesOf(tree) : 0, limits);
}

function memoryBreach(tree: ProcessRow[], limits: Limits): CouldNotCheck | undefined {
  if (tree.length > limits.processes) {
    return new CouldNotCheck("MEMORY_LIMIT", `It started over ${limits.processes} processes`);
  }
  if (tree.reduce((sum, { threads = 1 }) => sum + threads, 0) > limits.threads) {
    return new CouldNotCheck("MEMORY_LIMIT", `It started over ${limits.threads} threads`);
  }
  if (tree.reduce((sum, row) => sum + row.residentBytes, 0) > limits.memoryBytes) {
    return new CouldNotCheck("MEMORY_LIMIT", `It used over ${limits.memoryBytes / MIB} MiB`);
  }
}

export function diskBreach(
  folder: string,
  deletedBytes: number = 0,
  limits: Limits = LIMITS,
): CouldNotCheck | undefined {
  let bytes = deletedBytes;
  let files = 0;
  try {
    for (const { info } of filesBelow(folder)) {
      bytes += info.size;
      if (++files <= limits.diskFiles && bytes <= limits.diskBytes) continue;
      const limit = `${limits.diskBytes / MIB} MiB or ${limits.diskFiles} files`;
      return new CouldNotCheck("DISK_LIMIT", `It wrote over ${limit}`);
    }
  } catch {
    // A folder that we may not enter could hold anything.
    return new CouldNotCheck("DISK_LIMIT", "It made a folder that cannot be measured");
  }
}
