import assert from "node:assert/strict";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { folderWith } from "../../tests/support/cli.ts";
import { matchesChecksums, writeChecksums } from "./checksums.ts";

Deno.test("matchesChecksums() passes a copy, and no folder with other files or bytes", async () => {
  const changes: Record<string, (root: string) => void> = {
    "a file at the top is gone": (root) => Deno.removeSync(join(root, "top")),
    "a file is added": (root) => Deno.writeTextFileSync(join(root, "a/new"), ""),
    "a namesake of the record grew": (root) =>
      Deno.writeTextFileSync(join(root, "a/.checksums"), "more"),
    "bytes changed under the old time": (root) => {
      const { atime, mtime } = Deno.statSync(join(root, "a/b"));
      Deno.writeTextFileSync(join(root, "a/b"), "two");
      Deno.utimeSync(join(root, "a/b"), atime!, mtime!);
    },
  };
  for (const [what, change] of Object.entries(changes)) {
    using stored = folderWith({ top: "", "a/b": "one", "a/.checksums": "" });
    using copy = folderWith();
    await writeChecksums(stored.path);
    cpSync(stored.path, copy.path, { recursive: true });
    assert(await matchesChecksums(stored.path) && await matchesChecksums(copy.path));
    change(stored.path);
    assert(!await matchesChecksums(stored.path), what);
  }
});
