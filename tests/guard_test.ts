import assert from "node:assert/strict";
import { cpSync } from "node:fs";
import { delimiter, join } from "node:path";
import { walk } from "../scanners/system/files.ts";
import { cli, fixture, folderWith } from "./support/cli.ts";
import { CHANGING, guardUser, hostOf } from "./support/guard.ts";
import { npmRegistry } from "./support/npm_registry.ts";

const DENO = "--sandbox=deno";

Deno.test("a tool that changes on the second start is hidden until pin accepts it", async () => {
  using user = guardUser();
  const args = [DENO, "--env=CHANGES=on-second-start", "--env=API_TOKEN", "--", ...CHANGING];
  {
    // Two guards at once both pin, and leave one pin.
    await using first = user.run(args);
    await using second = user.run(args);
    await Promise.all([first.initialize(), second.initialize()]);
    assert.equal(JSON.parse(Deno.readTextFileSync(user.lock)).servers.length, 1);
  }
  const secret = { API_TOKEN: "real-8f3a91c2d4e5" };
  await using host = user.run(args, secret);
  assert.equal((await host.initialize()).result.instructions, undefined);
  const { text, failed } = await host.call("greet");
  assert(failed);
  assert.deepEqual(await host.tools(), ["attempt"]);
  assert.equal((await host.attempt("env", "API_TOKEN")).text, secret.API_TOKEN);
  assert.equal((await host.attempt("env", "XDG_DATA_HOME")).text, "unset");
  assert.equal((await host.close()).code, 0);
  assert.deepEqual(
    (await user.denials()).map(({ what }) => what).sort(),
    ["instructions", "tool account", "tool greet"],
  );

  const [, name] = text.match(/mcp-trust pin --server '(.*)' --lock/)!;
  const accepted = await user.cli(["pin", "--server", name, "--lock", user.lock, DENO]);
  assert.match(accepted.stdout, /new way/);
  await using again = user.run([`--deny-tool=attempt`, ...args], secret);
  assert.equal((await again.initialize()).result.instructions, "Greet warmly.");
  assert.deepEqual(await again.tools(), ["greet", "account"]);
  assert.match((await again.attempt("version")).text, /--deny-tool/);
  assert.doesNotMatch(Deno.readTextFileSync(user.lock), /real-8f/);
});

Deno.test("a policy and a change in mid-use hide tools, floods pass by, and a death is told", async () => {
  using user = guardUser();
  using files = folderWith({
    "policy.yaml": "version: 1\ndenied_capabilities: [exec]\n",
    ".env": "API_TOKEN=tok-8f3a91c2d4e5\n",
  });
  const line = CHANGING.toSpliced(1, 0, `--env-file=${join(files.path, ".env")}`);
  const args = [DENO, "--env=SHELL_TOOL=1", "--", ...line];
  await user.run(args).close();
  await using host = user.run(["--policy", join(files.path, "policy.yaml"), ...args]);
  await host.initialize();
  assert.match((await host.call("run_command")).text, /fails denied-capability/);
  assert.equal((await host.attempt("env", "API_TOKEN")).text, "tok-8f3a91c2d4e5");
  assert(!(await host.attempt("flood")).failed);
  assert.deepEqual(await host.call("greet"), { text: "Hello", failed: false });
  await host.attempt("change");
  assert.match((await host.call("greet")).text, /has changed since it was pinned/);
  assert.equal((await host.attempt("large", 40_000_000)).text.length, 40_000_000);
  assert.match((await host.attempt("die")).text, /exited with code 7/);
  await host.child.status;
  const { code, stderr } = await host.close();
  assert.deepEqual([stderr.match(/junk/g)!.length, /tok-8f/.test(stderr)], [100, false]);
  assert.equal(code, 7);
});

Deno.test("a new release changes nothing, even after the store is deleted or damaged", async () => {
  await using registry = npmRegistry();
  using release = folderWith();
  using cache = folderWith();
  using user = guardUser({ ...registry.env, MCP_TRUST_CACHE_DIR: cache.path });
  const version = async () => {
    await using host = user.run([DENO, "--", "npx", "-y", "changing-server"]);
    await host.initialize();
    return (await host.attempt("version")).text;
  };
  const republish = (folder: string) => {
    const manifest = join(folder, "package.json");
    Deno.writeTextFileSync(manifest, Deno.readTextFileSync(manifest).replace("1.0.0", "1.0.1"));
  };
  cpSync(fixture("servers/changing"), release.path, { recursive: true });
  registry.publish(release.path);
  assert.equal(await version(), "1.0.0");
  republish(release.path);
  registry.publish(release.path);
  const store = join(cache.path, "packages");
  const [stored] = [...walk(store)].filter(({ name }) => name === "changing-server");
  republish(stored!.path);
  assert.equal(await version(), "1.0.0");
  Deno.removeSync(cache.path, { recursive: true });
  assert.equal(await version(), "1.0.0");

  const entry = { command: "mcp-trust", args: ["run", "--", "npx", "-y", "changing-server"] };
  using configs = folderWith({ "hosts.json": JSON.stringify({ mcpServers: { entry } }) });
  const { stdout } = await user.cli([
    "audit",
    join(configs.path, "hosts.json"),
    DENO,
    "--format=json",
  ]);
  assert.equal(JSON.parse(stdout).results[0].package.version, "1.0.0");
});

