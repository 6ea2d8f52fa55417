import assert from "node:assert/strict";
import { join } from "node:path";
import { walk } from "../../scanners/system/files.ts";

const KEEPS_READ = /^[^?]*(?:"read"|TO_LAUNCH|TO_FETCH|permissionsTo(?:Use|Check)\()/;
/** They only print after the drop. */
const LOADS_NOTHING = /[\\/](?:completions|explain|e2e)\.ts$/;

Deno.test("a command that may drop the read permission reads its code ahead", () => {
  const droppers = [...walk(join(import.meta.dirname!, ".."))]
    .filter(({ path }) => /(?<!_test|permissions)\.ts$/.test(path) && !LOADS_NOTHING.test(path))
    .map(({ path }) => ({ path, code: Deno.readTextFileSync(path) }))
    .filter(({ code }) => code.match(/keepOnly\([^;]*/g)?.some((call) => !KEEPS_READ.test(call)));
  assert(droppers.length > 0);
  for (const { path, code } of droppers) assert(code.includes('/read_ahead.ts")'), path);
});
