import assert from "node:assert/strict";
import { join } from "node:path";
import { policySchema } from "../core/policy/policy.ts";
import { searchTerms } from "../registry/catalog/search_terms.js";
import { LiveCatalog } from "../registry/http/live_catalog.ts";
import { siteFiles } from "../registry/site/site_files.ts";
import { openStore } from "../registry/store/open.ts";
import { passesPolicy } from "../registry/subregistry/stored_policy.ts";
import { cli, fixture, folderWith } from "./support/cli.ts";
import { appOn, fillCatalog, NOW, packageScanOf, serverOf } from "./support/registry.ts";

Deno.test("the sub-registry lists only what passes, and offers only what was graded", async () => {
  using folder = folderWith();
  const db = join(folder.path, "a.db");
  const scans = {
    good: {},
    other: {},
    powerful: { grade: "F" },
    sender: { kinds: ["send"] },
    poisoned: { verdict: "block" },
    stale: { scanned_at: "2029-01-01T00:00:00Z" },
    masked: {},
    stranger: {},
  };
  const nameOf = (slug: string) => slug === "stranger" ? slug : `@team/${slug}`;
  await fillCatalog(
    db,
    Object.keys(scans).map((slug) =>
      serverOf(slug, {
        description: "<script>",
        registry_name: slug === "good" ? "com.example/good" : undefined,
        source: { kind: "npm", reference: nameOf(slug) },
      })
    ),
    Object.entries(scans).map(([slug, more]) => packageScanOf(slug, nameOf(slug), "1.0.0", more)),
  );
  await using store = await openStore(db, "write");
  const graded = { registryType: "npm", identifier: "@team/good", version: "1.0.0" };
  const asked = [
    { type: "positional", value: "stdio" },
    { type: "positional", valueHint: "folder", isRequired: true },
    { type: "named", name: "--key", isSecret: true },
  ];
  const packages = [{ ...graded, identifier: "ungraded" }, {
    ...graded,
    registryBaseUrl: "https://ungraded.example",
    runtimeArguments: [{ type: "positional", value: "ungraded" }],
    packageArguments: [
      ...asked,
      { type: "named", name: "--ungraded" },
      { type: "named", name: "--tools", default: "ungraded" },
      { type: "positional", value: "{mode}", variables: { mode: { default: "ungraded" } } },
    ],
    environmentVariables: [
      { name: "TOKEN" },
      { name: "NODE_OPTIONS", value: "-r ungraded" },
      { name: "TOOLS", default: "ungraded" },
    ],
  }];
  const server = { version: "7", packages, remotes: [{ url: "https://ungraded.example" }] };
  await store.putRegistryRows(new Map([["com.example/good", { server }]]));
  const passes = passesPolicy(policySchema.parse({
    version: 1,
    worst_grade: "C",
    denied_capabilities: ["send"],
    allowed_servers: ["npm:@team/*"],
  }));
  const viewpoint = { now: new Date(NOW), masks: new Set(["masked"]) };
  const catalog = new LiveCatalog(store, () => viewpoint.masks, () => viewpoint.now, passes);
  const { app, json } = appOn(store, { catalog });
  const namesIn = (page: { servers: { server: { name: string } }[] }) =>
    page.servers.map(({ server }) => server.name);

  const first = await json("/v0.1/servers?limit=1");
  const second = await json(
    `/v0.1/servers?cursor=${encodeURIComponent(first.metadata.nextCursor)}`,
  );
  const listed = ["com.example/good", "local.mcp-trust/other"];
  assert.deepEqual([[...namesIn(first), ...namesIn(second)], second.metadata], [listed, {
    count: 1,
  }]);
  assert.deepEqual(namesIn(await json("/v0.1/servers?search=GOOD&version=latest")), [listed[0]]);
  const row = await json("/v0.1/servers/com.example%2Fgood/versions/latest");
  assert.deepEqual(await json("/v0.1/servers/com.example%2Fgood/versions/7"), row);
  assert.equal(row._meta["local.mcp-trust/result"].grade, "B");
  assert.deepEqual(row.server.packages[0].environmentVariables, [{ name: "TOKEN" }, {
    name: "TOOLS",
  }]);
  assert.deepEqual(row.server.packages[0].packageArguments, asked);
  assert.doesNotMatch(JSON.stringify(row), /ungraded/);
  for (const path of ["com.example%2Fgood/versions/6", "local.mcp-trust%2Fpowerful/versions"]) {
    assert.equal((await app.request(`/v0.1/servers/${path}`)).status, 404);
  }
  const { headers } = await app.request("/v0.1/servers", { method: "OPTIONS" });
  assert.equal(headers.get("access-control-allow-origin"), "*");

  const subregistry = { passes, syncedRow: () => Promise.resolve(undefined) };
  const files = new Map(
    await Array.fromAsync(siteFiles(store.entries(), viewpoint, { subregistry })),
  );
  const list = files.get("v0.1/servers/index.html")!;
  assert.deepEqual([namesIn(JSON.parse(list)), list.includes("<")], [listed, false]);
  assert(files.has("v0.1/servers/com.example/good/versions/latest"));

  // A mirror hears of a server that has stopped passing.
  viewpoint.now = new Date("2030-03-03T00:00:00Z");
  await store.addScans([packageScanOf("other", "@team/other", "2.0.0", { grade: "F" })]);
  const { servers: changes } = await json("/v0.1/servers?updated_since=2030-03-02T13:00:00Z");
  assert.deepEqual(
    changes.map((
      { server, _meta }: typeof row,
    ) => [server.name, server.packages, Object.values(_meta)[0].status]),
    [[listed[1], undefined, "deleted"]],
  );
});

Deno.test("a search box reads launch lines, and suggests nothing that a shell would act on", () => {
  for (
    const [query, word, target] of [
      ["npx -y @a/server-memory@1.2 /tmp", "npm:@a/server-memory", "npm:@a/server-memory@1.2"],
      ["uvx --python 3.12 --from Tide_Tables x", "pypi:tide-tables", "pypi:Tide_Tables"],
      ["notes@latest", "notes"],
      [
        "npx mcp-remote https://far.test/mcp/?key=1",
        "https://far-test/mcp",
        "https://far.test/mcp",
      ],
      ["npx a;reboot", "npx"],
    ]
  ) {
    const terms = searchTerms(query!);
    assert.deepEqual([terms.words[0], terms.target], [word, target]);
  }
});

Deno.test("badge writes a file and a snippet, and nothing for what it cannot check", async () => {
  using folder = folderWith({ "none.json": '{"tools":[]}' });
  const run = (...args: string[]) => cli(["badge", ...args], { cwd: folder.path });
  const [made, unknown] = await Promise.all([
    run(fixture("tools/shell.json"), "--base-url", "https://me.example/shell/"),
    run("none.json", "--out", "none.svg"),
  ]);
  assert.equal(
    made.stdout,
    "![mcp trust grade](https://me.example/shell/mcp-trust.svg)\n",
    made.stderr,
  );
  assert.match(Deno.readTextFileSync(join(folder.path, "mcp-trust.svg")), />F · \d{4}-/);
  assert.equal(unknown.code, 3);
  assert.throws(() => Deno.statSync(join(folder.path, "none.svg")));
});
