import assert from "node:assert/strict";
import { proposalFor } from "./proposal.ts";

function propose(env: Record<string, string>, tried: string[] = [], tools: object[] = []) {
  const checked = {
    server: { target: { source: {}, args: [] }, config: { origin: {}, entry: { written: {} } } },
    result: {
      tools,
      sandbox: { placeholders: [] },
      observed: { attempts: tried.map((what) => ({ kind: "host", what })) },
    },
  };
  return proposalFor(checked, { kind: "stdio", words: [], env });
}

Deno.test("a key that starts with a slash is no path, and is not printed", () => {
  const proposal = propose({ API_SECRET: "/k9Xq2Lm8Zr4/Tw7Yb1Nc5", OTHER: "/k9Xq2Lm8Zr4" });
  assert.doesNotMatch(JSON.stringify(proposal), /k9Xq/);
});

Deno.test("a server is not given this machine or its network for having tried them", () => {
  const local = ["127.0.0.1:2375", "169.254.169.254:80", "metadata.google.internal", "nas:445"];
  const tried = [...local, "api.example.com:443", "localhost:5432"];
  const { grants, notes } = propose({ DB: "postgres://localhost:5432/a" }, tried);
  assert.deepEqual(
    grants.filter(({ option }) => option === "--allow-net").map(({ value }) => value),
    ["localhost:5432", "api.example.com"],
  );
  assert.deepEqual(notes.map((note) => note.match(/--allow-net (\S+)\.$/)?.[1]), local);
});

Deno.test("a server whose tools need files is not left with none in silence", () => {
  const tools = [{ name: "status", capabilities: [{ kind: "fs_read" }] }];
  assert.match(propose({}, [], tools).notes.join(), /see none of yours/);
  assert.deepEqual(propose({ ROOT: import.meta.dirname! }, [], tools).notes, []);
});
