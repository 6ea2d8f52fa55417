import assert from "node:assert/strict";
import { join } from "node:path";
import * as fc from "fast-check";
import { sha256Hex } from "../core/digest.ts";
import { readApproved } from "../registry/refresh/approval.ts";
import { readTree } from "../registry/refresh/folders.ts";
import { readReviewed } from "../registry/refresh/inputs.ts";
import { verifyCandidate } from "../registry/refresh/verify.ts";
import { statOf, walk } from "../scanners/system/files.ts";
import { ROOT } from "./support/cli.ts";
import { permissionsLeftAfter } from "./support/permissions.ts";
import {
  type Desk,
  deskWithCandidate,
  deskWithPackage,
  hoursAgo,
  type Making,
} from "./support/refresh.ts";

const SITE = "https://trust.example";

const verify = async (at: Desk) =>
  (await verifyCandidate(at.path("candidate"), readReviewed(at.inputs))).verification;

Deno.test("no candidate with a changed byte verifies", async () => {
  using at = await deskWithCandidate();
  assert.equal((await verify(at)).publication_ready, true);
  for (const [name, bytes] of readTree(at.path("candidate"))) {
    const flips = fc.tuple(fc.nat(bytes.length - 1), fc.integer({ min: 1, max: 255 }));
    for (const [index, bits] of await fc.sample(flips, { seed: 8, numRuns: 8 })) {
      at.write(`candidate/${name}`, Uint8Array.from(bytes).with(index, bytes[index]! ^ bits));
      assert.equal((await verify(at)).state, "invalid", `${name} at ${index}`);
    }
    at.write(`candidate/${name}`, bytes);
  }
});

Deno.test("verify wants the exact files, and does not trust digests that merely agree", async () => {
  using at = await deskWithCandidate();
  const errors = async () => (await verify(at)).errors.join();
  at.write("candidate/notes.txt", "");
  assert.equal(await errors(), "unlisted:notes.txt");
  Deno.removeSync(at.path("candidate/notes.txt"));
  Deno.renameSync(at.path("candidate/receipts"), at.path("receipts"));
  assert.equal(await errors(), "missing:receipts/shell-shell.json");
  Deno.symlinkSync(at.path("receipts"), at.path("candidate/receipts"));
  assert.match(await errors(), /"receipts" is a link/);
  Deno.removeSync(at.path("candidate/receipts"));
  Deno.renameSync(at.path("receipts"), at.path("candidate/receipts"));

  for (const name of ["static_snapshot.json", "scan_results.json", "receipts/shell-shell.json"]) {
    const honest = at.read(`candidate/${name}`);
    const flattering = honest.replace('"F"', '"A"');
    const manifest = at.read("candidate/MANIFEST.json")
      .replace(sha256Hex(honest), sha256Hex(flattering));
    using _file = at.changed(`candidate/${name}`, flattering);
    using _manifest = at.changed("candidate/MANIFEST.json", manifest);
    using _digest = at.changed("candidate/MANIFEST.sha256", `${sha256Hex(manifest)}\n`);
    assert((await errors()).includes(`not_derived:${name}`), name);
  }
  assert.equal(JSON.parse(await at.run("refresh verify absent --json", 1)).state, "missing");
});

Deno.test("a candidate is not ready when it is old, leaks a masked scan or lost its inputs", async () => {
  const cases: [Making, string][] = [
    [{ at: hoursAgo(23) }, "complete"],
    [{ at: hoursAgo(24) }, "stale"],
    [{ rules: "earlier" }, "stale"],
    [{ at: hoursAgo(-1) }, "stale"],
    [{ leaks: true }, "invalid masked_grade_exposed:hidden"],
    [
      { outcomes: ([hidden, shell]) => [hidden!, { ...shell!, server_slug: "other" }] },
      "invalid results_do_not_match_catalog",
    ],
    [
      { outcomes: ([hidden, shell]) => [hidden!, { ...shell!, scan_id: "older" } as never] },
      "invalid result_unsupported:shell",
    ],
  ];
  for (const [making, expected] of cases) {
    using at = await deskWithCandidate(making);
    const { state, errors, publication_ready } = await verify(at);
    assert.equal([state, ...errors].join(" "), expected);
    assert.equal(publication_ready, expected === "complete");
  }
  using at = await deskWithCandidate();
  using _ = at.changed("masked-grades.json", '["hidden", "shell"]');
  assert.match(await at.run("refresh verify", 1), /another catalog list or masking file/);
});

