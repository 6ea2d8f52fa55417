import assert from "node:assert/strict";
import { basename, delimiter, join } from "node:path";
import { folderWith } from "../../../tests/support/cli.ts";
import { isThisProgram } from "../../audit/guard_entry.ts";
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

Deno.test("an entry names Deno by its link on PATH, and is still known as guarded", () => {
  using folder = folderWith();
  const [link, usual] = [join(folder.path, basename(Deno.execPath())), Deno.env.get("PATH")!];
  Deno.symlinkSync(Deno.execPath(), link);
  Deno.env.set("PATH", folder.path + delimiter + usual);
  let words: string[];
  try {
    words = wrapperOf("npx", [], {}).flat();
  } finally {
    Deno.env.set("PATH", usual);
  }
  assert.equal(words[0], link);
  const program = words.slice(0, words.indexOf("--name") - 1);
  assert.deepEqual([isThisProgram(program, undefined), isThisProgram(program, folder.path)], [
    true,
    false,
  ]);
});
