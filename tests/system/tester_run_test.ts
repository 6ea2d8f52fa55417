import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { eventually, processesWith, spawnCli } from "../support/cli.ts";
import { permissionsLeftAfter } from "../support/permissions.ts";
import {
  addTest,
  BUG_FIX,
  CHEATS,
  git,
  OLD_TEST,
  SERVICE,
  SHIPPING,
  shop,
  TAX,
} from "../support/shop.ts";

const leftovers = (folder: string) =>
  [...Deno.readDirSync(folder)].filter(({ name }) => name.startsWith("mcp-trust-"));

Deno.test("tester run keeps proven rounds on branches, and opens a pull request", async () => {
  using project = shop({ below: "service" });
  git(project.at("."), "init", "--quiet", "--bare", "origin.git");
  project.git("remote", "add", "origin", project.at("origin.git"));
  Deno.writeTextFileSync(join(project.root, SERVICE), "// unsaved work\n", { append: true });
  const [trunk, status] = [project.git("rev-parse", "main"), project.git("status", "--porcelain")];

  const { code, report, outcomes } = await project.run(
    [
      { replace: [["pom.xml", "2.7.1", "2.9.4"]] },
      SHIPPING,
      { ...TAX, replace: [[SERVICE, "/ 5", "/ 5 + 0"]] },
      { ...BUG_FIX, replace: [...BUG_FIX.replace!, [SERVICE, "return 499", "return 500 - 1"]] },
      BUG_FIX,
      TAX,
    ],
    "--fix-deps",
    "--fix-bugs",
    "--target",
    "75%",
    "--pr",
  );

  assert.deepEqual([code, report.stopped], [0, "target"]);
  assert.deepEqual(outcomes, ["deps", "tests", "fix-unproven", "fix-unproven", "fix"]);
  assert.match(project.task(1), /GHSA-test-jetty.*through com.sparkjava.*fixed in 9.4.16/);
  assert.match(project.task(4), /rejected[^]*The new tests also pass without the change/);
  assert.match(project.task(5), /No new test needs the change at .*PriceService.java:14/);
  const log = project.git("log", "--format=%an %B", "main..tester/1/round-5");
  assert.match(log, /^Test fix: correct PriceService[^]*DiscountTest.works fails before/);
  assert.match(
    log,
    /test: add 1 test[^]*Lines: 25.0% \(1\/4\) -> 50.0% \(2\/4\)[^]*Gone: GHSA-test-jetty/,
  );
  assert.doesNotMatch(project.git("diff", "main", report.branch!), /unsaved|target\//);
  assert.deepEqual([project.git("rev-parse", "main"), project.git("status", "--porcelain")], [
    trunk,
    status,
  ]);
  assert.match(report.notes.join(), /uncommitted/);

  assert.equal(git(project.at("origin.git"), "branch", "--format=%(refname:short)"), report.branch);
  assert.match(
    Deno.readTextFileSync(project.at("bin/gh.args")),
    /^pr\ncreate\n--base\nmain\n--head\ntester\/1\/round-5\n/,
  );
  assert.equal(report.pull_request, "http://127.0.0.1/pull/1");
  assert.deepEqual(leftovers(project.at("tmp")), []);
});

Deno.test("tester run rejects each kind of cheating, and leaves no branch", async () => {
  using project = shop();
  const refs = project.git("for-each-ref");
  const { code, outcomes } = await project.run(CHEATS.map(([, step]) => step));
  assert.deepEqual(outcomes, CHEATS.map(([reason]) => reason));
  assert.deepEqual([code, project.git("for-each-ref")], [1, refs]);
});

Deno.test("tester run stops on a plateau, and reports coverage by round", async () => {
  using project = shop();
  const plan = [TAX, { shell: "exit 1" }, {}, SHIPPING];
  const { stdout } = await project.cli(project.argsFor(plan, ["--plateau", "2"]));
  assert.match(
    stdout,
    /start +25.0% \(1\/4\).*\n1 tests +50.0% \(2\/4\).*\n2 rejected\n3 rejected\n\n/,
  );
  assert.match(stdout, /agent-failed: The agent exited with 1[^]*no-change[^]*plateau/);
});

Deno.test("tester run ends an agent or a test that does not stop", async () => {
  using project = shop();
  const endless = addTest("TaxTest", "while (prices.tax(5) > 0) assertEquals(1, prices.tax(5));");
  const hung = await project.run([endless], "--build-timeout", "200ms");
  assert.deepEqual([hung.outcomes, hung.report.stopped], [["tests-fail"], "rounds"]);
  const { report } = await project.run([{ shell: "sleep 600" }], "--agent-timeout", "200ms");
  assert.match(report.rounds[0]!.rejections[0]!.detail, /ran past 200ms/);
});

Deno.test("tester run refuses a red build, a missing agent and a folder with no POM", async () => {
  using project = shop();
  const refusal = async (...flags: string[]) => {
    const { code, stderr } = await project.cli(project.argsFor([TAX], flags));
    assert.equal(code, 2, stderr);
    return stderr;
  };
  assert.match(await refusal("--agent", "./absent-agent"), /Cannot start the agent/);
  assert.match(await refusal("--root", "src"), /no pom.xml/);
  assert.match(await refusal("--pr"), /no origin/);
  const [red] = Object.values(
    addTest("PriceServiceTest", "assertEquals(-1, prices.tax(5));").write,
  );
  Deno.writeTextFileSync(join(project.root, OLD_TEST), red!);
  project.commit();
  assert.match(await refusal(), /red before any change: shop.PriceServiceTest.works: expected/);
});

Deno.test("Ctrl-C ends the agent and leaves only the rounds that were kept", async () => {
  using project = shop();
  const marker = project.at("working");
  const plan = [TAX, { ...SHIPPING, shell: `touch ${marker}; sleep 600; echo ${marker}` }];
  const child = spawnCli(project.argsFor(plan, []), { cwd: project.root, env: project.env });
  await eventually(() => existsSync(marker), "the second round");
  child.kill("SIGINT");
  assert.equal((await child.output()).code, 130);
  await eventually(() => processesWith(marker).length === 0, "the agent to end");
  assert.equal(project.git("branch", "--format=%(refname:short)"), "main\ntester/1/round-1");
  assert.equal(project.git("status", "--porcelain"), "");
  assert.deepEqual(leftovers(project.at("tmp")), []);
});

Deno.test("tester run keeps the network only to ask for advisories", async () => {
  const args = ["tester", "run", "--agent", "true", "--root", "absent", "--no-advisories"];
  assert.deepEqual(await permissionsLeftAfter(args), ["env", "read", "run", "write"]);
});

Deno.test("a project's style check judges the agent's files, and not the loop's rewrites", async () => {
  using project = shop();
  Deno.writeTextFileSync(`${project.root}/pom.xml`, "<!-- checkstyle -->", { append: true });
  project.commit();
  const tabbed = addTest("TaxTest", "\tassertEquals(20, prices.tax(100));");
  const { outcomes, stdout } = await project.run([tabbed, TAX]);
  assert.deepEqual(outcomes, ["tests-fail", "tests"], stdout);
  assert.match(stdout, /1 Checkstyle violation/);
});
