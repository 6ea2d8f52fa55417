import assert from "node:assert/strict";
import { scan, serve, toolNames } from "./support/cli.ts";
import { legacyHandler, modernHandler, sseServer } from "./support/http_servers.ts";

Deno.test("scan speaks Streamable HTTP in both eras, and legacy SSE", async () => {
  await using modern = serve(modernHandler());
  await using legacy = serve(legacyHandler);
  await using sse = await sseServer();
  const { code, results } = await scan([modern.url, legacy.url, sse.url]);
  assert.deepEqual([code, results.map(toolNames)], [0, [["add"], ["add"], ["add"]]]);
  const revisions = results.map((result) => result.server?.protocol_version);
  assert.deepEqual(revisions, ["2026-07-28", "2025-11-25", "2025-11-25"]);
});

Deno.test("a 401 is its own reason, and the token that lifts it is never shown", async () => {
  const handler = modernHandler();
  await using server = serve((request) =>
    request.headers.get("authorization") === "Bearer canary-1234"
      ? handler(request)
      : new Response(null, { status: 401 })
  );
  assert.deepEqual((await scan([server.url])).result.reason_codes, ["AUTHENTICATION_REQUIRED"]);
  const url = `${server.url}/mcp?key=canary-5678`;
  const { result, stdout, stderr } = await scan([
    url,
    "--header",
    "Authorization: Bearer canary-1234",
  ]);
  assert.equal(result.status, "graded");
  assert.doesNotMatch(stdout + stderr, /canary/);
});

Deno.test("a header is not carried to another origin by a redirect", async () => {
  let requests = 0;
  await using other = serve(() => new Response(String(++requests)));
  await using server = serve(() => Response.redirect(other.url, 307));
  const { result } = await scan([server.url, "--header", "X-Api-Key: canary"]);
  assert.deepEqual([result.status, requests], ["unknown", 0]);
});

Deno.test("endpoints that are closed, mute, endless or not MCP are unknown", async () => {
  const closed = serve(() => new Response());
  await closed[Symbol.asyncDispose]();
  const events = { headers: { "content-type": "text/event-stream" } };
  await using mute = serve(() => new Response(new ReadableStream(), events));
  const filler = new TextEncoder().encode(" ".repeat(1 << 20));
  await using endless = serve(() =>
    new Response(new ReadableStream({ pull: (stream) => stream.enqueue(filler) }), {
      headers: { "content-type": "application/json" },
    })
  );
  await using page = serve(() =>
    new Response("<html>", { headers: { "content-type": "text/html" } })
  );
  const { code, results } = await scan([closed.url, endless.url, page.url]);
  const reasons = results.flatMap((result) => result.reason_codes);
  assert.deepEqual([code, reasons], [3, ["UNREACHABLE", "PROTOCOL_ERROR", "PROTOCOL_ERROR"]]);
  assert.deepEqual((await scan([mute.url, "--timeout=1s"])).result.reason_codes, ["TIMEOUT"]);
});
