import assert from "node:assert/strict";
import { join, resolve } from "node:path";
import { BINARY_PERMISSIONS } from "../../tasks/binary.ts";
import { deno, ROOT } from "./cli.ts";

/** Bundles the program into `folder`, as `deno task bundle` does, and returns its entry. */
export async function bundleInto(folder: string) {
  const built = await deno(["task", "bundle"], { cwd: ROOT, env: { MCP_TRUST_DIST: folder } });
  assert.equal(built.code, 0, built.stderr);
  return join(folder, "bundle/mod.js");
}

/** The binary in MCP_TRUST_BINARY, or else a bundle run the way that the binary runs it. */
export async function shippedProgram(folder: string) {
  const binary = Deno.env.get("MCP_TRUST_BINARY");
  if (binary) return { argv: [resolve(binary)], env: {} };
  const alone = ["--no-config", "--no-lock", "--no-remote", "--no-npm"];
  return {
    argv: [Deno.execPath(), "run", ...alone, ...BINARY_PERMISSIONS, await bundleInto(folder)],
    // A binary cannot lend itself to the sandbox, and a bundle must not either.
    env: { MCP_TRUST_DENO: "pinned" },
  };
}
