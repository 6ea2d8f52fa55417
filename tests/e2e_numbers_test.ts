import assert from "node:assert/strict";
import { join } from "node:path";
import * as fc from "fast-check";
import { isEqual, parseExactJson } from "../core/text/exact_numbers.ts";
import { folderWith } from "./support/cli.ts";
import { call, e2eJson, suiteOf } from "./support/e2e.ts";

const [ID, NEXT] = ["1234567890123456789", "1234567890123456790"];

/** Answers each call with the text of its arguments, which it never parses. */
const MIRROR = `require("readline").createInterface({ input: process.stdin }).on("line", (line) => {
  const { id, method, params } = JSON.parse(line);
  if (id === undefined) return;
  const given = line.match(/"arguments":(\\{.*?\\})/)?.[1];
  const result = method === "initialize"
    ? JSON.stringify({ protocolVersion: params.protocolVersion, capabilities: {} })
    : \`{"content":[{"type":"text","text":\${JSON.stringify(given ?? "")}}],"structuredContent":\${given ?? 0}}\`;
  const reply = method === "server/discover" ? '"error":{"code":-32601,"message":"No"}' : '"result":' + result;
  console.log(\`{"jsonrpc":"2.0","id":\${JSON.stringify(id)},\${reply}}\`);
});`;

Deno.test("long whole numbers are compared, captured, recorded and printed exactly", async () => {
  const sends = (name: string, id: string, more: string) => call(name, "t", `{ id: ${id} }`, more);
  const path = "$.structuredContent.id";
  using folder = folderWith({
    "mirror.cjs": MIRROR,
    "sample.yaml": suiteOf(
      { s: "{ cmd: node, args: [mirror.cjs] }" },
      sends("same", ID, `capture: { id: ${path} }, expect: { paths: { ${path}: ${ID} } }`),
      sends(
        "captured",
        '"${id}"',
        `expect: { paths: { $.json.id: { equals: ${ID}, type: integer } } }`,
      ),
      sends("recorded", NEXT, "expect: { snapshot: true }"),
      sends("result", NEXT, `expect: { result: { structuredContent: { id: ${ID} } } }`),
      sends("path", NEXT, `expect: { paths: { ${path}: ${ID} } }`),
      sends("text", NEXT, `expect: { paths: { $.json.id: ${ID} } }`),
      sends("bound", NEXT, `expect: { paths: { ${path}: { max: ${ID} } } }`),
    ),
  });
  const failing = async (...args: string[]) => {
    const { results, stdout } = await e2eJson(args, { cwd: folder.path });
    return { stdout, names: results.filter(({ success }) => !success).map(({ name }) => name) };
  };
  const { names, stdout } = await failing("--update");
  assert.deepEqual(names, ["result", "path", "text", "bound"]);
  assert.match(stdout, RegExp(`"expected": ${ID},\\s+"actual": ${NEXT}`));
  assert.match(Deno.readTextFileSync(join(folder.path, "sample.yaml.snap")), RegExp(`: ${NEXT}\n`));
  assert.deepEqual((await failing("-t", "recorded")).names, []);
});

Deno.test("a large number in any spelling is kept as spelt, and compared by its value", () => {
  const spelt = `[1e400,-1.5E+30,${ID}.0,${ID}.5]`;
  assert.equal(JSON.stringify(parseExactJson(spelt)), spelt);
  assert.equal(JSON.stringify(parseExactJson("1e21")), "1e21");
  assert(isEqual(parseExactJson(`[1e21,${ID}.0]`), parseExactJson(`[1.0E+21,${ID}]`)));
  assert(!isEqual(parseExactJson(`${ID}.0`), parseExactJson(NEXT)));
});

Deno.test("any two whole numbers are equal only if all their digits are", () => {
  fc.assert(
    fc.property(fc.bigInt(), fc.bigInt({ min: -2n, max: 2n }), (number, step) => {
      const [a, b] = [number, number + step].map((one) => parseExactJson(`[${one}]`));
      assert.equal(isEqual(a, b), step === 0n);
      assert.equal(JSON.stringify(a), `[${number}]`);
    }),
    { seed: 1 },
  );
});
