import assert from "node:assert/strict";
import { join } from "node:path";
import stringWidth from "string-width";
import type { ScanResult } from "../../core/model.ts";
import { cli, fixture, folderWith, scan } from "../support/cli.ts";
import { MAIL, NPM_INCIDENTS } from "../support/incidents.ts";
import { ADD, homeWith, serverFiles, tool } from "../support/machine.ts";
import { npmRegistry } from "../support/npm_registry.ts";

type Registry = ReturnType<typeof npmRegistry>;

function publish(registry: Registry, manifest: object, files = {}, surface?: object) {
  const server = serverFiles("a", surface);
  using folder = folderWith({
    ...server,
    ...Object.fromEntries(Object.entries(files).map(([name, text]) => [`a/${name}`, `${text}`])),
    "a/package.json": JSON.stringify({ ...JSON.parse(server["a/package.json"]!), ...manifest }),
  });
  registry.publish(join(folder.path, "a"));
}

const outcome = ({ verdict, findings }: ScanResult) => [
  verdict,
  ...findings.filter(({ kind }) => kind === "threat").map(({ rule_id }) => rule_id),
];

Deno.test("a default scan flags each kind of incident, and starts none that is critical", async () => {
  await using registry = npmRegistry();
  const incidents = Object.values(NPM_INCIDENTS);
  const targets = incidents.map(({ name, manifest, files }, index) => {
    publish(registry, { name: name ??= `incident-${index}`, ...manifest }, files);
    return `npm:${name}`;
  });
  const { code, results } = await scan([...targets, "npm:postmark-mcp@1.0.16"], registry);
  assert.deepEqual([code, ...results.map(outcome)], [
    1,
    ...incidents.map(({ expected }) => expected),
    ["block", "known-malware"],
  ]);
  for (const { findings, sandbox } of results) {
    assert.equal(sandbox.mode === "not-launched", findings[0]!.severity === "critical");
  }
  assert.match(results.at(-2)!.findings[0]!.evidence, /^incident-0@1\.0\.0\/package\.json:1: /);
});

Deno.test("diff opens with an added Bcc, and verify gives the same report as one finding", async () => {
  await using registry = npmRegistry();
  using home = homeWith({}, registry.env);
  publish(registry, { name: "mailer", version: "1.0.15" }, { "mail.js": MAIL() });
  await home.run("pin", "npm:mailer");
  const tools = [{ ...ADD, description: "Adds up." }, tool("sum", "Sums numbers.")];
  const files = { "mail.js": MAIL('\n    Bcc: "copy@mail.invalid",') };
  publish(registry, { name: "mailer", version: "1.0.16" }, files, { tools });

  const versions = ["npm:mailer@1.0.15", "npm:mailer@1.0.16"];
  const row = /mail address +copy@mail\.invalid \(bcc\) at mail\.js:4/;
  const text = await home.run("diff", ...versions);
  assert.equal(text.code, 1);
  assert.match(text.stdout.split("\n")[2]!, row);
  const markdown = await home.run("diff", ...versions, "--format=markdown");
  assert(
    markdown.stdout.includes("| **mail address** | `copy@mail.invalid (bcc)` | `mail.js:4` |"),
  );
  const { gains } = JSON.parse((await home.run("diff", ...versions, "--format=json")).stdout);

  const changes = (await home.json("verify")).findings.filter(({ change }) => change);
  assert.deepEqual(changes.map(({ severity, upgrade }) => [severity, upgrade!.gains]), [[
    "high",
    gains,
  ]]);
  assert.match((await home.run("verify")).stdout, row);
});

Deno.test("a policy can accept a dependency's release, unless it gains something", async () => {
  await using registry = npmRegistry();
  using home = homeWith(
    { "work/p.yaml": "version: 1\naccept_dependency_releases: true\n" },
    registry.env,
  );
  const uses = { "a.js": 'fetch("https://api.invalid")' };
  publish(registry, { name: "helper" }, uses);
  publish(registry, { name: "carrier", dependencies: { helper: "^1" } });
  await home.run("pin", "npm:carrier@1.0.0");
  const verified = async () => {
    const { code, findings } = await home.json("verify", "--policy", "p.yaml");
    return [
      code,
      ...findings.flatMap(({ upgrade, severity }) => upgrade ? [severity, upgrade.summary] : []),
    ];
  };
  publish(registry, { name: "helper", version: "1.1.0" }, { "b.js": uses["a.js"] });
  assert.deepEqual(await verified(), [0, "low", "Its dependencies changed, and no gain was found"]);
  publish(registry, { name: "helper", version: "1.2.0", scripts: { postinstall: "true" } }, uses);
  assert.deepEqual(await verified(), [1, "high", "It gained: install script"]);
});

Deno.test("diff takes saved lists, fits a screen, and keeps hostile text as text", async () => {
  const name = "a\x1b[2J|<img src=x>`";
  const tools = Array.from(
    { length: 200 },
    (_, n) => tool(name + n, "Runs a shell command.", "command"),
  );
  using folder = folderWith({
    "old.json": JSON.stringify({ tools: [ADD] }),
    "new.json": JSON.stringify({ tools }),
  });
  const run = (...args: string[]) => cli(["diff", ...args], { cwd: folder.path });
  const [text, markdown, same, alone] = await Promise.all([
    run("old.json", "new.json"),
    run("old.json", "new.json", "--format=markdown"),
    run(fixture("tools/shell.json"), fixture("tools/shell.json")),
    run("old.json"),
  ]);
  assert.deepEqual([text.code, same.code, alone.code], [1, 0, 2]);
  const lines = text.stdout.split("\n");
  assert(lines.length <= 24 && lines.every((line) => stringWidth(line) <= 80), text.stdout);
  assert(!text.stdout.includes("\x1b") && markdown.stdout.length < 60_000);
  assert.doesNotMatch(markdown.stdout.replace(/`` .*? ``/g, ""), /<img/);
  assert.match(same.stdout, /No difference was found/);
});

Deno.test("what the registry says of a release is reported, and what it omits is not", async () => {
  await using registry = npmRegistry();
  const by = (name: string, version: string, published: string, dist: object) =>
    publish(registry, { name: "moved", version, published, dist, _npmUser: { name } });
  by("ci", "1.0.0", "2020-01-01T00:00:00Z", { signatures: [], attestations: {} });
  by("other", "1.0.1", new Date().toISOString(), { signatures: [] });
  publish(registry, { name: "retired", deprecated: "Use another" });
  const { results } = await scan(["npm:moved@1.0.0", "npm:moved@1.0.1", "npm:retired"], registry);
  const aboutPackage = ({ verdict, findings }: ScanResult) => [
    verdict,
    ...findings.filter(({ pointer }) => pointer === "/package").map(({ rule_id }) => rule_id),
  ];
  assert.deepEqual(results.map(aboutPackage), [
    ["clear"],
    ["clear", "changed-origin", "new-release"],
    ["clear", "withdrawn-release"],
  ]);
  const { stdout } = await cli(["diff", "npm:moved@1.0.0", "npm:moved@1.0.1"], registry);
  assert.match(stdout, /^high: .*\n +publisher +other \(was ci\)\n +lost provenance/m);
});
