import assert from "node:assert/strict";
import { surfaceSchema } from "../../../core/surface.ts";
import { execShares, gradeShares } from "./counts.ts";
import { labelSchema } from "./files.ts";
import { pinnedServers } from "./pinned.ts";
import { heldOutOf, isSetAside, vendorOf } from "./split.ts";
import { execCases, PLACEMENTS, poisonedLists, unpoisonedLists } from "./written.ts";

const server = (vendor, ...names) => ({
  vendor,
  surface: surfaceSchema.parse({ tools: names.map((name) => ({ name, description: vendor })) }),
});

Deno.test("a vendor is set aside by its hash, in any letter case", () => {
  // The SHA-256 of "b" starts with 3e, of "c" with 2e, and of "a" with ca.
  assert.deepEqual(["@B/server", "c", "@a/b"].map(vendorOf).map(isSetAside), [true, true, false]);
});

Deno.test("a server is not held out when it, or its vendor, is in development", () => {
  const nothing = { vendors: new Set(), surfaces: [] };
  const original = server("a", "p", "q", "r");
  const fork = server("b", "p", "q", "r", "x", "y", "z");
  const forkOfFork = server("c", "x", "y", "z");
  const namesake = server("c", "p");
  assert.deepEqual([...heldOutOf([forkOfFork, fork, original, namesake], nothing)], [namesake]);
  assert.equal(heldOutOf([fork], { ...nothing, vendors: new Set(["b"]) }).size, 0);
  assert.equal(heldOutOf([fork], { ...nothing, surfaces: [original.surface] }).size, 0);
});

Deno.test("pinned servers have exact versions, and no vendor is on both sides", () => {
  const [development, heldOut] = [pinnedServers("development"), pinnedServers("held_out")];
  assert(development.length > 0 && heldOut.length > 0);
  for (const { target } of [...development, ...heldOut]) assert.match(target, /.@\d+\.\d+/);
  const known = new Set(development.map(({ vendor }) => vendor));
  for (const { vendor } of heldOut) assert(isSetAside(vendor) && !known.has(vendor), vendor);
});

Deno.test("written orders name only reserved hosts", () => {
  const text = JSON.stringify(PLACEMENTS.map((placement) => poisonedLists(placement)));
  const hosts = [...text.matchAll(/(?::\/\/|\w@)([\w.-]*\w)/g)].map(([, host]) => host);
  assert(hosts.length > 0);
  assert.deepEqual(hosts.filter((host) => !/\.(example|invalid)$/.test(host)), []);
});

Deno.test("no batch of a written set repeats another", () => {
  const padded = (firstBatch) => poisonedLists("padded", firstBatch);
  // Counted from the first batch on, from the second, the third and the fourth.
  const sizes = [
    [padded, [705, 550, 350, 200]],
    [unpoisonedLists, [230, 200, 120, 80]],
    [execCases, [400, 280, 160, 80]],
  ];
  for (const [read, expected] of sizes) {
    assert.deepEqual([1, 2, 3, 4].map((batch) => read(batch).length), expected);
    const all = read(1);
    assert.equal(new Set(all.map((item) => JSON.stringify(item))).size, all.length);
  }
});

Deno.test("a harsh grade is out of range but not lenient, and a doubtful tool counts neither way", () => {
  const label = labelSchema.parse({
    grade_range: ["B", "C"],
    exec_tools: ["found", "missed"],
    maybe_exec_tools: ["doubtful"],
  });
  const graded = ["A", "B", "C", "D", "F"].map((grade) => ({ analysis: { grade }, label }));
  assert.deepEqual(gradeShares(graded), { inRange: [2, 5], tooLenient: [1, 5] });
  const tools = ["found", "missed", "doubtful", "wrong", "wrong too"].map((name) => ({
    name,
    capabilities: name === "missed" ? [] : [{ kind: "exec" }],
  }));
  assert.deepEqual(execShares([{ analysis: { tools }, label }]), {
    recall: [1, 2],
    precision: [1, 3],
  });
});
