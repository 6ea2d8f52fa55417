import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { isObject } from "../core/json.ts";
import { fixture, folderWith } from "./support/cli.ts";
import { cliAtNow, listening, NOW, runSql, spawnAtNow } from "./support/registry.ts";

const VECTORS = fixture("vectors/registry");
const readJson = (...path: string[]) => JSON.parse(Deno.readTextFileSync(join(...path)));

/** What we gave, less the fields that we add, and with free text blanked as the vector has it. */
function asExpected(actual: unknown, expected: unknown): unknown {
  if (expected === "<text>" && actual !== undefined) return expected;
  if (Array.isArray(actual) && Array.isArray(expected)) {
    return actual.map((item, index) => asExpected(item, expected[index]));
  }
  if (!isObject(actual) || !isObject(expected)) return actual;
  return Object.fromEntries(
    Object.keys(expected).map((key) => [key, asExpected(actual[key], expected[key])]),
  );
}

async function play(name: string, cwd: string) {
  const masks = join(VECTORS, name, "masked-grades.json");
  const args = ["serve", "--port=0", "--db=registry.db", "--engine=stub"];
  await using running = new AsyncDisposableStack();
  const urls = new Map<string, string>();
  const replies = [];
  for (const { method, path, headers, env = {} } of readJson(VECTORS, name, "requests.json")) {
    const key = JSON.stringify(env);
    if (!urls.has(key)) {
      const variables = { ...env, ...existsSync(masks) && { MCP_TRUST_MASKED_GRADES: masks } };
      urls.set(key, running.use(await listening(spawnAtNow(args, cwd, variables))).url);
    }
    const response = await fetch(urls.get(key) + path, { method, headers });
    replies.push({ path, status: response.status, body: await response.json() });
  }
  return replies;
}

async function runCommand(argv: string[], cwd: string, exit: number, env?: Record<string, string>) {
  const { code, stdout, stderr } = await cliAtNow(argv, cwd, env);
  assert.equal(code, exit, stderr);
  if (argv[0] !== "scan") return JSON.parse(stdout);
  const [receipt] = Deno.readDirSync(join(cwd, "receipts"));
  return readJson(cwd, "receipts", receipt!.name);
}

for (const { name } of Deno.readDirSync(VECTORS)) {
  Deno.test(`registry vector ${name}`, async () => {
    const { argv, now, env, exit, output } = readJson(VECTORS, name, "expected.json");
    assert.equal(now, NOW);
    using folder = folderWith();
    runSql(
      join(folder.path, "registry.db"),
      Deno.readTextFileSync(join(VECTORS, name, "registry.sql")),
    );
    const actual = argv[0] === "@http"
      ? await play(name, folder.path)
      : await runCommand(argv, folder.path, exit, env);
    assert.deepEqual(asExpected(actual, output), output);
  });
}
