import assert from "node:assert/strict";
import { scan, toolNames } from "../support/cli.ts";
import { sharedJson } from "./shared.ts";

interface Launch {
  slug: string;
  package: string;
  version: string;
  args: string[];
  env: Record<string, string>;
  node_ok: boolean;
}
const launches: Launch[] = sharedJson("corpus/launch.json");

async function scanLive({ package: name, version, args, env }: Launch, ...flags: string[]) {
  const settings = Object.entries(env).map(([key, value]) => `--env=${key}=${value}`);
  const given = args.map((arg) => `--arg=${arg}`);
  return (await scan([`npm:${name}@${version}`, ...given, ...settings, ...flags])).result;
}

Deno.test("real npm servers are graded with all their tools, most of them on Deno alone", async (t) => {
  const needMore: string[] = [];
  const starting = launches.filter((launch) => launch.node_ok);
  for (const launch of starting) {
    await t.step(launch.slug, async () => {
      let result = await scanLive(launch, "--sandbox=deno", "--timeout=1m");
      if (result.status !== "graded") {
        needMore.push(launch.slug);
        result = await scanLive(launch, "--timeout=1m");
      }
      const recorded: { name: string }[] = sharedJson(`corpus/surfaces/${launch.slug}.json`).tools;
      const unseen = recorded.filter(({ name }) => !toolNames(result).includes(name));
      assert.deepEqual(unseen.map(({ name }) => name), [], JSON.stringify(result.problems));
    });
  }
  assert(starting.length - needMore.length >= 26, `Deno did not start ${needMore}`);
});

Deno.test("real servers that cannot start offline are unknown, with a reason", async () => {
  await Promise.all(
    launches.filter((launch) => !launch.node_ok).map(async (launch) => {
      const { status, problems } = await scanLive(launch, "--timeout=8s");
      assert.equal(status, "unknown", launch.slug);
      assert.match(problems[0]!.code, /^(?:NEEDS_NETWORK|TIMEOUT|CRASHED)$/, launch.slug);
    }),
  );
});

Deno.test("real PyPI servers are graded", async () => {
  const targets = ["time", "fetch", "git"].map((name) => `pypi:mcp-server-${name}`);
  const { results } = await scan([...targets, "--timeout=1m"]);
  ["get_current_time", "fetch", "git_status"].forEach((tool, index) => {
    assert(toolNames(results[index]!).includes(tool), JSON.stringify(results[index]!.problems));
    assert.match(results[index]!.package!.integrity, /^sha256:[\da-f]{64}$/);
  });
});
