import assert from "node:assert/strict";
import { join } from "node:path";
import { writeAtomically } from "../../scanners/system/files.ts";
import { hasFailed } from "../../tester/coverage/surefire.ts";
import { modulesOf, readPom } from "../../tester/maven/poms.ts";
import { runTests } from "../../tester/maven/tests.ts";
import { mutate } from "../../tester/rounds/measure.ts";
import { HTML_PIT, shop } from "../support/shop.ts";

const junit5 = (members: string) => ({
  "cart/src/test/java/cart/TaxTest.java": `package cart;
import static org.junit.jupiter.api.Assertions.*;
import java.util.stream.Stream;
import org.junit.jupiter.api.*;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
@DisplayName("A cart") class TaxTest { Cart cart = new Cart(); ${members} }`,
});
const junit4 = (name: string, body: string) => ({
  [`stock/src/test/java/stock/${name}.java`]: `package stock;
import static org.junit.Assert.*;
public class ${name} { @org.junit.Test public void works() { ${body} } }`,
});

const EVERY_KIND = {
  write: {
    ...junit5(`
      @Nested @DisplayName("when empty") class Empty {
        @Test @DisplayName("has no tax") void isZero() { assertEquals(0, cart.tax(0)); }
      }
      @ParameterizedTest(name = "{0} cents") @DisplayName("is taxed") @ValueSource(ints = {5, 9})
      void taxes(int total) { assertEquals(1, cart.tax(total)); }
      @TestFactory Stream<DynamicTest> points() {
        return Stream.of(100, 199).map(total ->
          DynamicTest.dynamicTest(total + " cents", () -> assertEquals(1, cart.points(total))));
      }
      @Nested @DisplayNameGeneration(DisplayNameGenerator.ReplaceUnderscores.class) class When_shared {
        @RepeatedTest(2) void is_halved() { assertEquals(2, cart.share(4, 2)); }
        @Test void needs_people() { try { cart.share(4, 0); fail(); } catch (ArithmeticException expected) {} }
      }`),
    "stock/src/test/java/stock/EachTest.java": `package stock;
      import org.junit.*;
      import org.junit.runner.RunWith;
      import org.junit.runners.Parameterized;
      @RunWith(org.junit.experimental.runners.Enclosed.class) public class EachTest {
        @RunWith(Parameterized.class) public static class Held {
          @Rule public org.junit.rules.ExpectedException thrown = org.junit.rules.ExpectedException.none();
          @Parameterized.Parameters(name = "{0} held") public static Object[] held() { return new Object[] {0, 1}; }
          @Parameterized.Parameter public int held;
          @Test public void isTooFew() { thrown.expect(IllegalStateException.class); new Stock().take(held, 2); }
        }
      }`,
    ...junit4(
      "ShortTest",
      "try { new Stock().take(1, 2); fail(); } catch (IllegalStateException expected) {}",
    ),
  },
};

function store(surefire: string, plugins = "") {
  const project = shop({ realMaven: true, project: "store" });
  const pom = join(project.root, "pom.xml");
  const text = Deno.readTextFileSync(pom).replace("3.5.4", surefire);
  Deno.writeTextFileSync(pom, text.replace("</plugins>", `${plugins}</plugins>`));
  if (surefire !== "3.5.4") project.commit();
  return project;
}

Deno.test("on Surefire 3.5, tests of every kind are kept, and a nested one cannot hide", async () => {
  using project = store("3.5.4");
  const hiding = junit5(`
    @Nested @DisplayName("one") class A { @Test void taxes() { assertEquals(1, cart.tax(5)); } }
    @Nested @DisplayName("two") class B {
      @Test void taxes() { if (cart.tax(5) > 9) assertEquals(1, cart.points(5)); }
    }`);
  const { report, outcomes, stdout } = await project.run([{ write: hiding }, EVERY_KIND]);
  assert.deepEqual(outcomes, ["assertion-unreached", "tests"], stdout);
  assert.match(report.rounds[0]!.rejections[0]!.detail, /TaxTest\$B.taxes passes even/);
  assert.deepEqual(report.rounds[1]!.standing.line, { covered: 9, missed: 0, percent: 100 });
  assert.doesNotMatch(project.git("diff", "--name-only", `main..${report.branch}`), /pom.xml/);
});

Deno.test("on Surefire 2.22, they are kept too, and a test that exits is not green", async () => {
  using project = store("2.22.2");
  const exits = junit5("@Test void taxes() { assertEquals(1, cart.tax(5)); System.exit(1); }");
  const { outcomes, stdout } = await project.run([{ write: exits }, EVERY_KIND]);
  assert.deepEqual(outcomes, ["tests-fail", "tests"], stdout);
  assert.match(stdout, /cart.TaxTest started and never reported/);
});

/** In each module a test ends the JVM, before one that would fail. */
async function assertExitsAreRed({ root, git }, jvmConfig = "") {
  const files = {
    ...junit5("@Test void exits() { System.exit(1); }"),
    "cart/src/test/java/cart/ZTest.java":
      "package cart; class ZTest { @org.junit.jupiter.api.Test void fails() { assert false; } }",
    ...junit4("ZExitTest", "System.exit(0);"),
    ...junit4("ZFailTest", "fail();"),
    ".mvn/jvm.config": jvmConfig,
    ".mvn/maven.config": "-Dsurefire.runOrder=alphabetical",
  };
  for (const [path, text] of Object.entries(files)) {
    writeAtomically(join(root, path), text.replace('@DisplayName("A cart")', ""));
  }
  const signal = AbortSignal.timeout(300_000);
  const { green, errors, cases, lacksAgent } = await runTests(modulesOf(readPom(root)), { signal });
  assert.deepEqual([green, lacksAgent, cases.filter(hasFailed)], [false, false, []]);
  assert.match(
    errors.join("\n"),
    /cart.TaxTest started and never reported\nstock.ZExitTest started and never reported\n[^]*The forked VM/,
  );
  assert.equal(git("diff", "--name-only"), "");
}

Deno.test("in place on Surefire 3.5, an exit is red, also with the time in Maven's log", async () => {
  using project = store("3.5.4");
  await assertExitsAreRed(project, "-Dorg.slf4j.simpleLogger.showDateTime=true");
});

Deno.test("in place on Surefire 2.22, an exit is red, and coverage reads the modules' reports", async () => {
  using project = store("2.22.2");
  await assertExitsAreRed(project);

  const whole = await project.cli(["coverage", "--format", "json", "--fail-under", "10"]);
  const { totals, methods_needing_coverage: gaps } = JSON.parse(whole.stdout);
  assert.deepEqual([whole.code, totals.line.covered + totals.line.missed], [0, 9]);
  assert.deepEqual([gaps[0].group, gaps[0].class], ["cart/", "cart.Cart"]);

  Deno.removeSync(join(project.root, "stock/target"), { recursive: true });
  const part = await project.cli(["coverage", "--fail-under", "10"]);
  assert.equal(part.code, 3);
  assert.match(part.stderr, /Not counted, for lack of a report: stock/);
});

Deno.test("PIT with its own reports measures modules on JUnit 4 and 5, under Surefire 2.22", async () => {
  using project = store("2.22.2", HTML_PIT.replace(/<dependencies>[^]*<\/dependencies>/, ""));
  const mutants = await mutate(
    { path: project.root, project: project.root },
    AbortSignal.timeout(300_000),
  );
  assert(Array.isArray(mutants), mutants);
  const detected = mutants.filter(({ detected }) => detected).map((one) => one.class);
  assert.deepEqual(new Set(detected), new Set(["cart.Cart", "stock.Stock"]));
});
