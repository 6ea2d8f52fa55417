import assert from "node:assert/strict";
import { join } from "node:path";
import Ajv from "ajv/dist/2020.js";
import { openStore } from "../registry/store/open.ts";
import { folderWith } from "./support/cli.ts";
import { appOn, fillCatalog, runSql, scanOf, serverOf } from "./support/registry.ts";

async function catalogOf(
  ...contents: [Parameters<typeof fillCatalog>[1], Parameters<typeof fillCatalog>[2]]
) {
  const folder = folderWith();
  const path = join(folder.path, "registry.db");
  await fillCatalog(path, ...contents);
  const store = await openStore(path, "read");
  const close = async () => {
    await store[Symbol.asyncDispose]();
    folder[Symbol.dispose]();
  };
  return { path, store, [Symbol.asyncDispose]: close };
}

const detailsOf = (name: string, kind: string) => ({
  summary: name,
  tools: [{ name, capabilities: [{ kind, basis: "observed" }] }],
  sandbox: { mode: "deno", network: "none" },
  package: null,
});

const fourServers = () =>
  catalogOf(["clock", "idle", "notes", "shell"].map((slug) => serverOf(slug)), [
    scanOf("clock", { grade: "A", scanned_at: "2029-01-01T00:00:00Z" }),
    scanOf("notes"),
    scanOf("shell", { scanned_at: "2030-01-01T00:00:00Z" }),
    scanOf("shell", { grade: "F", verdict: "block", details: detailsOf("run", "exec") }),
  ]);

Deno.test("/servers searches, filters, sorts and pages", async () => {
  await using catalog = await fourServers();
  const { app, json } = appOn(catalog.store);
  for (
    const [query, slugs] of Object.entries({
      "": "clock idle notes shell",
      "q=ABOUT+not&grade=": "notes",
      "q=%25": "",
      "grade=f": "shell",
      "grade=unscanned": "idle",
      "freshness=stale": "clock",
      "verdict=clear&sort=-grade": "notes clock",
      "capability=exec": "shell",
      "sort=-grade": "shell notes clock idle",
      "sort=grade&limit=2&offset=2": "shell idle",
    })
  ) {
    assert.equal(
      (await json(`/servers?${query}`)).map((row: { slug: string }) => row.slug).join(" "),
      slugs,
      query,
    );
  }
  const { headers } = await app.request("/servers?limit=3");
  assert.deepEqual([headers.get("x-total-count"), headers.get("link")], [
    "4",
    '</servers?limit=3&offset=3>; rel="next"',
  ]);
  for (const path of ["/servers?limit=0", "/servers?offset=x", "/servers?grade=E", "/?sort=x"]) {
    assert.equal((await app.request(path)).status, 400, path);
  }
});

Deno.test("a kept answer and its ETag change with the clock, the masks and the records", async () => {
  await using catalog = await fourServers();
  const { app, world, json } = appOn(catalog.store);
  const etag = (await app.request("/servers/notes")).headers.get("etag")!;
  const seen = async () => [
    (await app.request("/servers/notes", { headers: { "if-none-match": etag } })).status,
    (await json("/servers/notes/badge.json")).message,
    (await json("/servers?q=notes"))[0].freshness,
  ];
  assert.deepEqual(await seen(), [304, "B", "FRESH"]);
  world.now = new Date("2030-05-30T00:00:00Z");
  assert.deepEqual(await seen(), [304, "B", "FRESH"]);
  world.now = new Date("2030-05-30T00:00:00.001Z");
  assert.deepEqual(await seen(), [200, "B (stale)", "STALE"]);
  await fillCatalog(catalog.path, [], [
    scanOf("notes", { grade: "D", scanned_at: "2030-05-29T00:00:00Z" }),
  ]);
  assert.deepEqual(await seen(), [200, "D", "FRESH"]);
  world.masks = new Set(["notes"]);
  assert.deepEqual(await seen(), [200, "under review", "FRESH"]);
  runSql(catalog.path, "drop table scans; delete from revisions");
  assert.equal((await app.request("/servers/notes")).status, 503);
});

