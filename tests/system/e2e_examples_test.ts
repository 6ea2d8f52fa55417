import assert from "node:assert/strict";
import { join } from "node:path";
import { folderWith, ROOT } from "../support/cli.ts";
import { e2eJson } from "../support/e2e.ts";

const MCP_E2E_SAMPLE = `version: 1
servers:
  everything: { type: stdio, cmd: npx, args: [-y, "@modelcontextprotocol/server-everything"] }
tests:
- name: echo_test
  server: everything
  method: tools/call
  params: { name: echo, arguments: { message: "Hello, MCP!" } }
`;

Deno.test("the example suites and mcp-e2e's sample pass on the reference servers", async () => {
  const examples = await e2eJson([join(ROOT, "examples/e2e"), "--timeout=5m"]);
  assert.deepEqual([examples.failed, examples.report.summary.passed], [[], 22]);

  using folder = folderWith({ "sample.yaml": MCP_E2E_SAMPLE });
  const { code, results } = await e2eJson([], { cwd: folder.path });
  assert.deepEqual([code, results[0].response.content[0].text], [0, "Echo: Hello, MCP!"]);
});
