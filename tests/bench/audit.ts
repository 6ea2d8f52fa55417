// Audits ten installed servers, beside mcp-audits launching and scanning the same ten.
// Usage: deno run -A tests/bench/audit.ts [ROUNDS]
import assert from "node:assert/strict";
import { join } from "node:path";
import { parseLaunchLine } from "../../core/targets/launch_line.ts";
import { fetchCode, type LocalTarget } from "../../scanners/packages/server_code.ts";
import { hostCommand } from "../../scanners/sandboxes/interpreters.ts";
import type { Job } from "../../scanners/sandboxes/sandbox.ts";
import { createWorkspace } from "../../scanners/sandboxes/workspace.ts";
import { cacheFolder } from "../../scanners/system/machine.ts";
import { folderWith } from "../support/cli.ts";
import { buildsIn } from "./builds.ts";
import { execute, race, report } from "./measure.ts";
import { firstRelease, mcpAudits, offline, PEERS } from "./peers.ts";

const official = "npx -y @modelcontextprotocol/server-";
const SERVERS: Record<string, [line: string, env?: Record<string, string>]> = {
  memory: [`${official}memory@2026.8.31`],
  "sequential-thinking": [`${official}sequential-thinking@2026.8.31`],
  everything: [`${official}everything@2026.8.31`],
  github: [`${official}github@2025.4.8`],
  slack: [`${official}slack@2025.4.25`, { SLACK_BOT_TOKEN: "none", SLACK_TEAM_ID: "none" }],
  time: ["uvx mcp-server-time@2026.10.19"],
  fetch: ["uvx mcp-server-fetch@2026.10.24"],
  wikipedia: ["npx -y wikipedia-mcp@1.0.3"],
  context7: ["npx -y @upstash/context7-mcp@4.1.1"],
  notion: ["npx -y @notionhq/notion-mcp-server@2.5.2", { NOTION_TOKEN: "none" }],
};

// The peer starts the very same files, straight on Node or Python, so it pays for no launcher.
using workspace = createWorkspace();
const configs = { ours: {}, unpinned: {}, theirs: {} } as Record<string, Record<string, object>>;
for (const [name, [line, env]] of Object.entries(SERVERS)) {
  const target = parseLaunchLine(line.split(" "));
  const code = await fetchCode(target as LocalTarget, { signal: AbortSignal.timeout(600_000) });
  const { argv } = await hostCommand({ program: code.program, workspace } as Job);
  configs.ours![name] = { command: line, env };
  configs.unpinned![name] = { command: line.replace(/@[\d.]+$/, ""), env };
  // It does not pass an entry's variables on.
  const variables = Object.entries(env ?? {}).map((pair) => pair.join("="));
  configs.theirs![name] = { command: "env", args: [...variables, ...argv] };
}
using folder = folderWith(Object.fromEntries(
  Object.entries(configs).map((
    [name, mcpServers],
  ) => [`${name}.json`, JSON.stringify({ mcpServers })]),
));
const path = (name: string) => join(folder.path, `${name}.json`);

const { bundle, source } = await buildsIn(folder.path);

const release = await firstRelease();

async function audit(cli: string[], config: string, cached: boolean, ...flags: string[]) {
  const cache = cli === release ? join(PEERS, "release-cache") : cacheFolder();
  const argv = [...cli, "audit", path(config), "--format=json"];
  const { results } = JSON.parse(
    await execute([...argv, ...flags], { env: { MCP_TRUST_CACHE_DIR: cache } }),
  );
  for (const result of results) {
    assert.equal(result.status, "graded", result.target);
    assert.match(result.sandbox.mode, /deno|bwrap|docker/);
    assert(result.cached || !cached, `${result.target} was not cached`);
  }
}

const { program } = await mcpAudits();
async function peer() {
  const scan = ["scan", "--config", path("theirs"), "--config-only", "--json", path("report")];
  await execute(offline([program, ...scan, "--timeout", "60"], [folder.path, workspace.root]));
  const { audits } = JSON.parse(Deno.readTextFileSync(path("report")));
  assert.equal(audits.length, 10);
  for (const audit of audits) assert(audit.tools.length > 0, JSON.stringify(audit));
}

await audit(bundle, "ours", false);
const rounds = Number(Deno.args[0] ?? 5);
const times = await race({
  peer,
  bundle: () => audit(bundle, "ours", false, "--no-cache"),
  source: () => audit(source, "ours", false, "--no-cache"),
  "bundle cached": () => audit(bundle, "ours", true),
  "source cached": () => audit(source, "ours", true),
}, rounds);
report("mcp-audits, ten servers", times.peer, "ms");
for (const build of ["bundle", "source"] as const) {
  const cached = times[`${build} cached`];
  const target = (atMost: number) => build === "bundle" ? { atMost } : undefined;
  report(`${build} audit --no-cache`, times[build], "ms");
  report("  against mcp-audits", times[build] / times.peer, "x", target(0.6));
  report(`${build} audit from the result cache`, cached, "ms");
  report("  against mcp-audits", cached / times.peer, "x", target(0.15));
}

// Without versions, each package is resolved again first, so this depends on the registry.
for (const cli of [bundle, release]) await audit(cli, "unpinned", false);
const unpinned = await race({
  bundle: () => audit(bundle, "unpinned", true),
  release: () => audit(release, "unpinned", true),
}, Math.min(rounds, 3));
report("release 0.1.0, cached audit with no version pinned", unpinned.release, "ms");
report("bundle, the same", unpinned.bundle, "ms");
report("  against the release", unpinned.bundle / unpinned.release, "x", { atMost: 0.33 });
