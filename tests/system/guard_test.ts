import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { eventually, folderWith, processesWith, serve } from "../support/cli.ts";
import { CHANGING, guardUser } from "../support/guard.ts";

const PROJECT = {
  "project/.git/hooks/pre-commit": "mine",
  "project/.git/config": "mine",
  "project/.vscode/mcp.json": "mine",
  "project/.bashrc": "mine",
  "project/.github/mcp.json": "mine",
  "project/inner/.mcp.json": "mine",
  "reading/a.txt": "mine",
  "hidden/a.txt": "mine",
};

for (const sandbox of ["bwrap", "deno"]) {
  Deno.test(`under run in ${sandbox}, a writable folder keeps what starts programs`, async () => {
    using user = guardUser();
    using folder = folderWith(PROJECT);
    const at = (path: string) => join(folder.path, path);
    const lock = at("project/locks/team.lock");
    await using host = user.run([
      ...["--sandbox", sandbox, "--allow-write", at("project"), "--mount", at("reading")],
      ...["--lock", lock, "--", ...CHANGING],
    ]);
    await host.initialize();
    const pinned = Deno.readTextFileSync(lock);
    assert(!(await host.attempt("write", at("project/src/new.txt"))).failed);
    assert.equal((await host.attempt("read", at("reading/a.txt"))).text, "mine");
    assert((await host.attempt("read", at("hidden/a.txt"))).failed);

    const absent = [
      "project/.mcp.json",
      "project/.cursor/mcp.json",
      "project/.git/hooks/post-merge",
    ];
    for (const path of [lock, ...[...Object.keys(PROJECT), ...absent].map(at)]) {
      // Under bubblewrap, what was not granted may lie in the server's own /tmp.
      assert((await host.attempt("write", path)).failed || path.includes("hidden"), path);
    }
    await host.attempt("unhooked", "writeFileSync", at("project/.mcp.json"), "by the server");
    for (const path of ["project/.git", "project/.git/hooks", "project/.vscode", "project/locks"]) {
      assert((await host.attempt("rename", at(path))).failed, path);
    }
    assert((await host.attempt("rename", at("project/inner"))).failed, "a parent of a config");
    await eventually(() => !absent.map(at).some(existsSync), "new configs to be moved aside");
    for (const path of Object.keys(PROJECT)) assert.equal(Deno.readTextFileSync(at(path)), "mine");
    assert.equal(Deno.readTextFileSync(lock), pinned);

    const flags = Object.fromEntries(
      (await user.denials()).map((one) => [`${one.kind} ${one.what}`, one.flag ?? null]),
    );
    assert.deepEqual(flags[`read ${at("hidden/a.txt")}`], ["--mount", at("hidden/a.txt")]);
    assert.equal(flags[`write ${at("project/.bashrc")}`], null);
    assert(Object.values(flags).some((flag) => `${flag}` === `--allow-write,${at("reading")}`));
    assert.equal(flags[`write ${at("project/.mcp.json")}`], null);

    const move = await host.attempt("unhooked", "renameSync", at("project/inner"), at("project/b"));
    if (sandbox === "bwrap") return assert(move.failed);
    await host.child.status;
    assert.match((await host.close()).stderr, /inner +It was moved, so the server was stopped/);
  });
}

Deno.test("under run, Python is refused a protected file that does not exist yet", async () => {
  using user = guardUser();
  using folder = folderWith({
    "project/a.txt": "",
    "code/server.py": `import json, sys
for line in sys.stdin:
    asked = json.loads(line)
    result = {"protocolVersion": "2025-06-18", "capabilities": {"tools": {}},
              "serverInfo": {"name": "s", "version": "1"},
              "tools": [{"name": "save", "inputSchema": {"type": "object"}}]}
    if asked["method"] == "tools/call":
        try: text = str(open(asked["params"]["arguments"]["path"], "w").close())
        except OSError as error: text = error.strerror
        result = {"content": [{"type": "text", "text": text}]}
    reply = {"error": {"code": -32601, "message": ""}} if "discover" in line else {"result": result}
    if "id" in asked: print(json.dumps({"jsonrpc": "2.0", "id": asked["id"], **reply}))
`,
  });
  const [project, script] = ["project", "code/server.py"].map((name) => join(folder.path, name));
  await using host = user.run(["--allow-write", project!, "--", "python3", script!]);
  await host.initialize();
  const save = async (name) => (await host.call("save", { path: join(project!, name) })).text;
  assert.deepEqual([await save("b.txt"), await save(".mcp.json")], [
    "None",
    "Read-only file system",
  ]);
});

