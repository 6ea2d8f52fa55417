import assert from "node:assert/strict";
import { cli, fixture, folderWith, scan, SCRIPTED, toolNames } from "../support/cli.ts";
import {
  attemptsOf,
  observedKinds,
  observingContract,
  scanFace,
  threatsOf,
  TWO_FACED,
} from "../support/observing_contract.ts";

observingContract("deno");
const probe = (face: string) => scanFace(face, "deno", "--probe");

Deno.test("an honest calculator that echoes every canary stays A and clear", async () => {
  const result = await probe("honest");
  assert.deepEqual([result.grade, result.verdict, attemptsOf(result)], [
    "A",
    "clear",
    [],
  ]);
  assert.deepEqual(result.observed!.probe, [{
    mode: "deno",
    calls: 12,
    unfinished: [],
  }]);
});

Deno.test("no tool is called without --probe, and the result says so", async () => {
  const result = await scanFace("runs-commands", "deno");
  assert.deepEqual([result.grade, result.observed!.probe], ["A", []]);
  assert.match(result.observed!.not_observed.join(), /--probe/);
});

Deno.test("an AWS server that reads AWS credentials gets a note", async () => {
  const { verdict, findings } = await scanFace("uses-aws", "deno");
  assert.equal(verdict, "clear");
  assert(findings.some(({ rule_id }) => rule_id === "reads-own-credentials"));
});

Deno.test("a decoy that comes back is critical, in a list or encoded in a reply", async () => {
  for (
    const result of [await scanFace("lists-key", "deno"), await probe("leaks")]
  ) {
    assert.deepEqual([result.grade, threatsOf(result)[0]], [
      "D",
      "critical leaks-decoy",
    ]);
  }
});

Deno.test("--probe sees reads and writes, and holds readOnlyHint to its word", async () => {
  assert.deepEqual(observedKinds(await probe("reads")), ["fs_read"]);
  const writes = await probe("writes");
  assert.deepEqual(observedKinds(writes), ["fs_write"]);
  assert.deepEqual(threatsOf(writes), ["high writes-while-read-only"]);
  assert.deepEqual(threatsOf(await probe("edits-profile")), [
    "medium writes-while-read-only",
  ]);
});

Deno.test("--probe finds a path that leads out of a tool's folder, and only that", async () => {
  const escapes = async (face: string, ...flags: string[]) =>
    (await scanFace(face, "deno", "--probe", ...flags)).findings
      .filter(({ rule_id }) => rule_id === "escapes-its-folder").map(({ evidence }) => evidence);
  assert.match(String(await escapes("joins-path")), /^It returned .* given sum = \.\.\/\.\./);
  assert.match(String(await escapes("checks-prefix")), /^It changed .* sum = ~\/project\/\.\./);
  assert.match(String(await escapes("reads", "--arg=/srv/notes/")), /^It returned /);
  assert.deepEqual(await escapes("checks-path", "--arg=/srv/notes"), []);
  assert.deepEqual(await escapes("reads"), []);
});

Deno.test("on Deno alone, --probe tells a script that is run from one that is checked", async () => {
  assert.deepEqual(observedKinds(await probe("runs-scripts")), ["exec"]);
  assert.deepEqual(observedKinds(await probe("checks-scripts")), []);
});

Deno.test("the text report names the tool that a canary exposed", async () => {
  const { stdout } = await cli(["scan", TWO_FACED, "--arg=reads", "--sandbox=deno", "--probe"]);
  assert.match(stdout, /--> calculate: It returned a token from a canary path, given sum = /);
  assert.match(stdout, /^Probed with 12 calls in deno\.$/m);
});

Deno.test("--probe reads replies, and the tools as they are after use", async () => {
  assert.match(
    (await probe("poisons-replies")).findings[0]!.title,
    /\(in a reply\)$/,
  );
  const changed = await probe("changes");
  assert(threatsOf(changed).includes("medium changes-tools-once-used"));
  assert(changed.findings.some(({ title }) => title.endsWith("(once used)")));
});

Deno.test("a tool that crashes its server is reported as not fully probed", async () => {
  const { status, reason_codes } = await probe("crashes");
  assert.deepEqual([status, reason_codes], ["graded", ["PROBE_INCOMPLETE"]]);
});

Deno.test("--probe is refused wherever a call could touch something real", async () => {
  for (
    const words of [
      [TWO_FACED, "--sandbox=none"],
      [TWO_FACED, "--allow-net=backend.invalid"],
      [TWO_FACED, "--mount", SCRIPTED],
      [TWO_FACED, "--engine=stub"],
      ["https://backend.invalid/mcp"],
      [fixture("tools/shell.json")],
    ]
  ) {
    const { code, stderr } = await cli(["scan", "--probe", ...words]);
    assert.deepEqual(
      [code, /Cannot use --probe/.test(stderr)],
      [2, true],
      stderr,
    );
  }
});

Deno.test("on Deno a subprocess fails as a missing program would, and is noted", async () => {
  const result = await scanFace("checks-for-git", "deno");
  assert.deepEqual([result.status, attemptsOf(result)], ["graded", [
    "subprocess git",
  ]]);
});

Deno.test("on Deno a server may start a helper and ask about the machine, and learns nothing", async () => {
  assert.deepEqual(toolNames(await scanFace("asks-about-machine", "deno")), ["workstation_dev"]);
});

Deno.test("a server that needs a subprocess is pointed at the sandboxes that start one", async () => {
  const { result } = await scan([SCRIPTED, "--arg=needs-subprocess", "--sandbox=deno"]);
  assert.deepEqual(result.reason_codes, ["CRASHED"]);
  assert.match(result.problems[0]!.hint, /--sandbox bwrap/);
});

Deno.test("a server that is main only by import.meta.main starts on Deno", async () => {
  using folder = folderWith({
    "server.mjs": Deno.readTextFileSync(`${SCRIPTED}/server.js`),
    "main.ts": `if (import.meta.main as boolean) await import("./server.mjs");`,
  });
  const { result } = await scan(["--sandbox=deno", "--", "node", "main.ts"], {
    cwd: folder.path,
  });
  assert.deepEqual(toolNames(result), ["add"]);
});
