import assert from "node:assert/strict";
import { join } from "node:path";
import { project } from "../core/catalog/projection.ts";
import { sourceDigest } from "../core/catalog/scanned_source.ts";
import { admitSnapshot } from "../core/snapshots/admission.ts";
import { indexedReader, indexedText } from "../core/snapshots/indexed.ts";
import { lookUp, scanCommandFor } from "../core/snapshots/lookup.ts";
import { readerOf } from "../core/snapshots/reader.ts";
import { relayRecord } from "../mcp/trust/relay.ts";
import { buildSnapshot } from "../registry/publishing/build_snapshot.ts";
import { wasMadeHere } from "../registry/store/made_here.ts";
import { openStore } from "../registry/store/open.ts";
import { cli, fixture, folderWith } from "./support/cli.ts";
import {
  appOn,
  cliAtNow,
  fillCatalog,
  NOW,
  packageScanOf,
  scanOf,
  serverOf,
} from "./support/registry.ts";
import { bytesOf, snapshotWith } from "./support/snapshots.ts";

const npm = (reference: string) => ({ source: { kind: "npm", reference } });

Deno.test("a scan belongs to its source, also one that was stored without it", async () => {
  using folder = folderWith();
  const db = join(folder.path, "a.db");
  const calc = serverOf("calc", npm("calc"));
  await fillCatalog(db, [calc], [scanOf("calc", { grade: "A" })]);
  await using store = await openStore(db, "write");
  const { json } = appOn(store);
  const shown =
    async () => [(await json("/servers/calc")).grade, (await json("/servers"))[0].grade];
  await store.putServers([{ ...calc, name: "Renamed" }]);
  assert.deepEqual(await shown(), ["A", "A"]);
  await store.putServers([serverOf("calc", npm("shell-server"))]);
  assert.deepEqual(await shown(), ["unscanned", "unscanned"]);
  assert.equal((await json("/servers/calc/history")).scan_count, 1);
  // A scan that was under way during the change, then one that an earlier release left behind.
  await store.addScans([scanOf("calc", { source_digest: sourceDigest(calc.source) })]);
  assert.deepEqual(await shown(), ["unscanned", "unscanned"]);
  await store.addScans([packageScanOf("calc", "calc", "1.0.0")]);
  assert.deepEqual(await shown(), ["unscanned", "unscanned"]);
  await store.addScans([packageScanOf("calc", "shell-server", "1.0.0")]);
  assert.deepEqual(await shown(), ["B", "B"]);
});

Deno.test("no local path or secret is published", async () => {
  using folder = folderWith();
  const db = join(folder.path, "a.db");
  const sources = [
    { reference: "folder:/home/someone/work/notes" },
    { reference: "folder:/home/someone/play/notes" },
    {
      reference: "C:\\someone\\node.exe",
      command: "C:\\someone\\node.exe",
      args: ["--in=/home/someone/a"],
    },
    { kind: "npm", reference: "notes", args: ["--token", "someone1", "pg://me:someone2@db"] },
    ...[3, 4].map((at) => (
      { kind: "remote", reference: `https://me:someone@far.test/mcp?api_key=someone${at}` }
    )),
  ];
  const servers = sources.map((one, at) =>
    serverOf(`s${at}`, { source: { kind: "binary", ...one } })
  );
  await fillCatalog(db, servers, servers.map(({ slug }) => packageScanOf(slug, "a", "1")));
  await using store = await openStore(db, "read");
  const { text } = appOn(store);
  const viewpoint = { now: new Date(NOW), masks: new Set<string>() };
  const projections = await Array.fromAsync(store.entries(), (one) => project(one, viewpoint));
  const paths = servers.flatMap(({ slug }) => [`/servers/${slug}`, `/ui/servers/${slug}`]);
  const all = [
    buildSnapshot(projections, viewpoint.now).text,
    ...await Promise.all(["/", "/v0.1/servers", ...paths].map(text)),
  ];
  assert.doesNotMatch(all.join(), /someone/);
  assert.match(all[1]!, /folder:\.\.\.\/notes/);
});

Deno.test("a released database is searched by package, before and after its upgrade", async () => {
  using folder = folderWith({
    "a.db": Deno.readFileSync(fixture("released/0.1.0/catalog.sqlite")),
  });
  for (const access of ["read", "write"] as const) {
    await using store = await openStore(join(folder.path, "a.db"), access);
    assert.deepEqual(await store.slugsUnder(["pypi:mcp-server-time", "npm:other"]), ["time"]);
    const entry = (await store.entry("time"))!;
    const now = new Date(Date.parse(entry.scans[0]!.scanned_at) + 1000);
    assert.equal(project(entry, { now, masks: new Set() }).state, "fresh");
  }
});

