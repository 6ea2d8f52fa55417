import { SSEServerTransport as OldSse } from "@modelcontextprotocol/sdk/server/sse.js";
import { WebStandardStreamableHTTPServerTransport as OldHttp } from "@modelcontextprotocol/sdk/server/webStandardStreamableHttp.js";
import assert from "node:assert/strict";
import { createServer } from "node:http";
import { join } from "node:path";
import { firstGeneration, secondGeneration } from "../fixtures/e2e/sdk_server.ts";
import { listen as listenHttp } from "../mcp/serving/http.ts";
import { listen as listenSse } from "../mcp/serving/sse.ts";
import { cli, fixture, folderWith, serve } from "./support/cli.ts";
import { call, e2eJson, PLAIN, runSample, suiteOf } from "./support/e2e.ts";
import { permissionsLeftAfter } from "./support/permissions.ts";

/** The first generation over Streamable HTTP, with sessions. */
function oldHttpServer(token?: string) {
  const sessions = new Map<string | null, OldHttp>();
  return serve(async (request) => {
    if (token && request.headers.get("authorization") !== token) {
      return new Response(null, { status: 401 });
    }
    let transport = sessions.get(request.headers.get("mcp-session-id"));
    if (!transport) {
      transport = new OldHttp({
        sessionIdGenerator: () => crypto.randomUUID(),
        onsessioninitialized: (id) => void sessions.set(id, transport!),
      });
      await (await firstGeneration()).connect(transport);
    }
    return await transport.handleRequest(request);
  });
}

async function oldSseServer() {
  let transport: OldSse;
  const server = createServer(async (request, response) => {
    if (request.method === "POST") return transport.handlePostMessage(request, response);
    transport = new OldSse("/messages", response);
    await (await firstGeneration()).connect(transport);
  });
  await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
  return {
    url: `http://127.0.0.1:${(server.address() as { port: number }).port}/sse`,
    [Symbol.dispose]: () => server.close().closeAllConnections(),
  };
}

Deno.test("one suite passes over stdio, HTTP and SSE on both SDK generations", async () => {
  await using http1 = oldHttpServer();
  await using http2 = await listenHttp(secondGeneration, 0);
  using sse1 = await oldSseServer();
  await using sse2 = await listenSse(secondGeneration, 0);
  const urls = { HTTP_1: http1.url, HTTP_2: http2.url!, SSE_1: sse1.url, SSE_2: sse2.url! };
  const { failed, report, stderr } = await e2eJson(
    [fixture("e2e/everywhere.yaml"), "-l", "info", "--timeout=2m"],
    { env: { ...urls, DENO: Deno.execPath() } },
  );
  assert.deepEqual([failed, report.summary.passed, report.uncalled_tools], [[], 63, []]);
  assert.equal(stderr.match(/: starting/g)!.length, 7);
  const spoken = ["stdio_2: speaks 2026", "http_2: speaks 2026", "pinned: speaks 2025-06-18"];
  for (const line of spoken) assert(stderr.includes(line), stderr);
});

Deno.test("headers are sent and masked, and a remote suite keeps only the network", async () => {
  await using server = oldHttpServer("Bearer canary-1234");
  const yaml = suiteOf(
    {
      in: `{ url: "${server.url}", headers: { Authorization: Bearer canary-1234 } }`,
      out: `{ url: "${server.url}", headers: { Authorization: Bearer canary-old } }`,
    },
    call("t", "echo", "{ message: canary-1234 }", "server: [in, out]"),
  );
  const { failed, stdout, results } = await runSample(yaml);
  assert.deepEqual(failed, ["out: t: Cannot connect to the server: it answered HTTP 401"]);
  assert.equal(results[0].response.content[0].text, "Echo: [redacted]");
  assert.doesNotMatch(stdout, /canary/);
  using folder = folderWith({ "a.yaml": yaml });
  assert.deepEqual(await permissionsLeftAfter(["e2e", join(folder.path, "a.yaml")]), ["net"]);
});

