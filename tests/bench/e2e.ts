// Times whole processes, start-up included, against the reference "everything" server.
// Usage: deno run -A tests/bench/e2e.ts [ROUNDS]
import assert from "node:assert/strict";
import { join } from "node:path";
import { folderWith, ROOT } from "../support/cli.ts";
import { buildsIn } from "./builds.ts";
import { execute, race, report } from "./measure.ts";
import { inspector, npmPeer, offline } from "./peers.ts";

const rounds = Number(Deno.args[0] ?? 7);
const SPEC = "@modelcontextprotocol/server-everything";
const server = join(await npmPeer(SPEC), "node_modules", SPEC, "dist/index.js");

const suiteOf = (count: number) =>
  `version: 1\nservers:\n  s: { type: stdio, cmd: node, args: ["${server}"] }\ntests:\n` +
  Array.from({ length: count }, (_, n) =>
    `- name: echo_${n}
  server: s
  method: tools/call
  params: { name: echo, arguments: { message: m${n} } }
`).join("");

using folder = folderWith({
  "1000.yaml": suiteOf(1000),
  "20.yaml": suiteOf(20),
  "bare.js": `
    import { Client } from "@modelcontextprotocol/client";
    import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
    const client = new Client({ name: "bare", version: "1" });
    await client.connect(new StdioClientTransport({ command: "node", args: ["${server}"] }));
    for (let n = 0; n < 1000; n++) {
      await client.callTool({ name: "echo", arguments: { message: "m" + n } });
    }
    await client.close();`,
});
const deno = [Deno.execPath(), "run", "-A", `--config=${join(ROOT, "deno.json")}`];
const { bundle, source } = await buildsIn(folder.path);
const e2e = (cli: string[], count: number) => [...cli, "e2e", join(folder.path, `${count}.yaml`)];
const passes = async (argv: string[], count: number) =>
  assert.match(await execute(argv), RegExp(`^${count} passed`, "m"));

const calls = await race({
  bundle: () => passes(e2e(bundle, 1000), 1000),
  source: () => passes(e2e(source, 1000), 1000),
  bare: () => execute([...deno, join(folder.path, "bare.js")]),
}, rounds);
report("a bare SDK client, 1,000 calls", calls.bare, "ms");
for (const build of ["bundle", "source"] as const) {
  report(`${build} e2e, 1,000 calls`, calls[build], "ms");
  report("  against the bare client", calls[build] / calls.bare, "x", { atMost: 1.3 });
}

const inspect = [await inspector(), "--cli", "node", server, "--method", "tools/call"];
let n = 0;
const file = await race({
  ours: () => passes(e2e(bundle, 20), 20),
  async inspector() {
    const argv = offline([...inspect, "--tool-name", "echo", "--tool-arg", `message=m${++n}`]);
    assert.match(await execute(argv), RegExp(`Echo: m${n}`));
  },
}, rounds);
report("e2e, a file of 20 tests", file.ours, "ms");
report("the Inspector's CLI, which takes a run for each test", file.inspector, "ms");
report("e2e's speed against 20 such runs", 20 * file.inspector / file.ours, "x", { atLeast: 10 });
