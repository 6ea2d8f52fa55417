import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import {
  eventually,
  fixture,
  folderWith,
  processesWith,
  scan,
  SCRIPTED,
  serve,
  toolNames,
} from "../support/cli.ts";
import { sandboxContract } from "../support/sandbox_contract.ts";

sandboxContract("bwrap", "bwrap");
sandboxContract("auto", "deno+bwrap");

Deno.test("auto retries on Node a server that Deno will not start", async () => {
  const { result } = await scan([SCRIPTED, "--arg=needs-subprocess"]);
  assert.deepEqual([result.status, result.sandbox.mode, result.sandbox.runtime], [
    "graded",
    "bwrap",
    "node",
  ]);
});

Deno.test("bubblewrap bounds memory, and takes a grandchild with it", async () => {
  const marker = crypto.randomUUID();
  const run = async (script: string) =>
    (await scan([SCRIPTED, "--sandbox=bwrap", "--timeout=2m", "--arg", script, "--arg", marker]))
      .result;
  assert.deepEqual((await run("eats-memory")).reason_codes, ["MEMORY_LIMIT"]);
  assert.deepEqual((await run("leaves-grandchild")).reason_codes, ["CRASHED"]);
  await eventually(() => processesWith(marker).length === 0, "the grandchild to go");
});

Deno.test("a Python folder and script run confined", async () => {
  using outside = folderWith();
  const canary = ["--env", `CANARY_AT=at:${outside.path}`];
  const script = ["--", "python3", fixture("servers/python/server.py")];
  const { results } = await scan([fixture("servers/python"), ...canary, ...script]);
  assert.deepEqual(results.map(toolNames), [["add", "blind"], ["add", "blind"]]);
  const bare = await scan([...canary, "--sandbox=none", ...script]);
  assert.deepEqual(toolNames(bare.result), ["add", "sees"]);
});

Deno.test("a PyPI package with no wheel is refused, not built", async () => {
  using folder = folderWith({ "sdist-1.0/setup.py": "" });
  Deno.writeTextFileSync(`${folder.path}/sdist-1.0/setup.py`, `open("${folder.path}/built", "w")`);
  const archive = new Deno.Command("tar", { args: ["-czf-", "sdist-1.0"], cwd: folder.path })
    .outputSync();
  await using index = serve(({ url }) =>
    url.endsWith(".gz")
      ? new Response(archive.stdout)
      : new Response('<a href="sdist-1.0.tar.gz">sdist-1.0.tar.gz</a>', {
        headers: { "content-type": "text/html" },
      })
  );
  const { result } = await scan(["pypi:sdist"], { env: { UV_DEFAULT_INDEX: index.url } });
  assert.deepEqual(result.reason_codes, ["INSTALL_FAILED"]);
  assert.match(result.problems[0]!.hint, /Only wheels/);
  assert(!existsSync(`${folder.path}/built`));
});
