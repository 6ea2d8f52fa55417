// The guard beside the bare server: what a call, a start and a long session cost.
// To time sandbox-runtime too, which needs socat and ripgrep, give its command:
// SRT=/path/to/srt deno task bench guard
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { fetchCode } from "../../scanners/packages/server_code.ts";
import { processTree } from "../../scanners/system/process_table.ts";
import { folderWith } from "../support/cli.ts";
import { guardUser, hostOf } from "../support/guard.ts";
import { buildsIn } from "./builds.ts";
import { race, report } from "./measure.ts";

const NAME = "@modelcontextprotocol/server-everything";
const CALLS = Number(Deno.env.get("CALLS") ?? 100_000);
const PAUSE_MS = 150;
const ROUNDS = Number(Deno.env.get("ROUNDS") ?? 5);

using folder = folderWith();
using user = guardUser();
const builds = await buildsIn(folder.path);
const target = { source: { kind: "npm", name: NAME }, args: [], env: {} };
const { program } = await fetchCode(target, { signal: AbortSignal.timeout(300_000) });
const npx = ["npx", "-y", NAME];
const guarded = (
  build: string[],
  ...grants: string[]
) => [...build, "run", ...grants, "--", ...npx];
const settings = join(folder.path, "srt.json");
Deno.writeTextFileSync(
  settings,
  JSON.stringify({
    network: { allowedDomains: [], deniedDomains: [] },
    filesystem: { denyRead: [], allowWrite: [], denyWrite: [] },
  }),
);
const srt = Deno.env.get("SRT");
const lines = {
  node: ["node", program.entry],
  npx,
  guard: guarded(builds.bundle),
  network: guarded(builds.bundle, "--allow-net", "example.invalid"),
  source: guarded(builds.source),
  ...srt && { srt: [srt, "--settings", settings, "node", program.entry] },
};

async function started(line: string[]) {
  const host = hostOf(line, { env: line === npx ? {} : user.env, cwd: folder.path });
  await host.initialize();
  await host.tools();
  return host;
}

// Each is closed before the next starts, outside the time that is taken.
const starts: Record<string, number[]> = {};
for (let round = 0; round <= ROUNDS; round++) {
  for (const [name, line] of Object.entries(lines)) {
    const before = performance.now();
    await using _host = await started(line);
    if (round > 0) (starts[name] ??= []).push(performance.now() - before);
  }
}
const start = (name: string) => starts[name]!.sort((a, b) => a - b)[ROUNDS >> 1]!;
report("launch to tool list: bare Node", start("node"), "ms");
report("  npx -y", start("npx"), "ms");
report("  guard", start("guard"), "ms", { atMost: Math.round(start("npx")) });
report("  guard, times bare Node", start("guard") / start("node"), "x", { atMost: 1.5 });
report("  guard with --allow-net", start("network"), "ms");
report("  guard from source", start("source"), "ms");
if (srt) report("  sandbox-runtime", start("srt"), "ms");

await using bare = await started(lines.node);
await using guard = await started(lines.guard);
await using peer = srt ? await started(lines.srt) : undefined;
const echo = (host) => () => host.call("echo", { message: "hello" });
const call = await race(
  { bare: echo(bare), guard: echo(guard), ...peer && { srt: echo(peer) } },
  CALLS / 20 + 1,
);
report("median call in a loop: bare Node", call.bare, "ms");
report("  added by the guard", call.guard - call.bare, "ms", { atMost: 1 });
if (peer) report("  added by sandbox-runtime", call.srt - call.bare, "ms");

// At an agent's pace, the guard lists the tools again before each call.
const paced = await race({ bare: echo(bare), guard: echo(guard) }, 31, () => delay(PAUSE_MS));
report("median call after a pause: bare Node", paced.bare, "ms");
report("  added by the guard", paced.guard - paced.bare, "ms", { atMost: 1 });

const resident = async (host) => (await processTree(host.child.pid))[0]!.residentBytes / 1e6;
const sizes: number[] = [];
for (let count = 1; count <= CALLS; count++) {
  await echo(guard)();
  if (count % (CALLS / 10) === 0) sizes.push(await resident(guard));
}
report(`guard's memory, at most, over ${CALLS} calls`, Math.max(...sizes), "MB", { atMost: 80 });
report("  growth over the second half", sizes[9]! - sizes[4]!, "MB", { atMost: 2 });
if (peer) report("  sandbox-runtime's memory", await resident(peer), "MB");