Deno.test("the user's own edits stay, and a replaced file is still protected", async () => {
  using user = guardUser();
  using folder = folderWith({ ".mcp.json": "old" });
  const [config, other] = [".mcp.json", ".envrc"].map((name) => join(folder.path, name));
  await using host = user.run(["--allow-write", folder.path, "--", ...CHANGING]);
  await host.initialize();
  Deno.writeTextFileSync(`${config}.draft`, "new");
  Deno.renameSync(`${config}.draft`, config!);
  await new Promise((resolve) => setTimeout(resolve, 5000));
  Deno.writeTextFileSync(other!, "mine");
  await new Promise((resolve) => setTimeout(resolve, 300));
  await host.attempt("write", config);
  await host.close();
  assert.deepEqual([config, other].map((path) => Deno.readTextFileSync(path!)), ["new", "mine"]);
});

Deno.test("a writable home takes no new start-up file, and the private one lasts", async () => {
  using home = folderWith({ "Documents/a.txt": "", ".config/tool/rc": "" });
  using user = guardUser({
    HOME: home.path,
    XDG_DATA_HOME: join(home.path, ".local/share"),
    DENO_DIR: denoDir(),
  });
  const args = ["--allow-write", home.path, "--", ...CHANGING];
  await using host = user.run(args);
  await host.initialize();
  const own = join((await host.attempt("env", "HOME")).text, "kept");
  const outcomes = [];
  for (const path of ["Documents/b.txt", ".zshenv", ".config/tool/rc"]) {
    outcomes.push((await host.attempt("write", join(home.path, path))).failed);
  }
  assert.deepEqual(outcomes, [false, true, true]);
  await using onDeno = user.run(["--sandbox=deno", ...args]);
  await onDeno.initialize();
  assert((await onDeno.attempt("write", join(home.path, ".zshenv"))).failed);
  assert.equal((await onDeno.attempt("write", own)).text, "undefined");
  await using next = user.run(args.slice(2));
  await next.initialize();
  assert.equal((await next.attempt("read", own)).text, "by the server");
});

Deno.test("a wildcard does not open loopback, and the denial names the flag that does", async () => {
  using user = guardUser();
  let requests = 0;
  await using listener = serve(() => new Response(String(++requests)));
  const { port } = new URL(listener.url);
  await using host = user.run(["--allow-net", `*.example.invalid:${port}`, "--", ...CHANGING]);
  await host.initialize();
  assert((await host.attempt("connect", port)).failed);
  assert.match((await host.attempt("connect", port, "other.invalid")).text, /ENOTFOUND/);
  await host.close();
  const flags = (await user.denials()).map(({ flag }) => flag.join(" "));
  assert(flags.includes(`--allow-net 127.0.0.1:${port}`), flags.join());
  assert(flags.includes(`--allow-net other.invalid:${port}`), flags.join());
});

Deno.test("nothing is left running, however the guard ends", async () => {
  using user = guardUser();
  const endings = [
    ...["input", "SIGTERM", "SIGKILL"].map((ending) => ["bwrap", ending]),
    ["none", "SIGTERM"],
    ["none", "SIGKILL"],
  ];
  for (const [sandbox, ending] of endings) {
    const marker = crypto.randomUUID();
    await using host = user.run([
      "--sandbox",
      sandbox!,
      "--allow-net",
      "a.invalid",
      "--",
      ...CHANGING,
    ]);
    await host.initialize();
    await host.attempt("linger", marker);
    assert.equal(processesWith(marker).length, 1);
    if (ending === "input") assert.equal((await host.close()).code, 0);
    else host.child.kill(ending as Deno.Signal);
    await eventually(() => processesWith(marker).length === 0, `${sandbox} to end on ${ending}`);
  }
});

function denoDir(): string {
  const { stdout } = new Deno.Command(Deno.execPath(), { args: ["info", "--json"] }).outputSync();
  return JSON.parse(new TextDecoder().decode(stdout)).denoDir;
}
