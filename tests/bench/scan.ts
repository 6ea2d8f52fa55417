// One installed server, scanned by us and by each peer, beside the floor: the server on Node,
// asked for its tool list by the least client there can be.
// Usage: deno run -A tests/bench/scan.ts [ROUNDS]
import { join } from "node:path";
import { fetchCode } from "../../scanners/packages/server_code.ts";
import { requireRuntime } from "../../scanners/system/runtimes.ts";
import { folderWith } from "../support/cli.ts";
import { buildsIn } from "./builds.ts";
import { execute, race, report } from "./measure.ts";
import { ciscoScanner, inspector, mcpAudits, offline } from "./peers.ts";

const SERVER = {
  kind: "npm",
  name: "@modelcontextprotocol/server-memory",
  version: "2026.8.31",
} as const;
const TARGET = `npm:${SERVER.name}@${SERVER.version}`;
const A_TOOL = "read_graph";

const { program } = await fetchCode({ source: SERVER, args: [], env: {} }, {
  signal: AbortSignal.timeout(300_000),
});
const server = [await requireRuntime("node"), (program as { entry: string }).entry];
using folder = folderWith({
  "config.json": JSON.stringify({
    mcpServers: { memory: { command: server[0], args: [server[1]] } },
  }),
});
const BUILDS = await buildsIn(folder.path);

/** A contender that only counts if its output shows that it did the work. */
const showing = (text: string, argv: string[]) => async () => {
  const output = await execute(argv, { cwd: folder.path });
  if (!output.includes(text)) throw new Error(`No "${text}" from ${argv.join(" ")}: ${output}`);
};

async function floor() {
  const [command, ...args] = offline(server);
  const child = new Deno.Command(command!, {
    args,
    stdin: "piped",
    stdout: "piped",
    stderr: "null",
  }).spawn();
  const hello = {
    protocolVersion: "2025-11-25",
    capabilities: {},
    clientInfo: { name: "floor", version: "1" },
  };
  const lines = [{ id: 1, method: "initialize", params: hello }, {
    method: "notifications/initialized",
  }, { id: 2, method: "tools/list" }]
    .map((message) => `${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
  await child.stdin.getWriter().write(new TextEncoder().encode(lines.join("")));
  for await (const text of child.stdout.pipeThrough(new TextDecoderStream())) {
    if (text.includes(A_TOOL)) return child.kill("SIGKILL");
  }
  throw new Error("The server listed no tools");
}

const audits = (await mcpAudits()).program;
const config = ["--config", join(folder.path, "config.json"), "--config-only"];
const cisco = [
  "--analyzers=yara",
  "--raw",
  "stdio",
  `--stdio-command=${server[0]}`,
  `--stdio-arg=${server[1]}`,
];
const ours = Object.entries(BUILDS).flatMap(([build, cli]) => [
  [`${build} scan`, showing(A_TOOL, [...cli, "scan", TARGET, "--no-cache", "--format=json"])],
  [`${build} repeat scan`, showing(A_TOOL, [...cli, "scan", TARGET, "--format=json"])],
  [`${build} check`, showing("mcp-reference-time", [...cli, "check", "mcp-reference-time"])],
  [`${build} --help`, showing("Usage", [...cli, "--help"])],
]);
const ms = await race<string>({
  "floor": floor,
  "mcp-audits scan": showing(
    A_TOOL,
    offline([audits, "scan", ...config, "--verbose", "--json=/dev/stdout"], [folder.path]),
  ),
  "mcp-audits --help": showing("Usage", offline([audits, "--help"])),
  ...Object.fromEntries(ours),
}, Number(Deno.args[0] ?? 7));
const others = await race({
  "Cisco mcp-scanner": showing(A_TOOL, offline([await ciscoScanner(), ...cisco], [folder.path])),
  "Inspector CLI": showing(
    A_TOOL,
    offline([await inspector(), "--cli", ...server, "--method", "tools/list"], [folder.path]),
  ),
}, 1);
for (const [name, time] of Object.entries({ ...ms, ...others })) report(name, time, "ms");

for (const [build, cli] of Object.entries(BUILDS)) {
  const ratio = (what: string, peer: string, atMost: number) => {
    const target = build === "bundle" ? { atMost } : undefined;
    report(`${build} ${what} / ${peer}`, ms[`${build} ${what}`]! / ms[peer]!, "", target);
  };
  ratio("scan", "mcp-audits scan", 0.3);
  ratio("scan", "floor", 1.5);
  ratio("repeat scan", "mcp-audits scan", 0.15);
  ratio("check", "mcp-audits scan", 0.08);
  ratio("--help", "mcp-audits --help", 0.08);
  report(
    `${build} scan, peak memory of our process`,
    await peakMemory([...cli, "scan", TARGET, "--no-cache"]),
    "MB",
    { atMost: 150 },
  );
}

/** The kernel's high-water mark for the process, read until it has gone. */
async function peakMemory([command, ...args]: string[]) {
  const child = new Deno.Command(command!, { args, stdout: "null" }).spawn();
  for (let peak = 0;; await new Promise((resolve) => setTimeout(resolve, 2))) {
    const status = await Deno.readTextFile(`/proc/${child.pid}/status`).catch(() => "");
    const kib = status.match(/^VmHWM:\s*(\d+)/m)?.[1];
    if (!kib) return peak;
    peak = Number(kib) * 1024 / 1e6;
  }
}
