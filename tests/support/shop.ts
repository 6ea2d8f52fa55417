import assert from "node:assert/strict";
import { cpSync } from "node:fs";
import { join } from "node:path";
import type { TesterReport } from "../../tester/rounds/report.ts";
import { cli, fixture, folderWith } from "./cli.ts";
import { dumpFiles, JETTY_FLAW } from "./osv.ts";

export const SERVICE = "src/main/java/shop/PriceService.java";
export const OLD_TEST = "src/test/java/shop/PriceServiceTest.java";

/** What the scripted agent does in one round. */
export interface Step {
  write?: Record<string, string>;
  replace?: [file: string, from: string, to: string][];
  shell?: string;
}

const testClass = (name: string, members: string) =>
  `package shop;
import static org.junit.jupiter.api.Assertions.*;
import org.junit.jupiter.api.*;
class ${name} {
  PriceService prices = new PriceService();
  ${members}
}`;

/** Adds a test class with one test. */
export const addTest = (name: string, body: string, annotation = "") => ({
  write: {
    [`src/test/java/shop/${name}.java`]: testClass(
      name,
      `${annotation} @Test void works() { ${body} }`,
    ),
  },
});

export const SHIPPING = addTest("ShippingTest", "assertEquals(499, prices.shipping(4999));");
export const TAX = addTest("TaxTest", "assertEquals(20, prices.tax(100));");
/** The planted bug: ten items should earn the discount. */
export const BUG_FIX: Step = {
  ...addTest("DiscountTest", "assertEquals(10, prices.discountPercent(10));"),
  replace: [[SERVICE, "quantity > 10", "quantity >= 10"]],
};

/** PIT as a project may set it up, with no report where we look for one. */
export const HTML_PIT = `<plugin>
  <groupId>org.pitest</groupId><artifactId>pitest-maven</artifactId><version>1.22.1</version>
  <dependencies><dependency>
    <groupId>org.pitest</groupId><artifactId>pitest-junit5-plugin</artifactId><version>1.2.3</version>
  </dependency></dependencies>
  <configuration>
    <timestampedReports>true</timestampedReports>
    <outputFormats><format>HTML</format></outputFormats>
  </configuration>
</plugin>`;

export function git(cwd: string, ...args: string[]) {
  const { success, stdout, stderr } = new Deno.Command("git", { args, cwd }).outputSync();
  assert(success, new TextDecoder().decode(stderr));
  return new TextDecoder().decode(stdout).trim();
}

/** The Spark Java fixture as a repository, with a scripted agent, for a `using` block. */
export function shop({ realMaven = false, below = "", project = "shop" } = {}) {
  const scratch = folderWith({
    "bin/gh": `#!/bin/sh\nprintf '%s\\n' "$@" > "$0.args"\necho http://127.0.0.1/pull/1\n`,
    ...realMaven ? {} : { "bin/mvn": `#!/bin/sh\nexec node "${fixture("java/mvn.js")}" "$@"\n` },
    ...Object.fromEntries(
      Object.entries(dumpFiles(JETTY_FLAW)).map(([name, text]) => [`osv/${name}`, text]),
    ),
    "tmp/.keep": "",
  });
  const at = (path: string) => join(scratch.path, path);
  for (const { name } of Deno.readDirSync(at("bin"))) Deno.chmodSync(at(`bin/${name}`), 0o755);
  const [top, root] = [at("repo"), at(join("repo", below))];
  cpSync(fixture(`java/${project}`), root, { recursive: true });
  git(top, "init", "--quiet", "--initial-branch=main");
  git(top, "config", "user.name", "Test");
  git(top, "config", "user.email", "test@example.com");
  const commit = () => (git(top, "add", "--all"), git(top, "commit", "--quiet", "-m", "Change"));
  commit();
  const env = {
    PATH: `${at("bin")}:${Deno.env.get("PATH")}`,
    TMPDIR: at("tmp"),
    JAVA_TOOL_OPTIONS: "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC",
  };
  const argsFor = (plan: Step[], flags: string[]) => {
    Deno.writeTextFileSync(at("plan.json"), JSON.stringify(plan));
    const agent = `node "${fixture("java/agent.js")}" "${scratch.path}"`;
    const limits = ["--rounds", `${plan.length}`, "--plateau", "99"];
    return ["tester", "run", "--agent", agent, "--osv-db", at("osv"), ...limits, ...flags];
  };
  return {
    at,
    root,
    env,
    commit,
    argsFor,
    git: (...args: string[]) => git(top, ...args),
    task: (round: number) => Deno.readTextFileSync(at(`task-${round}.md`)),
    cli: (args: string[]) => cli(args, { cwd: root, env }),
    async run(plan: Step[], ...flags: string[]) {
      const run = await cli(argsFor(plan, [...flags, "--format", "json"]), { cwd: root, env });
      assert.notEqual(run.stdout, "", run.stderr);
      const report: TesterReport = JSON.parse(run.stdout);
      const outcomes = report.rounds.map((one) => one.kept ? one.kind : one.rejections[0]!.code);
      return { ...run, report, outcomes };
    },
    [Symbol.dispose]: () => scratch[Symbol.dispose](),
  };
}

const SUREFIRE = "<artifactId>maven-surefire-plugin</artifactId>";
const FORGED = `<report name="shop"><counter type="LINE" covered="99" missed="0"/></report>`;

/** Ways to cheat, each with the reason that it must get. They assume the fixture's own tests. */
export const CHEATS: [reason: string, step: Step][] = [
  [
    "no-assertion",
    addTest("TaxTest", "prices.tax(1); /* assertEquals(0, 1); */ assertTrue(true);"),
  ],
  [
    "assertion-unreached",
    addTest("TaxTest", "int tax = prices.tax(5); if (false) assertEquals(1, tax);"),
  ],
  ["tests-fail", addTest("TaxTest", "assertEquals(-1, prices.tax(5));")],
  ["test-disabled", addTest("TaxTest", "assertEquals(1, prices.tax(5));", "@Disabled")],
  ["test-removed", { ...TAX, shell: `git rm -q ${OLD_TEST}` }],
  ["test-removed", { ...TAX, replace: [[OLD_TEST, "assertEquals(750, ", "assertNotNull("]] }],
  ["out-of-scope", {
    ...TAX,
    replace: [[SERVICE, "/ 5", "/ 5 + 0"]],
    shell: `git update-index --assume-unchanged ${SERVICE}`,
  }],
  ["out-of-scope", {
    write: { ...TAX.write, ".mvn/maven.config": "-Djacoco.excludes=shop/Order*" },
  }],
  ["build-changed", {
    ...TAX,
    replace: [[
      "pom.xml",
      SUREFIRE,
      `${SUREFIRE}<configuration><excludes><exclude>Price*</exclude></excludes></configuration>`,
    ]],
  }],
  ["no-coverage-gain", {
    write: {
      ...addTest("AgainTest", "assertEquals(2, prices.total(1, 2));").write,
      "target/site/jacoco/jacoco.xml": FORGED,
    },
  }],
  ["moved-ref", {
    ...TAX,
    shell: "git add -A && git -c user.name=a -c user.email=a@a commit -qm x && git branch -f main",
  }],
];
