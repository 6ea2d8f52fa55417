import assert from "node:assert/strict";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { sha256Hex } from "../../core/digest.ts";
import { readTree } from "../../registry/refresh/folders.ts";
import { statOf } from "../../scanners/system/files.ts";
import { CLI, fixture, folderWith, runProgram, SCRIPTED } from "../support/cli.ts";
import { connect } from "../support/mcp_clients.ts";
import { npmRegistry } from "../support/npm_registry.ts";
import { type Desk, desk, deskWithPackage, listingOf, staticHost } from "../support/refresh.ts";

/** Runs a program at a terminal. At the prompt it types its first argument, {} being the phrase. */
const TYPIST = `
import os, pty, re, sys
pid, terminal = pty.fork()
if pid == 0: os.execv(sys.argv[2], sys.argv[2:])
screen, typed = b"", False
while True:
    try: chunk = os.read(terminal, 4096)
    except OSError: break
    if not chunk: break
    screen += chunk
    asked = re.search(rb'type "(.*)": $', screen)
    if asked and not typed:
        typed = os.write(terminal, sys.argv[1].encode().replace(b"{}", asked[1]))
sys.stdout.buffer.write(screen)
sys.exit(os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]))`;

async function atTerminal({ options }: Desk, line: string, keys: string, env = {}) {
  const argv = ["python3", "-c", TYPIST, keys, Deno.execPath(), ...CLI, ...line.split(" ")];
  const { code, stdout } = await runProgram(argv, { ...options, env: { ...options.env, ...env } });
  return `${stdout.replace(/\s+/g, " ")} exit ${code}`;
}

Deno.test("from a scan to an agent's answer, and then four bad publications", async () => {
  await using registry = npmRegistry();
  await using host = staticHost();
  using code = folderWith();
  cpSync(fixture("servers/listed"), code.path, { recursive: true });
  const release = (version: string, name: string, description: string) => {
    const tools = [{ name, description, inputSchema: { type: "object" } }];
    Deno.writeTextFileSync(join(code.path, "surface.json"), JSON.stringify({ tools }));
    registry.publish(code.path, { name: "helper", version });
  };
  const disputed = listingOf("disputed", { kind: "binary", reference: `folder:${SCRIPTED}` });
  using at = desk([listingOf("helper"), disputed], ["disputed"], registry.env);
  const { run } = at;

  release("1.0.0", "add", "Adds two numbers.");
  await run("seed --catalog servers.json");
  await run("scan --all");
  await run("snapshot build --out first.json");
  release("2.0.0", "run_command", "Runs a shell command.");

  assert.match(await run("refresh inventory"), /2 of 2 servers can be scanned/);
  await run("refresh preflight");
  assert.match(
    await run("refresh create"),
    /F clear helper: Was A clear\. New version: 1\.0\.0 to 2\.0\.0\. Gained: Runs code/,
  );
  const digest = JSON.parse(await run("refresh verify --json")).manifest_sha256;
  await run(`refresh approve --digest ${digest} --actor a --reason r --target-url ${host.url}`);
  await Promise.all([run("refresh package"), run("refresh package --out again")]);
  assert.deepEqual(readTree(at.path("again")), readTree(at.path("package")));

  const upload = `--rollback previous -- cp -R package/. ${host.root}`;
  await run(`refresh deploy --authorize operator ${upload}`);
  assert.match(await atTerminal(at, `refresh deploy ${upload}`, "{}\n"), /FRESH: all .* exit 0$/);
  assert.equal(at.json("publication.json").state, "FRESH");

  // From here on, only what the site serves is used.
  const served = await (await fetch(`${host.url}/snapshot.json`)).text();
  at.write("second.json", served);
  at.write("changed.json", served.replace('"name": "helper"', '"name": "helpes"'));
  await Promise.all(["key", "spare"].map((name) => run(`snapshot keygen ${name} --test`)));
  await run(
    "snapshot root --publisher example.test --snapshot-key key.pub --recovery-key spare.pub --out root",
  );
  const sign = (snapshot: string, flags: string) =>
    run(`snapshot sign ${snapshot}.json --key key --trust-root root --statement ${flags}`);
  await sign("first", "one");
  await Promise.all([
    sign("second", "two --previous one --days 1"),
    sign("changed", "fork --previous one"),
  ]);
  const trust = (statement: string) =>
    `--statement ${at.path(statement)} --trust-root ${at.path("root")} --trust-root-sha256 ${
      sha256Hex(at.read("root"))
    } --save-checkpoint ${at.path("checkpoint")}`;
  await run(`verify-snapshot first.json ${trust("one")}`);
  await run(`verify-snapshot second.json ${trust("two")}`);
  const ask = async (snapshot: string, flags: string) => {
    await using server = await connect(`--snapshot ${at.path(snapshot)} ${flags}`.split(" "));
    return await server.call("check_server", { slug: "helper" });
  };
  const answer = await ask("second.json", trust("two"));
  assert.deepEqual([answer.grade, answer.grade_change.cause], ["F", "surface-changed"]);

  const checkpoint = at.read("checkpoint");
  const later = new Date(Date.now() + 2 * 86_400_000).toISOString();
  const refusals = [
    ["changed.json", trust("two"), "SNAPSHOT_DIGEST_MISMATCH"],
    ["first.json", trust("one"), "PUBLICATION_ROLLBACK"],
    ["changed.json", trust("fork"), "PUBLICATION_ID_CONFLICT"],
    ["second.json", `${trust("two")} --now ${later}`, "SNAPSHOT_EXPIRED"],
  ] as const;
  for (const [snapshot, flags, reason] of refusals) {
    const [verdict, refused] = await Promise.all([
      run(`verify-snapshot ${snapshot} ${flags}`, 1),
      ask(snapshot, flags),
    ]);
    assert(verdict.includes(reason), verdict);
    assert.deepEqual([refused.reason_codes.includes(reason), refused.grade], [true, undefined]);
  }
  assert.equal(at.read("checkpoint"), checkpoint);
});

Deno.test("at a terminal, only the phrase deploys, and a site that stays old is UNKNOWN", async () => {
  await using host = staticHost();
  using at = await deskWithPackage(host.url);
  at.write("upload.sh", "touch ran");
  const line = "--rollback previous --wait 1ms -- sh upload.sh --token hunter2hunter2";
  await at.run(`refresh deploy --authorize operator ${line}`);
  const type = (keys: string, env = {}) => atTerminal(at, `refresh deploy ${line}`, keys, env);

  const [yes, interrupted, scheduled] = await Promise.all(
    [type("yes\n"), type("\x03"), type("{}\n", { CI: "true" })],
  );
  assert.match(yes, /not the phrase.* exit 1$/);
  assert.doesNotMatch(yes, /hunter2/);
  assert.match(interrupted, /exit 130$/);
  assert.match(scheduled, /a scheduler or CI.* exit 1$/);
  assert.equal(statOf(at.path("ran")), undefined);

  assert.match(await type("{}\n"), /UNKNOWN: (\d+) of \1 routes do not match.* exit 3$/);
  assert(statOf(at.path("ran")));
});