Deno.test("approve wants the digest retyped, and two packages of one candidate are identical", async () => {
  using at = await deskWithCandidate();
  const digest = at.read("candidate/MANIFEST.sha256").trim();
  const approve = (typed: string) =>
    `refresh approve --digest ${typed} --reason weekly --target-url ${SITE} --actor`;
  assert.match(await at.run("refresh package", 1), /There is no "approval.json"/);
  assert.match(await at.run(`${approve(sha256Hex(""))} one`, 1), /not this candidate's digest/);
  assert.match(await at.run(`${approve(digest)}=`, 2), /may not be blank/);
  assert.equal(statOf(at.path("approval.json")), undefined);
  await at.run(`${approve(digest.toUpperCase())} one`);
  assert.equal(Deno.statSync(at.path("approval.json")).mode! & 0o777, 0o400);
  assert.match(await at.run(`${approve(digest)} two`, 1), /never overwritten/);
  await at.run(`${approve(digest)} two --out later.json`);

  await at.run("refresh package");
  Object.assign(at.options.env, { TZ: "Asia/Kolkata", LANG: "tr_TR.UTF-8" });
  await at.run("refresh package --approval later.json --out again");
  assert.deepEqual(readTree(at.path("again")), readTree(at.path("package")));
  assert.equal(at.json("package/servers/hidden/badge.json").message, "under review");
  assert.deepEqual(at.json("package/snapshot.json").servers.map(({ slug }: never) => slug), [
    "shell",
  ]);

  at.write("again/index.html", "Other");
  assert.match(await at.run("refresh package --check again", 1), /changed:index.html/);
});

Deno.test("an approval counts for one candidate and its inputs, for four hours", async () => {
  using at = await deskWithPackage(SITE);
  const cases: [object, RegExp][] = [
    [{ approved_at: hoursAgo(5), expires_at: hoursAgo(2) }, /expired/],
    [{ expires_at: hoursAgo(-5) }, /longer than is allowed/],
    [{ candidate_manifest_sha256: sha256Hex("") }, /another candidate_manifest_sha256/],
    [{ reviewed_masked_sha256: null }, /another reviewed_masked_sha256/],
    [{ deployment_authority: true }, /deployment_authority/],
    [{ actor: " " }, /blank/],
  ];
  for (const [change, message] of cases) {
    using _ = at.changed("approval.json", change);
    const read = readApproved(at.path("candidate"), at.inputs, at.path("approval.json"));
    await assert.rejects(read, message);
  }
});

Deno.test("a step that neither scans nor deploys can start nothing and reach no network", async () => {
  using at = await deskWithCandidate();
  const absent = at.path("absent");
  const approve = ["--digest=0", "--actor=a", "--reason=r", `--target-url=${SITE}`];
  const cases: [string[], string[]][] = [
    [["inventory", "--db", absent], ["read"]],
    [["verify", absent], ["read"]],
    [["approve", absent, ...approve], ["read", "write"]],
    [["package", absent], ["read", "write"]],
    [["package", absent, "--check"], ["read"]],
    [["deploy", absent, "--rollback=x", "--authorize=a", "--", "true"], ["env", "read", "write"]],
  ];
  for (const [args, left] of cases) {
    assert.deepEqual(await permissionsLeftAfter(["refresh", ...args]), left, args.join(" "));
  }
});

Deno.test("refresh has no code that reads a key or signs", () => {
  for (const folder of ["registry/refresh", "cli/commands/refresh"]) {
    for (const { path } of walk(join(ROOT, folder))) {
      assert.doesNotMatch(
        Deno.readTextFileSync(path),
        /from ".*(?:signing|publisher_files|ed25519)/,
      );
    }
  }
});
