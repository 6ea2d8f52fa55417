import assert from "node:assert/strict";
import { legacyServer } from "../../fixtures/e2e/legacy_server.js";
import { modernServer } from "../../fixtures/e2e/modern_server.ts";
import { checkConformance, CHECKS } from "../../mcp/e2e/conformance/conformance.ts";
import { Mask } from "../../mcp/e2e/masking.ts";
import { bareLaunchers } from "../../scanners/e2e/launchers.ts";
import { fixture, serve } from "../support/cli.ts";

async function check(server, timeoutMs = 60_000) {
  const quiet = { log() {}, onResult() {}, mask: new Mask([]) };
  const options = { launchers: bareLaunchers, timeoutMs, ...quiet };
  return (await checkConformance("server", server, options)).results;
}

async function modern(fault = "") {
  await using server = serve(modernServer(fault));
  return await check({ url: server.url });
}

async function legacyHttp(fault = "") {
  await using server = serve(legacyServer(fault));
  return await check({ url: server.url });
}

function legacyStdio(fault = "") {
  const server = { cmd: "node", args: [fixture("e2e/legacy_server.js"), fault] };
  // A dropped request shows only as a time-out.
  return check(server, fault === "concurrent-requests" ? 15_000 : undefined);
}

const BROKEN_BY = {
  "discover-answered": legacyStdio,
  "ping": legacyStdio,
  "log-level": legacyStdio,
  "malformed-line": legacyStdio,
  "unknown-notification": legacyStdio,
  "concurrent-requests": legacyStdio,
  "resources-subscribe": legacyHttp,
  "ended-session": legacyHttp,
};

Deno.test("servers that keep the rules fail no check, and between them pass every one", async () => {
  const results = [...await modern(), ...await legacyHttp(), ...await legacyStdio()];
  assert.deepEqual(results.filter(({ failures }) => failures.length > 0), []);
  const passed = results.filter(({ status }) => status === "passed").map(({ name }) => name);
  assert.deepEqual(new Set(passed), new Set(CHECKS.map(({ name }) => name)));
});

Deno.test("each check is the only one to notice its own fault, and cites its clause", async () => {
  for (const { name } of CHECKS) {
    const results = await (BROKEN_BY[name] ?? modern)(name);
    const broken = results.filter(({ failures }) => failures.length > 0);
    assert.deepEqual(
      broken.map((result) => result.name),
      [name],
      `${name}: ${JSON.stringify(broken)}`,
    );
    assert.match(broken[0].failures[0].help, /\. See https:\/\/[\w.]+\/specification[/#]\S+$/);
  }
});

Deno.test("a rule has the level and the page of the server's era", async () => {
  const { status, failures } = (await modern("unknown-resource")).find((one) => one.failures[0]);
  assert.equal(status, "failed");
  assert.match(failures[0].help, /2026-07-28\/server\/resources#error-handling$/);
  const ended = (await legacyHttp("ended-session")).find((one) => one.failures[0]);
  assert.match(ended.failures[0].help, /2025-11-25\/basic\/transports#session-management$/);
});
