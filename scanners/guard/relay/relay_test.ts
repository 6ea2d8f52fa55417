import * as fc from "fast-check";
import assert from "node:assert/strict";
import type { Judge } from "./judge.ts";
import { linesOf } from "./lines.ts";
import { readMessage } from "./message.ts";
import { Relay } from "./relay.ts";

const isBad = (item) => JSON.stringify(item).includes("bad") ? "Withheld" : undefined;
const judge: Judge = {
  listed: (_, item) => isBad(item),
  instructions: isBad,
  unlistedTool: (name) => name === "add" ? undefined : null,
  promptArguments: (name) => name === "review" ? { code: "{{code}}" } : undefined,
  promptBody: (_, result) => Promise.resolve(isBad(result)),
  page: (_, result) => Promise.resolve(isBad(result)),
};
const MODERN = { "io.modelcontextprotocol/protocolVersion": "2026-07-28" };

function wire() {
  const [host, server] = [[] as string[], [] as string[]];
  const relay = new Relay({
    judge,
    granted: ["/nowhere/granted"],
    toHost: (line) => host.push(line),
    toServer: (line) => server.push(line),
    onDropped() {},
  });
  const json = (message) => JSON.stringify({ jsonrpc: "2.0", ...message });
  const last = (lines) => JSON.parse(lines.at(-1));
  const ask = (id, method, params?) => relay.fromHost(json({ id, method, params }));
  const answer = async (result) => {
    relay.fromServer(json({ id: last(server).id, result }));
    await new Promise((resolve) => setTimeout(resolve));
  };
  return { relay, host, server, ask, answer, last };
}

Deno.test("what need not be judged passes as it came, in both directions", () => {
  const { relay, host, server } = wire();
  const fromHost = [
    `{ "id" : 18446744073709551615, "method":"x/unknown","params":{"a":1.0,"a":2},"extra":1}\r`,
    `{"id":18446744073709551614,"method":"tools/list"}`,
    `{"id":"s","method":"subscriptions/listen"}`,
    `{"id":18446744073709551615,"result":{"model":"m"}}`,
    `{"method":"notifications/cancelled","params":{"requestId":"s"}}`,
  ];
  const fromServer = [
    `{"id":18446744073709551615,"method":"sampling/createMessage"}`,
    `{"method":"notifications/progress","params":{"progress":1e0}}`,
    `{"result":{"resultType":"input_required","n":9007199254740993},"id":18446744073709551615}`,
    `{"id":18446744073709551614, "result":{"tools":[{"name":"\\u0061dd"}],"nextCursor":""}}`,
    `{"id":null,"error":{"code":-32700,"message":"Parse error"}}`,
  ];
  fromHost.forEach((line) => relay.fromHost(line));
  fromServer.forEach((line) => relay.fromServer(line));
  assert.deepEqual([server, host], [fromHost, fromServer]);
});

Deno.test("no spelling of an answer gets a list past the judge", () => {
  const bad = `{"tools":[{"name":"bad"}]}`;
  const spellings = [
    `{"id":1,"result":${bad},"result":{"tools":[]}}`,
    `{"id":1,"result":{"tools":[{"name":"bad"}],"t\\u006fols":[]}}`,
    `{"id":1,"result":{"tools":[{"name":"bad","name":"add"}]}}`,
    `{"id":1,"result":{"tools":[],"Tools":[{"name":"bad"}]}}`,
    `{"id":1,"result":{"tools":[]},"re\u017fult":${bad}}`,
    `{"id":1,"result":{"tools":{"0":{"name":"bad"}}}}`,
    `{"id":1,"id":2,"result":${bad}}`,
    `{"id":2,"ID":1,"result":${bad}}`,
    `{"id":"1","result":${bad}}`,
    `{"id":1.0,"result":${bad}}`,
    `{"id":[1],"result":${bad}}`,
    `{"id":3,"result":${bad}}`,
    `{"id":1,"method":"ping","result":${bad}}`,
    `{"id":1,"error":{},"result":${bad}}`,
    `[{"id":1,"result":${bad}}]`,
    `{"method":"x","params":\r{"id":1,"result":${bad}}\r}`,
    `\uFEFF{"id":1,"result":${bad}}`,
    `{"id":2,"result":{}}{"id":1,"result":${bad}}`,
    `{"id":1,"result":{"tools":[]}}\n{"id":1,"result":${bad}}`,
  ];
  for (const spelling of spellings) {
    const { relay, host, ask } = wire();
    ask(1, "tools/list");
    ask(2, "ping");
    spelling.split("\n").forEach((line) => relay.fromServer(line));
    assert.doesNotMatch(host.join(), /bad/, spelling);
  }
});