Deno.test("a server that keeps its roots is told when a test changes them", async () => {
  const args = JSON.stringify([fixture("e2e/keeps_roots.js")]);
  const sees = (root: string) => `expect: { paths: { $.text: "file:///${root}" } }`;
  const { failed } = await runSample(suiteOf(
    { s: `{ cmd: node, args: ${args}, answers: { roots: ["file:///a"] } }` },
    call("standing", "root", "{}", sees("a")),
    call("own", "root", "{}", `answers: { roots: ["file:///b"] }, ${sees("b")}`),
    call("restored", "root", "{}", sees("a")),
  ));
  assert.deepEqual(failed, []);
});

Deno.test("an error is compared as the server sent it", async () => {
  const args = JSON.stringify([fixture("e2e/legacy_server.js")]);
  const reads = (code) =>
    `{ name: "${code}", method: resources/read, params: { uri: "a:b" }, expect: { error: ${code}, paths: { $.error.data.tried: 1 } } }`;
  const { failed } = await runSample(
    suiteOf({ s: `{ cmd: node, args: ${args} }` }, reads(-32002), reads(-32602)),
  );
  assert.deepEqual(failed, ["s: -32602: Wrong error code: expected -32602, found -32002"]);
});

const namesOf = (entries: { name: string }[]) => entries.map(({ name }) => name);

Deno.test("--conformance passes the SDK's servers, and warns of an unchecked Origin", async () => {
  await using modern = await listenHttp(secondGeneration, 0);
  await using old = oldHttpServer();
  for (const [url, warned] of [[modern.url!, []], [old.url, ["foreign-origin"]]] as const) {
    const { code, failed, results } = await e2eJson(["--conformance", url]);
    assert.deepEqual([code, failed], [0, []]);
    assert.deepEqual(namesOf(results.filter(({ warnings }) => warnings)), warned);
    assert(namesOf(results).includes("resources-read"));
  }
});

Deno.test("--conformance finds each fault of a stdio server, and skips the undeclared", async () => {
  const { code, results, report } = await e2eJson(["--conformance", "--", "node", PLAIN, "sloppy"]);
  assert.deepEqual([code, namesOf(results.filter(({ success }) => !success))], [1, [
    "handshake",
    "unknown-method",
    "tools-list",
    "tool-schemas",
    "unknown-tool",
    "json-rpc",
    "only-messages",
  ]]);
  const warned = namesOf(results.filter(({ warnings }) => warnings));
  assert.deepEqual(warned, ["tool-names", "invalid-cursor"]);
  const skipped = report.skipped.find(({ name }: { name: string }) => name === "prompts-list");
  assert.equal(skipped.reason, "prompts not declared");
  const dead = await e2eJson(["--conformance", "--", "node", PLAIN, "no-start"]);
  assert.deepEqual(dead.report.summary, { total: 1, passed: 0, failed: 1 });
});

Deno.test("--conformance warns of a server that ignores or dies on server/discover", async () => {
  for (const script of ["ignores-probe", "dies-on-probe"]) {
    const server = ["node", fixture("servers/scripted/server.js"), script];
    const { results } = await e2eJson(["--conformance", "--", ...server]);
    assert(namesOf(results.filter(({ warnings }) => warnings)).includes("discover-answered"));
  }
});

Deno.test("--init writes a suite that passes, calls only read-only tools and holds no secret", async () => {
  using folder = folderWith();
  const options = { cwd: folder.path, env: { CANARY: "canary-shell", KEY: "canary-typed" } };
  const target = ["--env", "KEY=canary-typed", "--", "node", PLAIN, "hostile"];
  assert.equal((await cli(["e2e", "--init", ...target], options)).code, 0);
  const path = join(folder.path, "sample.yaml");
  const text = Deno.readTextFileSync(path);
  assert.doesNotMatch(text, /canary|[^\n -~]/);
  assert.match(text, /^# - name: call crash$/m);
  const { failed, results } = await e2eJson([], options);
  assert.deepEqual([failed, namesOf(results)], [[], ["list tools", "call request", "call count"]]);
  assert.match(results[1].response.content[0].text, /"key":"\$\{CANARY\}"/);

  const again = await cli(["e2e", "--init", ...target], options);
  assert.deepEqual([again.code, Deno.readTextFileSync(path)], [1, text]);
});
