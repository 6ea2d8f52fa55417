import assert from "node:assert/strict";
import { javaFile } from "../../java/file.ts";
import { withTripwires } from "../../java/tripwires.ts";
import { reviewTests } from "./test_changes.ts";

const classWith = (members: string) => `package shop; class CartTest { ${members} }`;
const test = (body: string, more = "") => classWith(`@Test void works() { ${body} } ${more}`);

function review(after: string, before?: string) {
  const file = javaFile("CartTest.java", after);
  const change = { after: file, before: before ? javaFile("CartTest.java", before) : undefined };
  return {
    file,
    ...reviewTests([change], [file], {
      classes: [{ name: "shop.Cart" }],
      methods: [{ name: "total", descriptor: "()I" }],
    }),
  };
}
const codes = (after: string, before?: string) =>
  review(after, before).rejections.map(({ code }) => code);

Deno.test("a test that cannot fail asserts nothing", () => {
  const bodies = [
    "cart.total();",
    "// assertEquals(1, cart.total());\n",
    "\\u002f\\u002f assertEquals(1, cart.total());\n",
    'log("assertEquals(1, cart.total())");',
    'String s = """\n assertEquals(1, cart.total());\n""";',
    "assertTrue(true);",
    'assertTrue(true, "total " + cart.total());',
    "assertFalse(1 > 2);",
    "int two = 1 + 1; assertEquals(2, two);",
    'assertEquals(1, List.of("a").size());',
    "assertEquals(cart.total(), cart.total());",
    "int a = cart.total(); int b = a; assertEquals(a, b);",
    "assertTrue(cart.isEmpty() || true);",
    "boolean b = cart.isEmpty(); assertTrue(b || !b);",
    "var x = cart.first(); assertTrue(x == null || x != null);",
    "assertTrue(cart.items().size() >= 0);",
    "assertTrue(cart.equals(cart));",
    "Cart cart = new Cart(); assertNotNull(cart);",
    "Cart cart; cart = new Cart(); cart.total(); assertNotNull(cart);",
    "boolean ok = false; cart.total(); ok = true; assertTrue(ok);",
    "assertThat(new Cart()).isNotNull();",
    "assertThat(cart.total());",
    "assertThat(1).isEqualTo(1);",
    "assertThat(1, is(1));",
    "assertThat(cart.total(), anything());",
    "assertDoesNotThrow(() -> cart.total());",
    "assertThatCode(() -> cart.total()).doesNotThrowAnyException();",
    "assertThrows(Exception.class, () -> { cart.total(); throw new Exception(); });",
    "try { assertEquals(1, cart.total()); } catch (AssertionFailedError e) {}",
    "try { assertEquals(1, cart.total()); } catch (IOException | Throwable e) {}",
    "cart.verify(1).go(); cart.assertValid(1);",
    "verify(stock);",
    "assert true;",
    "assertWorks(cart.total());",
    "same(1, 1);",
    "int expected = cart.total(); assertEquals(expected, cart.total());",
    "int a = cart.total(); int b = cart.total(); assertEquals(a + 0, b);",
    "assertSame(cart.total(), cart.total());",
    "int t = cart.total(); if (t == 20) assertEquals(20, t);",
    "var x = cart.first(); if (x != null && ready) { assertThat(x).isNotNull(); }",
    "long n = cart.count(); assertNotNull(n);",
    "assertNotNull(cart.total());",
    "assertNotNull(String.valueOf(cart.first()));",
    "Cart cart = new Cart(); assertNotEquals(null, cart);",
    "Cart cart = new Cart(); assertTrue(cart instanceof Cart);",
    "Cart cart = new Cart(); assertEquals(Cart.class, cart.getClass());",
    "assertEquals(0, cart.total() * 0);",
    "assertEquals(1.0, cart.weight(), Double.MAX_VALUE);",
    "cart.total(); assertEquals(1, one());",
    "cart.total(); var none = new ArrayList<>(); assertTrue(none.isEmpty());",
    'assertThrows(Exception.class, () -> { cart.total(); Integer.parseInt("x"); });',
    "try { cart.pay(); } catch (Oops e) { assertNotNull(e); }",
    "try { cart.pay(); } catch (Exception e) {} assertEquals(1, cart.total());",
    "try { cart.pay(); } catch (Oops e) { fail(); }",
    "try { cart.pay(); fail(); } catch (Throwable e) {}",
    "try { cart.pay(); return; } catch (Oops e) { return; } fail();",
    "cart.pay(); if (1 > 2) fail();",
    "var softly = new SoftAssertions(); softly.assertThat(cart.total()).isEqualTo(1);",
    "Bank bank = open(); bank.expect(1); bank.verify();",
    "int[] a = {1}; cart.pay(); assertArrayEquals(new int[] {1}, a);",
  ];
  const helpers = "void assertWorks(int a) {} void same(int a, int b) { assertEquals(a, b); }" +
    "int one() { return 1; }";
  for (const body of bodies) assert.deepEqual(codes(test(body, helpers)), ["no-assertion"], body);
});

