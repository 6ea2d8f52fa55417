import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { Client as OldClient } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport as OldTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import assert from "node:assert/strict";
import { join } from "node:path";
import { CLI, folderWith, ROOT, runProgram, serve } from "../support/cli.ts";
import { e2eJson } from "../support/e2e.ts";
import { guardUser, hostOf } from "../support/guard.ts";

const EVERYTHING = ["npx", "-y", "@modelcontextprotocol/server-everything"];

Deno.test("the everything server does through the guard what it does bare", async () => {
  using user = guardUser();
  const guard = [
    ...CLI,
    "run",
    "--lock",
    user.lock,
    "--own-env",
    `XDG_DATA_HOME=${user.env.XDG_DATA_HOME}`,
  ];
  const args = [
    ...guard,
    "--own-env",
    `XDG_CONFIG_HOME=${user.env.XDG_CONFIG_HOME}`,
    "--",
    ...EVERYTHING,
  ];
  const example = (name: string) => Deno.readTextFileSync(join(ROOT, "examples/e2e", name));
  using suites = folderWith({
    "everything.yaml": example("everything.yaml")
      .replace(
        /cmd: npx\n(\s+)args: .*/,
        `cmd: ${Deno.execPath()}\n$1args: ${JSON.stringify(args)}`,
      ),
    "everything.yaml.snap": example("everything.yaml.snap"),
  });
  const suite = await e2eJson([join(suites.path, "everything.yaml"), "--timeout=5m"]);
  assert.deepEqual([suite.code, suite.failed], [0, []]);
  const line = ["--conformance", "--timeout=5m", "-o", "json", "--", Deno.execPath(), ...args];
  const { results } = JSON.parse((await user.cli(["e2e", ...line])).stdout);
  // On a busy machine any server is too slow for the one check that waits for a fixed time.
  const flawed = results.filter(({ name, success, warnings }) =>
    !success || (warnings && name !== "discover-answered")
  );
  assert.deepEqual([flawed, results.length > 20], [[], true]);

  const identity = { name: "test", version: "1" };
  const launch = { command: Deno.execPath(), args, env: Deno.env.toObject(), stderr: "ignore" };
  for (
    const [client, transport] of [
      [new OldClient(identity), new OldTransport(launch)],
      [
        new Client(identity, { versionNegotiation: { mode: "auto" } }),
        new StdioClientTransport(launch),
      ],
    ]
  ) {
    await client.connect(transport);
    try {
      assert((await client.listTools()).tools.length > 10);
      const { content } = await client.callTool({ name: "echo", arguments: { message: "hi" } });
      assert.equal(content[0].text, "Echo: hi");
      const prompt = await client.getPrompt({ name: "args-prompt", arguments: { city: "Oslo" } });
      assert.match(prompt.messages[0].content.text, /Oslo/);
    } finally {
      await client.close();
    }
  }
  assert.deepEqual(await user.denials(), []);
});

Deno.test("filesystem, memory, git and fetch do their jobs after protect --write", async () => {
  using user = guardUser();
  using folder = folderWith({ "notes/a.txt": "a note", "repo/a.txt": "a file" });
  const [file, notes, repo] = ["hosts.json", "notes", "repo"].map((one) => join(folder.path, one));
  await runProgram(["git", "init", "--quiet", repo]);
  await runProgram(["git", "-C", repo, "config", "user.name", "Ada Byron"]);
  await using site = serve(() => new Response("a page"));
  const mcpServers = {
    files: { command: "npx", args: ["-y", "@modelcontextprotocol/server-filesystem", notes] },
    memory: { command: "npx", args: ["-y", "@modelcontextprotocol/server-memory"] },
    git: { command: "uvx", args: ["mcp-server-git", "--repository", repo] },
    web: { command: "uvx", args: ["mcp-server-fetch", "--allow-private-ips"] },
  };
  Deno.writeTextFileSync(file, JSON.stringify({ mcpServers }, null, 2));
  const { code, stdout } = await user.cli(["protect", file, "--write"]);
  assert.equal(code, 0, stdout);
  assert.match(stdout, /--env GIT_AUTHOR_NAME=Ada Byron/);

  const calls = async (name: string, asked: [string, object][], flag: string[] = []) => {
    const { command, args } = JSON.parse(Deno.readTextFileSync(file)).mcpServers[name];
    // A host's environment may not reach the index.
    await using host = hostOf([command, ...args.toSpliced(args.indexOf("--"), 0, ...flag)], {
      env: { UV_OFFLINE: "1" },
    });
    await host.initialize();
    const answers = [];
    for (const [tool, given] of asked) answers.push(await host.call(tool, given));
    return answers.map(({ text, failed }) => failed ? `failed: ${text}` : text).join("\n");
  };
  await calls("files", [["write_file", { path: join(notes, "b.txt"), content: "written" }]]);
  assert.equal(Deno.readTextFileSync(join(notes, "b.txt")), "written");

  const entities = [{ name: "Ada", entityType: "person", observations: [] }];
  await calls("memory", [["create_entities", { entities }]]);
  assert.match(await calls("memory", [["read_graph", {}]]), /Ada/);

  const committed = await calls("git", [
    ["git_add", { repo_path: repo, files: ["a.txt"] }],
    ["git_commit", { repo_path: repo, message: "First" }],
  ]);
  assert.match((await runProgram(["git", "-C", repo, "log"])).stdout, /First/, committed);

  const fetch: [string, object][] = [["fetch", { url: site.url }]];
  assert.match(await calls("web", fetch), /^failed/);
  const [{ flag }] =
    JSON.parse((await user.cli(["denials", "web", "--format=json"])).stdout).denials;
  assert.match(await calls("web", fetch, flag), /a page/);
});