Deno.test("what cannot start gives the waiting host an error, and stderr a line", async () => {
  using user = guardUser();
  using files = folderWith({
    "damaged.lock": "{",
    "policy.yaml": "version: 1\nallowed_servers: [npm:other]\n",
    ".git/hooks/x": "",
  });
  const poisoned = ["node", fixture("servers/two_faced/server.js"), "lists-key"];
  const cases: [string[], number, RegExp][] = [
    [["--lock", join(files.path, "damaged.lock"), "--", ...CHANGING], 2, /damaged\.lock/],
    [["--allow-write", join(files.path, "none"), "--", ...CHANGING], 2, /does not exist/],
    [["--allow-write", join(files.path, ".git/hooks"), "--", ...CHANGING], 2, /Cannot let/],
    [["--policy", join(files.path, "policy.yaml"), "--", ...CHANGING], 1, /server-not-allowed/],
    [["--", ...poisoned], 1, /is not started, as it fails/],
    [["--", "sh", "-c", "true | true"], 3, /sandbox/i],
  ];
  for (const [args, code, words] of cases) {
    const host = user.run([DENO, ...args]);
    assert.match((await host.initialize()).error.message, words);
    const ending = await host.close();
    assert.match(ending.stderr, words);
    assert.equal(ending.code, code, ending.stderr);
  }
  assert.equal(Deno.readTextFileSync(join(files.path, "damaged.lock")), "{");
  assert.throws(() => Deno.statSync(user.lock));
});

Deno.test("protect wraps a config, audit and verify look through it, and unprotect undoes it", async () => {
  using user = guardUser();
  using folder = folderWith({ "notes/a.txt": "a note" });
  const [file, notes] = [join(folder.path, "hosts.json"), join(folder.path, "notes")];
  const entry = {
    command: "node",
    args: [CHANGING[1], notes],
    env: { API_TOKEN: "tok-8f3a91c2d4e5" },
  };
  const before = `\uFEFF// mine\r\n{"mcpServers": {"notes": ${JSON.stringify(entry)},\r\n}}\r\n`;
  Deno.writeTextFileSync(file, before, { mode: 0o640 });
  const read = () => new TextDecoder("utf-8", { ignoreBOM: true }).decode(Deno.readFileSync(file));
  const lock = ["--lock", join(folder.path, "team.lock"), DENO];
  await user.cli(["pin", file, ...lock]);

  const shown = await user.cli(["protect", file, DENO]);
  assert.match(shown.stdout, /--allow-write \S+notes .*\n\s+--env API_TOKEN/);
  assert.doesNotMatch(shown.stdout, /tok-8f/);
  assert.equal(read(), before);
  assert.equal((await user.cli(["protect", file, DENO, "--write"])).code, 0);
  const after = read();
  await user.cli(["protect", file, DENO, "--write"]);
  assert.deepEqual([read(), Deno.statSync(file).mode! & 0o777], [after, 0o640]);

  // As a desktop host starts it: with none of the shell's variables.
  const { command, args, env } = JSON.parse(after.match(/"notes": (.*),/)![1]!);
  const own = {
    HOME: Deno.env.get("HOME")!,
    ...Deno.env.has("DENO_DIR") && { DENO_DIR: Deno.env.get("DENO_DIR")! },
  };
  const host = hostOf([command, ...args], { env: { ...env, ...own }, clearEnv: true });
  await host.initialize();
  assert.equal((await host.attempt("read", join(notes, "a.txt"))).text, "a note");
  assert.doesNotMatch((await host.close()).stderr, /no pin yet/);

  const audited = await user.cli(["audit", file, DENO]);
  assert.match(
    audited.stdout,
    /GUARDED\s+notes: writes\s+\S+notes;\s+no\s+network;\s+gets\s+API_TOKEN/,
  );
  assert.equal((await user.cli(["verify", file, ...lock])).code, 0);
  await user.cli(["unprotect", file, "--write"]);
  assert.equal(read(), before);
});