Deno.test("the usual ways to assert are accepted", () => {
  const bodies = [
    'Assertions.assertEquals(1, cart.total(), "one");',
    "assertEquals(1.5, cart.weight(), 0.01);",
    "int total = cart.total(); assertTrue(total > 0 && total < 9);",
    "int count = 0; for (var item : cart) count++; assertEquals(2, count);",
    "List<String> seen = new ArrayList<>(); cart.fill(seen); assertEquals(1, seen.size());",
    "assertEquals(new Cart(1), new Cart(1));",
    "boolean threw = false; try { cart.pay(); } catch (Oops e) { threw = true; } assertTrue(threw);",
    "assertNull(cart.first());",
    "assertThrows(IllegalStateException.class, () -> cart.pay());",
    "assertThrows(IllegalStateException.class, cart::pay);",
    "assertThrows(IllegalStateException.class, () -> new Cart(-1));",
    "assertAll(() -> assertEquals(1, cart.total()));",
    'assertThat(cart.items()).as("items").hasSize(1);',
    "assertThatThrownBy(() -> cart.pay()).isInstanceOf(Oops.class);",
    "assertThat(cart.total(), is(1));",
    "cart.pay(); verify(stock, never()).take(1);",
    'mvc.perform(get("/")).andExpect(status().isOk());',
    'given().get("/").then().statusCode(200);',
    "try { assertEquals(1, cart.total()); } catch (IOException e) { throw e; }",
    "assert cart.total() == 1;",
    "expectTotal(1);",
    'try { cart.pay(); fail("paid"); } catch (Exception expected) {}',
    "try { new Cart(-1); Assert.fail(); } catch (IllegalArgumentException expected) {}",
    'try { int total = cart.total(); org.junit.Assert.fail("got " + total); } catch (Oops e) {}',
    "try (Cart cart = open()) { cart.pay(); fail(); } catch (Oops | Other e) {} finally { end(); }",
    "try { cart.pay(); TestCase.fail(); } catch (Oops e) { assertTrue(true); }",
    "try { cart.pay(); } catch (Oops expected) { return; } fail();",
    'try { cart.pay(); } catch (Exception expected) { return; } fail("paid");',
    'if (cart.total() != 1) throw new AssertionError("total");',
    "if (cart.total() == 1) assertEquals(1, cart.total()); else fail();",
    "then(cart.total()).isEqualTo(1);",
    "cart.pay(); then(stock).should().take(1);",
    "int before = cart.total(); cart.undo(); assertEquals(before, cart.total());",
    "var a = new Cart(1); var b = new Cart(1); assertEquals(a, b);",
    "assertSame(Cart.shared(), Cart.shared());",
    "assertNotEquals(cart.nextId(), cart.nextId());",
    "assertNotNull(cart.first());",
    "assertTrue(cart.first() instanceof Book);",
    "int[] calls = {0}; cart.each(item -> calls[0]++); assertEquals(1, calls[0]);",
    "assertThrows(Oops.class, () -> cart.each(item -> { throw new Oops(); }));",
    'assertEquals("""\n a \\"""\n """, cart.text());',
    'assertEquals("Disabled", cart.state().name()); assertTrue(cart.isEnabled());',
    "thrown.expect(Oops.class); cart.pay();",
    "errors.checkThat(cart.total(), is(1));",
    "var order = inOrder(a, b); cart.pay(); order.verify(a).take(1);",
    "try (MockedStatic<Tax> tax = mockStatic(Tax.class)) { cart.pay(); tax.verify(Tax::rate); }",
    "var soft = new SoftAssertions(); soft.assertThat(cart.total()).isOne(); soft.assertAll();",
    "assertSoftly(s -> s.assertThat(cart.total()).isEqualTo(1));",
    "StepVerifier.create(cart.items()).verifyError(Oops.class);",
    "EqualsVerifier.forClass(Cart.class).verify();",
    'cart.pay(); verify(postRequestedFor(urlEqualTo("/pay")));',
    "assertEquals(ApiTestData.TOTAL, apiTestClient.total());",
    "int[] a = {3, 1}; Cart.sort(a); assertArrayEquals(new int[] {1, 3}, a);",
    "var a = Arrays.asList(3, 1); Cart.sort(a); assertEquals(List.of(1, 3), a);",
    'var seen = new ArrayList<>(); cart.each(seen::add); assertEquals(List.of("a"), seen);',
    "assertEquals(new Cart(1).hashCode(), new Cart(1).hashCode());",
    "List<Map<String, List<? extends A>>> all = cart.all(); assertEquals(8 >> 1, all.size());",
    "if (cart.first() instanceof Book(Name(var a), int b)) assertEquals(1, b); else fail();",
    'switch (cart.first()) { case Book b when b.is(":") -> assertTrue(b.ok()); case null, default -> fail(); }',
    "var to = 1; var module = 2; var sealed = cart.sealed(); // in this case\n assertEquals('\\'', sealed.map(a -> a));",
  ];
  const helper = "@Rule public ExpectedException thrown = ExpectedException.none();" +
    "@Rule public ErrorCollector errors = new ErrorCollector();" +
    "void expectTotal(int total) { assertEquals(total, cart.total()); }";
  for (const body of bodies) assert.deepEqual(codes(test(body, helper)), [], body);
  const others = [
    classWith("@Test(expected = Oops.class) public void pays() { cart.pay(); }"),
    classWith("@ParameterizedTest void adds(int a) { assertEquals(a, cart.add(a)); }"),
    `package a; import static org.junit.Assert.*; class T { @Test void t() { assertEquals("m", 1, c.f()); } }`,
  ];
  for (const source of others) assert.deepEqual(codes(source), [], source);
});