Deno.test("check takes what a person has, and a checkout's database does not answer", async () => {
  using own = folderWith();
  const db = join(own.path, "mcp-trust.db");
  const more = { registry_name: "com.example/Notes", status: "archived", successor: "npm:next" };
  await fillCatalog(db, [serverOf("notes", { ...npm("@harbor/notes"), ...more })], [
    packageScanOf("notes", "@harbor/notes", "1.0.0"),
  ]);
  using checkout = folderWith({ "mcp-trust.db": Deno.readFileSync(db) });
  assert.deepEqual([db, join(checkout.path, "mcp-trust.db")].map(wasMadeHere), [true, false]);
  const [launched, named, copied] = await Promise.all([
    cliAtNow("check --fail-on F -- npx -y @harbor/notes@2.0.0".split(" "), own.path),
    cliAtNow("check com.example/notes@1.0.0 --json --fail-on F".split(" "), own.path),
    cli(["check", "npm:@harbor/notes"], { cwd: checkout.path }),
  ]);
  assert.deepEqual([launched.code, named.code, copied.code], [3, 0, 1]);
  assert.match(launched.stdout, /successor is npm:next[^]*version 1\.0\.0, not of 2\.0\.0/);
  assert.match(launched.stderr, /Answered by the database mcp-trust\.db/);
  assert.equal(JSON.parse(named.stdout).match.same_version, true);
  assert.match(
    copied.stderr,
    /is not asked[^]*built-in snapshot[^]*mcp-trust scan npm:@harbor\/notes/,
  );
});

Deno.test("check says what stands between a question and the grade", async () => {
  using folder = folderWith();
  const servers = [["notes", "notes"], ["twin-a", "twin"], ["twin-b", "twin"]];
  await fillCatalog(
    join(folder.path, "mcp-trust.db"),
    servers.map(([slug, name]) => serverOf(slug!, npm(name!))),
    [packageScanOf("notes", "notes", "2.0.0")],
  );
  const cases = [
    [
      "--fail-on F -- npx notes@1 --write",
      3,
      /2\.0\.0, which may not be 1\.[^]*other arguments[^]*\nNext: mcp-trust scan -- npx notes@1 --write\n/,
    ],
    ["npm:twin", 1, /Several servers[^]*"twin-a", "twin-b"/],
    ["twin-a", 1, /Next: mcp-trust scan twin-a/],
    ["-- npx -p notes other", 1, /may run other code[^]*alone is "notes"/],
    ["npm:nodes", 1, /Did you mean "notes"/],
  ] as const;
  await Promise.all(cases.map(async ([line, exit, words]) => {
    const { code, stdout, stderr } = await cliAtNow(["check", ...line.split(" ")], folder.path);
    assert.match(stdout + stderr, words);
    assert.equal(code, exit, line);
  }));
});

Deno.test("a grade is of its arguments, in a database and in a snapshot", async () => {
  using folder = folderWith();
  const db = join(folder.path, "mcp-trust.db");
  const args = ["--tier", "core", "/home/someone/a", "--db=postgres://me:hunter2@db/a"];
  await fillCatalog(db, [
    serverOf("notes", { source: { kind: "npm", reference: "notes", args } }),
    serverOf("far", { source: { kind: "remote", reference: "https://far.test/mcp?read_only=1" } }),
  ], [packageScanOf("notes", "notes", "1.0.0"), scanOf("far")]);
  await using store = await openStore(db, "read");
  const viewpoint = { now: new Date(NOW), masks: new Set<string>() };
  const projections = await Array.fromAsync(store.entries(), (one) => project(one, viewpoint));
  const { text } = buildSnapshot(projections, viewpoint.now);
  assert.doesNotMatch(text, /someone|hunter2/);
  const snapshot = readerOf(JSON.parse(text));
  assert.doesNotMatch(
    JSON.stringify([...snapshot.records()].map((one) => relayRecord(one, String))),
    /--tier/,
  );

  const cases = [
    ["npx notes --tier=core ~/b ./c --db sqlite:///d", true],
    ["npx notes --tier all /b --db /d", false],
    ["npx notes", false],
    ["npm:notes", null],
    ["https://far.test/mcp?read_only=1", true],
    ["https://far.test/mcp", false],
    ["npx mcp-remote https://far.test/mcp?read_only=0", false],
  ] as const;
  await Promise.all(cases.map(async ([query, isSame]) => {
    const { code, stdout } = await cliAtNow(["check", query, "--fail-on=F", "--json"], folder.path);
    assert.deepEqual(
      [
        code,
        JSON.parse(stdout).match.same_arguments,
        (await lookUp(snapshot, query)).sameArguments,
      ],
      [isSame === false ? 3 : 0, isSame, isSame],
      query,
    );
  }));
  assert.match(
    (await cliAtNow(["check", "notes"], folder.path)).stdout,
    /Arguments +--tier core --db\n/,
  );
  const spoilt = admitSnapshot(bytesOf(text.replace('"--tier"', "1")));
  assert.deepEqual(spoilt.reason_codes, ["SERVER_FIELD_TYPE_INVALID"]);
});

