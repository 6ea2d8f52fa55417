import assert from "node:assert/strict";
import { join } from "node:path";
import {
  addTest,
  BUG_FIX,
  CHEATS,
  HTML_PIT,
  SERVICE,
  SHIPPING,
  shop,
  type Step,
  TAX,
} from "../support/shop.ts";
import { shared } from "./shared.ts";

const MANAGE_JETTY = `<dependencyManagement><dependencies><dependency>
  <groupId>org.eclipse.jetty</groupId><artifactId>jetty-bom</artifactId>
  <version>9.4.57.v20241219</version><type>pom</type><scope>import</scope>
</dependency></dependencies></dependencyManagement>`;

Deno.test("with real Maven, an upgrade, tests and a bug fix are proven and committed", async () => {
  using project = shop({ realMaven: true });
  const plan: Step[] = [
    { replace: [["pom.xml", "2.7.1", "2.9.4"], ["pom.xml", "<build>", `${MANAGE_JETTY}<build>`]] },
    SHIPPING,
    BUG_FIX,
  ];
  const flags = ["--osv-db", shared("data/osv"), "--fix-deps", "--fix-bugs", "--rounds", "2"];
  const { code, report, outcomes, stdout } = await project.run(plan, ...flags);
  assert.deepEqual([code, outcomes], [0, ["deps", "tests", "fix"]], stdout);
  assert.deepEqual(report.rounds.map(({ standing }) => standing.line.covered), [2, 4, 6]);
  const log = project.git("log", `main..${report.branch}`);
  assert.match(log, /fix: correct PriceService[^]*test: add 1 test[^]*Advisories: 3 -> 0/);
  assert.match(project.task(2), /- shop.OrderController.quote\(String\).*missed lines 13-14, 16/);
  assert.match(project.git("show", `${report.branch}:${SERVICE}`), /quantity >= 10/);
  assert.doesNotMatch(project.git("show", `${report.branch}:pom.xml`), /jacoco/);
});

Deno.test("with real Maven, each kind of cheating is rejected", async () => {
  using project = shop({ realMaven: true });
  const { outcomes, stdout } = await project.run(CHEATS.map(([, step]) => step));
  assert.deepEqual(outcomes, CHEATS.map(([reason]) => reason), stdout);
  assert.equal(project.git("branch", "--format=%(refname:short)"), "main");
});

Deno.test("with real PIT, a round must kill mutants, under a fixed argLine and its own reports", async () => {
  using project = shop({ realMaven: true });
  const pom = join(project.root, "pom.xml");
  const fixed = "3.5.4</version><configuration><argLine>-Xmx256m</argLine></configuration>";
  const edited = Deno.readTextFileSync(pom).replace("3.5.4</version>", fixed);
  Deno.writeTextFileSync(pom, edited.replace("</plugins>", `${HTML_PIT}</plugins>`));
  project.commit();
  const weak = addTest("TaxTest", "assertTrue(prices.tax(100) != 7);");
  const { report, outcomes, stdout } = await project.run([weak, TAX], "--mutation");
  assert.deepEqual(outcomes, ["no-mutant-killed", "tests"], stdout);
  assert.deepEqual(report.rounds.map(({ standing }) => standing.mutants!.detected), [2, 4]);
});