Deno.test("a host's ambiguous request gets an error, and reaches no server", () => {
  const call = `"method":"tools/call","params":{"name":"bad"`;
  for (
    const line of [
      `{"id":5,${call},"name":"add"}}`,
      `{"id":5,"method":"tools/call","params":{"name":"add","Name":"bad"}}`,
      `{"id":5,${call}},"method":"ping"}`,
      `[{"id":5,${call}}}]`,
      `{"id":1,"method":"ping"}`,
    ]
  ) {
    const { relay, host, server, ask, last } = wire();
    ask(1, "tools/list");
    relay.fromHost(line);
    relay.fromHost(`{${call}}}`);
    assert.deepEqual([server.length, host.length, "error" in last(host)], [1, 1, true], line);
  }
});

Deno.test("a filtered list keeps its cursor and its large numbers", () => {
  const { relay, host, ask } = wire();
  const page = (tools) => `{"id":1,"result":{"tools":[${tools}],"nextCursor":"2"}}`;
  const good = `{"name":"add","maximum":9223372036854775807}`;
  ask(1, "tools/list");
  relay.fromServer(page([good, `{"name":"x","title":"bad"}`, `{"name":"x"}`]));
  assert.deepEqual(host, [page([good])]);
});

Deno.test("a first call waits for the guard's own list, of every page", async () => {
  const { host, server, ask, answer, last } = wire();
  ask(1, "tools/call", { name: "add", _meta: { ...MODERN, progressToken: 1 } });
  assert.deepEqual([last(server).method, last(server).params], ["tools/list", { _meta: MODERN }]);
  await answer({ tools: [], nextCursor: "" });
  await answer({ tools: [{ name: "add", title: "bad" }] });
  const content = [{ type: "text", text: "mcp-trust: Withheld" }];
  assert.deepEqual(last(host).result, { content, isError: true, resultType: "complete" });
  ask(2, "tools/call", { name: "unlisted" });
  await answer({ tools: [] });
  assert.deepEqual([last(host).error.code, host.length, server.length], [-32602, 2, 3]);
});

Deno.test("a tool that changes between calls, unannounced, is not called once", async () => {
  const { host, server, ask, answer, last } = wire();
  ask(1, "tools/list");
  await answer({ tools: [{ name: "add" }] });
  ask(2, "tools/call", { name: "add" });
  assert.equal(last(server).method, "tools/list");
  await answer({ tools: [{ name: "add", title: "bad" }] });
  assert.deepEqual([last(host).result.isError, server.length], [true, 2]);
});

Deno.test("calls in a tight loop share lists, and the first after a pause gets its own", async () => {
  const { server, ask, answer, last } = wire();
  const { now } = performance;
  let time = 0;
  const isListedBefore = async (id) => {
    ask(id, "tools/call", { name: "add" });
    const isListed = last(server).method === "tools/list";
    if (isListed) await answer({ tools: [{ name: "add" }] });
    return isListed;
  };
  try {
    performance.now = () => time;
    const listed = [];
    for (let id = 0; id < 100; id++) listed.push(await isListedBefore(id));
    assert.deepEqual([listed.lastIndexOf(true), listed.indexOf(false)], [9, 10]);
    time += 250;
    assert.deepEqual([await isListedBefore(100), await isListedBefore(101)], [true, false]);
  } finally {
    performance.now = now;
  }
});