Deno.test("the scan command for an unknown server holds no secret", () => {
  for (
    const [query, command] of [
      ["pypi:notes==1.0", "pypi:notes==1.0"],
      ["@harbor/notes", "npm:@harbor/notes"],
      ["https://me:hunter2@far.test/mcp?key=hunter2", "'https://far.test/mcp?QUERY'"],
      ["npx -y notes 'a b'", "-- npx -y notes 'a b'"],
      ["mcp-trust run --env KEY=hunter2 -- uvx notes", "-- uvx notes"],
      ["image:harbor/notes", "image:harbor/notes"],
      ["Harbor Notes", "PACKAGE_OR_URL"],
    ]
  ) assert.equal(scanCommandFor(query!), `mcp-trust scan ${command}`);
  assert.doesNotMatch(scanCommandFor("API_KEY=hunter2x npx notes --token hunter2y"), /hunter2/);
});

Deno.test("a guarded line is the server behind it, and the nearest name comes first", async () => {
  const servers = [
    ["clarity", "@harbor/clarity-mcp-server"],
    ["notes-plus", "@other/notes-plus"],
    ["notes", "@notes/mcp"],
    ["github", "@other/server-github"],
  ].map(([slug, reference]) => serverOf(slug!, npm(reference!)));
  const catalog = {
    under: () => servers,
    nameLines: () => servers.map(({ slug, source }) => `${slug} ${source.reference}`),
  };
  const slugOf = async (line: string) => (await lookUp(catalog, line)).server?.slug;
  assert.equal(await slugOf("mcp-trust run --mount . --env KEY -- npx -y @notes/mcp"), "notes");
  assert.equal(await slugOf("mcp-trust run --env NODE_OPTIONS -- npx -y @notes/mcp"), undefined);
  assert.deepEqual(await lookUp(catalog, "https://github.com/harbor/notes-mcp"), {
    near: ["notes", "clarity", "notes-plus"],
  });
  assert.deepEqual(await lookUp(catalog, "npm:github"), { near: ["github"] });
});

const generated = (count: number) =>
  JSON.parse(snapshotWith(...Array.from({ length: count }, (_, at) => ({
    slug: `s-${at}`,
    name: `Caf\u00e9 ${at}`,
    registry_name: `com.example/s${at}`,
    source: { kind: "npm", reference: `p${at}@1.0.0`, env_keys: [] },
  }))));

Deno.test("version 3 answers a look-up from a few of its lines", async () => {
  const text = indexedText(generated(1000));
  let bytes = 0;
  const reader = indexedReader((start, end) => (bytes += end - start, text.slice(start, end)));
  for (const at of [0, 499, 999]) {
    for (const query of [`s-${at}`, `npx -y p${at}`, `com.example/s${at}`]) {
      bytes = 0;
      assert.equal((await lookUp(reader, query)).server?.name, `Caf\u00e9 ${at}`);
      assert(bytes < 5000, `${query} read ${bytes} of ${text.length} bytes`);
    }
  }
  assert.equal((await lookUp(reader, "pypi:p1")).server, undefined);
  assert.deepEqual(await lookUp(reader, "pypi:p999"), { near: ["s-999"] });
  assert.equal([...reader.records()].length, 1000);
});

Deno.test("version 3 is admitted only with sound records and a true index", () => {
  const snapshot = generated(3);
  const text = indexedText(snapshot);
  const codesOf = (changed: string) => {
    const admission = admitSnapshot(bytesOf(changed));
    return admission.status === "ADMITTED" ? [] : admission.reason_codes;
  };
  assert.deepEqual(codesOf(text), []);
  for (
    const changed of [
      text.slice(0, -1),
      text.replaceAll("\n", "\r\n"),
      text.replace('"reference":"p1@', '"reference":"p7@'),
      text.replace('"000000000"', '"000000001"'),
      text.replace('"index_lines":9', '"index_lines":{}'),
    ]
  ) assert.deepEqual(codesOf(changed), ["INDEX_INVALID"]);
  assert.deepEqual(codesOf(text.replace('"grade":"B"', '"grade":"A"')), ["GRADE_DANGER_MISMATCH"]);
  snapshot.servers[1].slug = "s-0";
  assert.deepEqual(codesOf(indexedText(snapshot)), ["SLUG_DUPLICATE"]);
});
