import type { Trait } from "../capabilities/traits.ts";
import type { Power } from "./grading.ts";

const power = (grade: Power["grade"], phrase: string, shares: Power["shares"]): Power => ({
  grade,
  phrase,
  shares,
});

/** Worst first, which is the order of a summary. */
export const POWERS = {
  exec: power("F", "run any command or code", { shell_execution: 1 }),
  fs_write: power("D", "write local files", { file_access: 1 }),
  query: power("D", "run raw database queries", { network_access: 1, destructive: 0.5 }),
  infrastructure: power("D", "control infrastructure", { network_access: 1, destructive: 1 }),
  fs_read: power("C", "read local files", { file_access: 1 }),
  send: power("C", "publish where others can read", { network_access: 1, exfiltration: 1 }),
  destructive: power("C", "delete, overwrite or spend", { network_access: 1, destructive: 1 }),
  outside: power("C", "change an outside system", { network_access: 1, destructive: 0.3 }),
  net_open: power("B", "fetch any URL", { network_access: 1, exfiltration: 0.5 }),
  secrets: power("B", "reveal credentials", { file_access: 1, exfiltration: 0.5 }),
  read_query: power("B", "read a database with raw queries", { network_access: 1 }),
  own_store: power("B", "change the server's own store", { file_access: 1 }),
  private: power("B", "read private data", { network_access: 1 }),
  unclassified: power("B", "do something unexplained", { network_access: 1 }),
} satisfies Record<string, Power>;

/** What a tool's traits amount to, taken together. */
export function powersOf(traits: ReadonlySet<Trait>): Power[] {
  const names = new Set<string>(traits);
  if (traits.has("query")) {
    names.delete("infrastructure");
    if (names.delete("private")) {
      names.delete("query");
      names.add("read_query");
    }
  }
  if (traits.has("own_store")) names.delete("destructive");
  const powers = Object.entries(POWERS).filter(([name]) => names.has(name)).map(([, one]) => one);
  const isLocal = (traits.has("fs_read") || traits.has("fs_write")) &&
    !(traits.has("net_open") || traits.has("send") || traits.has("query"));
  return isLocal ? powers.map(onDisk) : powers;
}

/** All of a server's powers. One that only keeps a store reads its private data there too. */
export function powersOfServer(tools: readonly Power[][]): Power[] {
  const powers = tools.flat();
  const keepsOnlyAStore = powers.includes(POWERS.own_store) &&
    powers.every((one) => one === POWERS.private || !one.shares.network_access);
  return keepsOnlyAStore ? powers.map(onDisk) : powers;
}

/** What a file tool deletes or reads is on the disk, not across the network. */
function onDisk({ shares: { network_access, ...shares }, ...power }: Power): Power {
  return { ...power, shares: network_access ? { ...shares, file_access: 1 } : shares };
}