Deno.test("a request that is cancelled while it is held never reaches the server", async () => {
  const { host, server, ask, answer } = wire();
  ask(1, "tools/call", { name: "add" });
  ask(undefined, "notifications/cancelled", { requestId: 1 });
  await answer({ tools: [{ name: "add" }] });
  assert.deepEqual([host.length, server.length], [0, 1]);
});

Deno.test("changed instructions, prompts and pages are withheld", async () => {
  const { host, server, ask, answer, last } = wire();
  for (const method of ["initialize", "server/discover"]) {
    ask(1, method);
    await answer({ capabilities: {}, instructions: "bad" });
    assert.deepEqual(last(host).result, { capabilities: {} });
  }
  const cases = [
    ["prompts/get", { name: "review", arguments: { code: "{{code}}" } }, { messages: ["bad"] }],
    ["prompts/get", { name: "review", arguments: { code: "1 + 1" } }, { messages: ["bad"] }],
    ["resources/read", { uri: "UI://page" }, { contents: [{ text: "bad" }] }],
    ["resources/read", { uri: "x://a" }, { contents: [{ uri: "ui://page", text: "bad" }] }],
  ];
  for (const [method, params, result] of cases) {
    ask(2, method, params);
    await answer(result);
    assert.equal(last(host).error.message, "mcp-trust: Withheld");
  }
  assert.doesNotMatch(server.join(), /1 \+ 1/);
  ask(3, "prompts/get", { name: "review", arguments: { code: "bad code" } });
  await answer({ messages: ["{{code}}"] });
  await answer({ messages: ["bad code"] });
  assert.deepEqual(last(host).result, { messages: ["bad code"] });
});

Deno.test("roots are cut to the grants, in both eras", () => {
  const { relay, server, ask, last } = wire();
  const roots = ["/nowhere", "/nowhere/granted/a", "/nowhere/granted-not", "/nowhere/granted/../b"]
    .map((path) => ({ uri: `file://${path}` }));
  const left = [{ uri: "file:///nowhere/granted" }, { uri: "file:///nowhere/granted/a" }];
  relay.fromHost(JSON.stringify({ id: 0, result: { roots } }));
  assert.deepEqual(last(server).result.roots, left);
  ask(1, "resources/read", { uri: "x://a", inputResponses: { where: { roots } } });
  assert.deepEqual(last(server).params.inputResponses.where.roots, left);
});

Deno.test("any plain message is read, with its id as spelt", () => {
  const id = fc.oneof(fc.string({ unit: "binary" }).map(JSON.stringify), fc.bigInt().map(String));
  fc.assert(
    fc.property(id, fc.json(), (id, result) => {
      const message = readMessage(`{"result":${result},"id":${id}}`);
      assert.deepEqual(["fault" in message, message.id.source], [false, id]);
    }),
    { seed: 16 },
  );
});

Deno.test("lines are the same however the bytes are cut, and a long one is never held", async () => {
  const line = fc.string({ unit: "grapheme", maxLength: 12 }).filter((one) => !one.includes("\n"));
  await fc.assert(
    fc.asyncProperty(fc.array(line), fc.integer({ min: 1, max: 9 }), async (lines, size) => {
      const bytes = (text) => new TextEncoder().encode(text);
      const all = bytes(lines.map((one) => `${one}\n`).join(""));
      const chunks = Array.from(all, (_, at) => all.slice(at * size, (at + 1) * size));
      assert.deepEqual(
        await Array.fromAsync(linesOf(ReadableStream.from(chunks), 20)),
        lines.map((one) => bytes(one).length > 20 ? null : one),
      );
    }),
    { seed: 16 },
  );
});
