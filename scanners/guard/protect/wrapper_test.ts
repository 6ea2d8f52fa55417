import assert from "node:assert/strict";
import { delimiter, join } from "node:path";
import { folderWith } from "../../../tests/support/cli.ts";
import { wrapperOf } from "./wrapper.ts";

Deno.test("the stand-in for Node that Deno puts on PATH is not written into a config", () => {
  using cache = folderWith({ "node_compat_bin/node": "" });
  const [folder, usual] = [join(cache.path, "node_compat_bin"), Deno.env.get("PATH")!];
  Deno.chmodSync(join(folder, "node"), 0o755);
  Deno.env.set("PATH", folder + delimiter + usual);
  try {
    assert.doesNotMatch(wrapperOf("npx", [], {}).join(), /node_compat_bin/);
  } finally {
    Deno.env.set("PATH", usual);
  }
});
