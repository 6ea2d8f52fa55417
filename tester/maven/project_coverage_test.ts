import assert from "node:assert/strict";
import { folderWith } from "../../tests/support/cli.ts";
import { coverageAt } from "./project_coverage.ts";

const lines = (covered) => `<counter type="LINE" covered="${covered}" missed="0"/>`;
const aggregate = (...modules) =>
  `<report name="all">${
    modules.map((id) => `<group name="${id}"><package name="p"/></group>`).join("")
  }${lines(10 * modules.length)}</report>`;
const AGGREGATE = "target/site/jacoco-aggregate/jacoco.xml";
const PROJECT = {
  "pom.xml": "<project><modules><module>a</module><module>b</module></modules></project>",
  ...Object.fromEntries(["a", "b"].flatMap((id) => [
    [`${id}/pom.xml`, `<project><artifactId>${id}</artifactId></project>`],
    [`${id}/src/main/java/A.java`, ""],
  ])),
};

Deno.test("of a project's reports, the one that holds most of its modules is read", () => {
  const read = (files) => {
    using folder = folderWith({ ...PROJECT, ...files });
    const { coverage, unreported } = coverageAt(folder.path);
    return [coverage.totals.line.covered, unreported];
  };
  const own = Object.fromEntries(
    ["a", "b"].map((
      id,
    ) => [`${id}/target/site/jacoco/jacoco.xml`, `<report name="${id}">${lines(1)}</report>`]),
  );
  const inherited = { [AGGREGATE]: aggregate(), [`b/${AGGREGATE}`]: aggregate("a") };
  assert.deepEqual(read(inherited), [10, ["b"]]);
  assert.deepEqual(read({ ...inherited, ...own }), [2, []]);
  assert.deepEqual(read({ ...own, [`b/${AGGREGATE}`]: aggregate("a", "b") }), [20, []]);
});

Deno.test("data that a POM sent elsewhere gets the command that reports on it", () => {
  using folder = folderWith({ ...PROJECT, "b/target/coverage-reports/ut.exec": "data" });
  const hint = /:report -Djacoco\.dataFile=target\/coverage-reports\/ut\.exec`/;
  for (const path of [folder.path, `${folder.path}/b`]) {
    assert.throws(() => coverageAt(path), { hint });
  }
  assert.throws(() => coverageAt(`${folder.path}/a`), { hint: /prepare-agent test/ });
});