Deno.test("every reply fits the OpenAPI document", async () => {
  await using catalog = await fourServers();
  const { world, json } = appOn(catalog.store);
  world.masks = new Set(["clock"]);
  const { paths, components } = await json("/openapi.json");
  const ajv = new Ajv.default({ strict: false });
  for (const path of Object.keys(paths).filter((path) => !/scan$|svg$/.test(path))) {
    const { $ref } = paths[path].get.responses[200].content["application/json"].schema;
    const validate = ajv.compile(components.schemas[$ref.split("/").at(-1)]);
    assert(!validate({}), path);
    for (const slug of ["clock", "idle", "shell"]) {
      assert(validate(await json(path.replace("{slug}", slug))), ajv.errorsText(validate.errors));
    }
  }
});

Deno.test("markup stays text, and only a web address is a link", async () => {
  const markup = `"><script>alert(1)</script>\u202e`;
  const finding = {
    rule_id: markup,
    title: markup,
    severity: "high",
    category: markup,
    detail: markup,
    tool: markup,
    pointer: markup,
  };
  await using catalog = await catalogOf([
    serverOf("evil", {
      name: markup,
      description: markup,
      homepage: " JavaScript:alert(1)",
      source: { kind: "npm", reference: markup },
    }),
  ], [
    scanOf("evil", {
      engine_version: markup,
      findings: [finding],
      details: detailsOf(markup, "exec"),
    }),
  ]);
  const corrections = [{ date: markup, slug: markup, summary: markup, resolution: markup }];
  const { app } = appOn(catalog.store, { site: { corrections, contact: `javascript:${markup}` } });
  for (
    const path of [
      "/",
      "/ui/servers/evil",
      "/ui/corrections",
      "/ui/dispute",
      "/?q=%22%3E%3Cscript%3E",
    ]
  ) {
    const response = await app.request(path);
    const page = await response.text();
    assert.match(page, /&lt;script&gt;/, path);
    assert.doesNotMatch(page, /<script|href="\s*javascript|\u202e/i, path);
    assert.match(response.headers.get("content-security-policy")!, /^default-src 'none'/);
  }
});

Deno.test("the scan trigger is bounded, and says why a scan failed", async () => {
  await using catalog = await fourServers();
  const [gate, bothStarted] = [Promise.withResolvers<string[]>(), Promise.withResolvers<void>()];
  let started = 0;
  const scan = () => {
    if (++started === 2) bothStarted.resolve();
    return gate.promise;
  };
  const { app } = appOn(catalog.store, { access: { token: "made-up" }, scan });
  const post = (slug: string, token = "made-up") =>
    app.request(`/servers/${slug}/scan`, {
      method: "POST",
      headers: { authorization: `Bearer ${token}` },
    });
  assert.equal((await post("idle", "pässword")).status, 401);
  const running = [post("clock"), post("notes")];
  await bothStarted.promise;
  assert.equal((await post("shell")).status, 429);
  gate.resolve(["TIMEOUT"]);
  await Promise.all(running);
  const failed = await post("shell");
  assert.equal(failed.status, 503);
  assert.match((await failed.json()).detail, /TIMEOUT/);

  const open = appOn(catalog.store, { access: { open: true } }).app;
  const fromPage = { method: "POST", headers: { origin: "https://site.example" } };
  assert.equal((await open.request("/servers/idle/scan", fromPage)).status, 403);
});

Deno.test("a kept answer is the same whether or not the client takes gzip", async () => {
  await using catalog = await fourServers();
  const { app } = appOn(catalog.store);
  const ask = (accepted: string) =>
    app.request("/servers/notes", { headers: { "accept-encoding": accepted } });
  const [zipped, ...plain] = await Promise.all(["br, gzip;q=0.5", "", "gzip;q=0"].map(ask));
  assert.equal(zipped!.headers.get("content-encoding"), "gzip");
  const text = await new Response(zipped!.body!.pipeThrough(new DecompressionStream("gzip")))
    .text();
  for (const response of plain) assert.equal(await response.text(), text);
});
