import assert from "node:assert/strict";
import { cpSync } from "node:fs";
import { folderWith, scan, SCRIPTED, serve, toolNames } from "./support/cli.ts";
import { npmRegistry } from "./support/npm_registry.ts";

Deno.test("scan names the exact version and digest, and sees a newer release", async () => {
  await using registry = npmRegistry();
  const integrity = registry.publish(SCRIPTED);
  const first = (await scan(["--", "npx", "-y", "scripted-server"], registry)).result;
  assert.deepEqual([first.target, first.package?.integrity], [
    "npm:scripted-server@1.0.0",
    integrity,
  ]);

  using next = folderWith({
    "package.json":
      '{"name":"scripted-server","version":"1.1.0","type":"module","bin":"server.js"}',
  });
  cpSync(`${SCRIPTED}/server.js`, `${next.path}/server.js`);
  registry.publish(next.path);
  const second = (await scan(["npm:scripted-server"], registry)).result;
  assert.equal(second.target, "npm:scripted-server@1.1.0");
  assert.notEqual(second.package?.tree_digest, first.package?.tree_digest);
});

Deno.test("a pinned package is scanned from the cache with the registry gone", async () => {
  using cache = folderWith();
  const registry = npmRegistry();
  registry.publish(SCRIPTED);
  const env = { ...registry.env, MCP_TRUST_CACHE_DIR: cache.path };
  await scan(["npm:scripted-server@1.0.0"], { env });
  await registry[Symbol.asyncDispose]();
  assert.deepEqual(toolNames((await scan(["npm:scripted-server@1.0.0"], { env })).result), ["add"]);
});

Deno.test("a folder's missing dependencies are installed without touching the folder", async () => {
  await using registry = npmRegistry();
  registry.publish(SCRIPTED);
  using folder = folderWith({
    "package.json": '{"type":"module","dependencies":{"scripted-server":"^1"}}',
    "index.js": 'import "scripted-server/server.js";',
  });
  for (const sandbox of ["deno", "auto"]) {
    const { result } = await scan([folder.path, "--sandbox", sandbox], registry);
    assert.deepEqual(toolNames(result), ["add"], JSON.stringify(result.problems));
  }
  assert.equal([...Deno.readDirSync(folder.path)].length, 2);
});

Deno.test("an absent package and a stalled registry have their own reasons", async () => {
  await using registry = npmRegistry();
  assert.deepEqual((await scan(["npm:absent"], registry)).result.reason_codes, [
    "PACKAGE_NOT_FOUND",
  ]);
  await using stalled = serve(() => new Response(new ReadableStream()));
  const env = { ...registry.env, MCP_TRUST_NPM_REGISTRY: stalled.url };
  const { result } = await scan(["npm:absent", "--install-timeout=1s"], { env });
  assert.deepEqual(result.reason_codes, ["INSTALL_TIMEOUT"]);
});