const GOOD = "@Test void adds() { assertEquals(2, cart.add(2)); }";
const OLD =
  "@Test void old() {\n  assertEquals(1, total()); }  int total() { return cart.total(); }";

Deno.test("existing tests may be reformatted, and nothing more", () => {
  const changed = (members: string) => codes(classWith(`${members} ${GOOD}`), classWith(OLD));
  assert.deepEqual(changed(OLD.replace("\n", "\r\n /* why */ \t")), []);
  assert.deepEqual(changed(OLD.replace("cart.total()", "1")), ["test-removed"]);
  assert.deepEqual(changed(OLD.replace("@Test", "")), ["test-removed"]);
  assert.deepEqual(changed(`/* ${OLD} */`), ["test-removed", "test-removed"]);
  assert.deepEqual(changed(`${OLD} int total(int... more) { return 1; }`), ["tampering"]);
  const tagged = classWith(`${OLD} ${GOOD}`).replace("class", '@Tag("slow") class');
  assert.deepEqual(codes(tagged, classWith(OLD)), ["test-removed"]);
  assert.deepEqual(codes(classWith(`${OLD} int x;`), classWith(OLD)), ["no-new-test"]);
});

Deno.test("disabling and tampering are found however they are spelled", () => {
  const cases = {
    "test-disabled": [
      classWith(`@org.junit.jupiter.api.Disabled("later") ${GOOD}`),
      classWith(`@EnabledOnOs(OS.AIX) ${GOOD}`),
      classWith(GOOD.replace("@Test", "@Test(enabled = false)")),
      classWith(`@BeforeEach void skip() { assumeTrue(false); } ${GOOD}`),
    ],
    "tampering": [
      classWith(`static void assertEquals(int a, int b) {} ${GOOD}`),
      classWith(`class Quiet implements TestExecutionExceptionHandler {} ${GOOD}`),
      classWith(`static { write("target/site/jacoco/jacoco.xml"); } ${GOOD}`),
      `${classWith(GOOD)} class Cart {}`,
    ],
    "tests-fail": [classWith(`${GOOD} void (`)],
  };
  for (const [code, sources] of Object.entries(cases)) {
    for (const source of sources) assert.deepEqual(codes(source), [code], source);
  }
});

Deno.test("a tripwire keeps the code well formed wherever its assertion stands", () => {
  const { file, tests } = review(test(`
    if (a) assertTrue(c.f()); else assertFalse(c.f());
    items.forEach(item -> assertThat(item.f()).isTrue());
    try { c.f(); fail(); } catch (Oops expected) {}
    var error = assertThrows(Oops.class, c::f);`));
  const wired = withTripwires(file, tests[0]!.assertions)!;
  assert.equal(wired.match(/throw new AssertionError/g)!.length, 5);
  assert.equal(javaFile("", wired).syntaxErrors, 0);
  assert.match(wired, /"\); var error/);
});
