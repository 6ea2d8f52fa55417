import assert from "node:assert/strict";
import { join } from "node:path";
import { VERSION } from "../core/version.ts";
import * as library from "../mod.ts";
import { deno, ROOT, SCRIPTED } from "./support/cli.ts";

const { gradeTools, InputError, scan } = library;

Deno.test("the library exports only what it promises to keep", () => {
  assert.deepEqual(Object.keys(library), [
    "InputError",
    "audit",
    "gradeTools",
    "pin",
    "scan",
    "verify",
  ]);
});

Deno.test("every example of the library runs", async () => {
  const run = await deno(["test", "-A", "--doc", "--no-check", "mod.ts", "docs/library.md"], {
    cwd: ROOT,
    env: { NO_COLOR: "1" },
  });
  assert.match(run.stdout, /\b6 passed \| 0 failed/, run.stdout + run.stderr);
});

Deno.test("gradeTools needs no permission", { permissions: "none" }, async () => {
  assert.equal((await gradeTools([{ name: "add", description: "Adds two numbers." }])).grade, "A");
});

Deno.test("the library throws InputError for bad input, and nothing for a bad server", async () => {
  const bad = [
    () => gradeTools("tools"),
    () => gradeTools({ tools: [{ name: "add" }], nextCursor: "2" }),
    () => library.audit({ config: [] } as never),
    () => library.verify({ lock: join(ROOT, "absent.lock") }),
    () => scan([]),
    () => scan("@scope/package"),
    () => scan(SCRIPTED, { sandbox: "non" as never }),
    () => scan(SCRIPTED, { timeout: 5 } as never),
    () => scan(SCRIPTED, { env: { "not a name": "" } }),
  ];
  for (const call of bad) await assert.rejects(call, InputError, String(call));
  const silent = await scan(SCRIPTED, { args: ["silent"], sandbox: "deno", timeoutMs: 300 });
  assert.deepEqual([silent.status, silent.reason_codes], ["unknown", ["TIMEOUT"]]);
});

Deno.test("the program, the package and server.json state one version", () => {
  for (const file of ["deno.json", "server.json"]) {
    assert.equal(JSON.parse(Deno.readTextFileSync(join(ROOT, file))).version, VERSION, file);
  }
});
