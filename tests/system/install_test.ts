// Each way in that docs/install.md gives, outside the checkout, on a real server.
import assert from "node:assert/strict";
import { cpSync, existsSync } from "node:fs";
import { join, relative } from "node:path";
import { pathToFileURL } from "node:url";
import config from "../../deno.json" with { type: "json" };
import {
  deno,
  fixture,
  folderWith,
  ROOT,
  type RunOptions,
  runProgram,
  serve,
} from "../support/cli.ts";

async function succeeds(argv: string[], options?: RunOptions) {
  const run = await runProgram(argv, options);
  assert.equal(run.code, 0, `${argv.join(" ")}\n${run.stdout}${run.stderr}`);
  return run.stdout;
}

/** Uses the sandbox's bootstrap, the built-in snapshot and JSX: what a package could lose. */
async function assertWorks(program: string[]) {
  using empty = folderWith();
  const run = (line: string) => succeeds([...program, ...line.split(" ")], { cwd: empty.path });
  const page = await run("scan npm:@modelcontextprotocol/server-memory --no-cache --format html");
  assert.match(page, /<html[^]*delete_entities/);
  assert.match(await run("check mcp-reference-time --json"), /"slug": "mcp-reference-time"/);
  await run("seed");
  await run("build-site");
  assert.match(Deno.readTextFileSync(join(empty.path, "site/index.html")), /mcp-reference-time/);
}

Deno.test("a clone installs with deno task install, and is then not needed", async () => {
  using folder = folderWith();
  const [origin, clone] = [join(folder.path, "origin"), join(folder.path, "clone")];
  // A repository of the files as they are now, committed or not.
  const files = await succeeds(["git", "ls-files", "-zco", "--exclude-standard"], { cwd: ROOT });
  for (const file of files.split("\0").filter((file) => file && existsSync(join(ROOT, file)))) {
    cpSync(join(ROOT, file), join(origin, file));
  }
  const git = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.com"];
  for (const line of ["init -q", "add -A", "commit -qm Copy"]) {
    await succeeds([...git, ...line.split(" ")], { cwd: origin });
  }
  await succeeds(["git", "clone", "-q", pathToFileURL(origin).href, clone]);
  const env = { XDG_DATA_HOME: folder.path, APPDATA: folder.path };
  await succeeds([Deno.execPath(), "task", "install", "--root", folder.path], { cwd: clone, env });
  Deno.removeSync(clone, { recursive: true });
  await assertWorks([join(folder.path, "bin/mcp-trust")]);
});

Deno.test("the sources run from a URL, as they would from JSR", async () => {
  await using host = serve(async (request) => {
    const path = join(ROOT, new URL(request.url).pathname);
    assert(!relative(ROOT, path).startsWith(".."));
    const type = path.endsWith(".json") ? "json" : path.endsWith(".tsx") ? "tsx" : "typescript";
    const headers = { "content-type": type === "tsx" ? "text/tsx" : `application/${type}` };
    return new Response(await Deno.readFile(path), { headers });
  });
  // JSR writes the import map into the sources; here it is given beside them.
  const { imports } = JSON.parse(Deno.readTextFileSync(join(ROOT, "deno.json")));
  using folder = folderWith({ "deno.json": JSON.stringify({ imports, lock: false }) });
  const config = `--config=${join(folder.path, "deno.json")}`;
  await assertWorks([Deno.execPath(), "run", "-A", config, `${host.url}/mod.ts`]);
});

Deno.test("the package passes publish --dry-run, and its archive installs with npm", async () => {
  using folder = folderWith({
    "package.json": "{}",
    "use.js": `import { gradeTools } from "${config.name}";
      console.log((await gradeTools([{ name: "add", description: "Adds two numbers." }])).grade);`,
  });
  const cwd = folder.path;
  const env = { MCP_TRUST_DIST: cwd };
  await succeeds([Deno.execPath(), "task", "package", "@example/mcp-trust"], { cwd: ROOT, env });
  const staged = { cwd: join(cwd, "package") };
  const dryRun = await deno(["publish", "--dry-run", "--no-check", "--allow-dirty"], staged);
  assert.equal(dryRun.code, 0, dryRun.stderr);
  assert.doesNotMatch(dryRun.stderr, /\.tsx|@x\//);
  // The sandbox's bootstrap imports a server by its file URL, which publishing need not rewrite.
  assert.doesNotMatch(dryRun.stderr, /warning\[.*\n(?!.*deno_bootstrap\.mjs)/);
  const page = ["run", "-A", "mod.ts", "scan", fixture("tools/shell.json"), "--format", "html"];
  assert.match((await deno(page, staged)).stdout, /<html/);

  const pack = ["pack", "--no-source-maps", "--allow-dirty", "-o", join(cwd, "mcp-trust.tgz")];
  await succeeds([Deno.execPath(), ...pack], { cwd: ROOT });
  await succeeds(["npm", "install", "--ignore-scripts", "./mcp-trust.tgz"], { cwd });
  assert.equal(await succeeds([Deno.execPath(), "run", "-A", "use.js"], { cwd }), "A\n");
  await assertWorks([
    Deno.execPath(),
    "run",
    "-A",
    join(cwd, "node_modules", config.name, "mod.js"),
  ]);
});

Deno.test("deno task compile embeds the whole program", async () => {
  using folder = folderWith();
  // Deno stands in for its own slim runtime, which would otherwise be downloaded.
  const env = { DENORT_BIN: Deno.execPath(), MCP_TRUST_DIST: folder.path };
  await succeeds([Deno.execPath(), "task", "compile"], { cwd: ROOT, env });
  const binary = join(folder.path, `mcp-trust-${Deno.build.target}`);
  for (const text of ["runs-commands", "mcp-reference-time", "CHECKPOINT_ROOT_MISMATCH"]) {
    await succeeds(["grep", "-qaF", text, binary]);
  }
});

Deno.test("the workflows pass actionlint", async () => {
  const recipe = Deno.readTextFileSync(join(ROOT, "docs/users/ci.md")).match(
    /```yaml\n([^]*?)```/,
  )![1]!;
  using folder = folderWith({ "recipe.yml": recipe });
  const workflows = ["release", "test"].map((name) => join(ROOT, `.github/workflows/${name}.yml`));
  await succeeds(["actionlint", ...workflows, join(folder.path, "recipe.yml")]);
});