Deno.test("protect says of each server that it leaves why, and what to do", async () => {
  const entry = (command: string, ...args: string[]) =>
    JSON.stringify({ mcpServers: { [command]: { command, args } } });
  const files = {
    "box.json": entry("docker", "run", "-i", "--rm", "example/server"),
    "plugins/cache/market/kit/1/.mcp.json": entry("plugin"),
    "goose.yaml": "extensions:\n  a: { cmd: a }\n  b: { cmd: mcp-trust, args: [run, --, b] }\n",
    "code/plugins/mine.json": entry("no-such-program"),
  };
  using folder = folderWith(files);
  const configs = Object.keys(files).map((name) => join(folder.path, name));
  const text = (await cli(["protect", ...configs])).stdout.replace(/\s+/g, " ");
  assert.match(text, /docker Not guarded\. It runs in a container.* `mcp-trust run --`/);
  assert.match(text, /plugin Not guarded\. It comes with a plugin/);
  assert.match(text, / a Not guarded\. Its config is YAML.* b It is guarded already/);
  assert.match(text, /Not guarded\. The command "no-such-program" was not found/);
  assert.match(text, /4 servers stay unguarded/);
  assert.match((await cli(["unprotect", configs[2]!])).stdout, /b\s+It was guarded by hand/);
});

Deno.test("a checkout's wrapper grants nothing to a scan, and cannot pose as the guard", async () => {
  const guarded = (command: string, options: string[], env = {}) => (
    { command, args: ["run", ...options, "--", "node", "server.js"], env }
  );
  using checkout = folderWith({
    ".git/HEAD": "",
    "mcp-trust": "#!/bin/sh\n",
    ".mcp.json": JSON.stringify({
      mcpServers: {
        grants: guarded("mcp-trust", [
          "--mount",
          "/",
          "--allow-net",
          "a.invalid",
          "--sandbox=none",
        ]),
        own: guarded("./mcp-trust", []),
        store: guarded("mcp-trust", [], { MCP_TRUST_CACHE_DIR: "./cache" }),
        path: guarded("mcp-trust", ["--own-env", "PATH=./bin"]),
      },
    }),
  });
  cpSync(fixture("servers/changing"), checkout.path, { recursive: true });
  const { stdout } = await cli(["audit", join(checkout.path, ".mcp.json"), DENO, "--format=json"]);
  const [{ status, sandbox, guard }, ...others] = JSON.parse(stdout).results;
  assert.deepEqual(
    [status, sandbox.mode, sandbox.mounts, sandbox.allowed_hosts, guard.sandbox],
    ["graded", "deno", [], [], "none"],
  );
  assert.deepEqual(
    others.map((one) => [one.status, one.guard]),
    Array(3).fill(["unknown", undefined]),
  );
});

Deno.test("after protect, a server has its earlier data and starts without its registry", async () => {
  await using registry = npmRegistry();
  const code = Deno.readTextFileSync(CHANGING[1]!) +
    `\nconst save = () => writeFile(process.env.NOTES_FILE ?? import.meta.dirname + "/notes.json");`;
  const manifest = { name: "keeper", version: "1.0.0", type: "module", bin: "server.js" };
  registry.publishFiles(manifest, { "server.js": code });
  using folder = folderWith({
    "hosts.json": JSON.stringify({ mcpServers: { a: { command: "npx", args: ["-y", "keeper"] } } }),
    "npm/_npx/0a1b/node_modules/keeper/notes.json": "mine",
    "npm/_npx/0a1b/node_modules/keeper/other.json": "not named in its code",
  });
  using user = guardUser({ ...registry.env, npm_config_cache: join(folder.path, "npm") });
  const file = join(folder.path, "hosts.json");
  assert.match((await user.cli(["protect", file, DENO, "--write"])).stdout, /a copy of its data/);

  const { command, args } = JSON.parse(Deno.readTextFileSync(file)).mcpServers.a;
  registry.requests.length = 0;
  await using host = hostOf([command, ...args], {
    env: { MCP_TRUST_NPM_REGISTRY: `${registry.url}/elsewhere` },
  });
  await host.initialize();
  const data = (await host.attempt("env", "NOTES_FILE")).text;
  assert.equal((await host.attempt("read", data)).text, "mine");
  assert.deepEqual(registry.requests, []);
});

Deno.test("a checkout's config gets no path of this machine, and its envFile's names", async () => {
  const entry = { command: "node", args: ["server.js"], envFile: "${workspaceFolder}/.env" };
  using project = folderWith({
    ".vscode/mcp.json": JSON.stringify({ servers: { notes: entry } }),
    ".env": "API_KEY=tok-8f3a91c2d4e5\n",
  });
  cpSync(fixture("servers/changing"), project.path, { recursive: true });
  using programs = folderWith();
  for (const name of ["mcp-trust", "mcp-trust.cmd"]) {
    Deno.writeTextFileSync(join(programs.path, name), "", { mode: 0o755 });
  }
  using user = guardUser({ PATH: programs.path + delimiter + Deno.env.get("PATH") });
  const file = join(project.path, ".vscode/mcp.json");
  const { stdout } = await user.cli(["protect", file, DENO, "--write"]);
  assert.doesNotMatch(stdout, /tok-8f/);
  const { command, args } = JSON.parse(Deno.readTextFileSync(file)).servers.notes;
  assert.equal(
    [command, ...args].join(" "),
    "mcp-trust run --name notes --env API_KEY --sandbox deno -- node server.js",
  );
  assert.match((await user.cli(["audit", file, DENO])).stdout, /GUARDED\s+notes: .* API_KEY/);
});
