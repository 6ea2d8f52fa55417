// Installs the bundle, which starts far sooner than the sources do, as the command `mcp-trust`.
// Usage: install.ts [--root FOLDER]
import { join } from "node:path";
import { dataFolder } from "../scanners/guard/folders.ts";
import { entriesIn, statOf, writeAtomically } from "../scanners/system/files.ts";
import { createScratch } from "../scanners/system/scratch.ts";
import { V8_FLAGS } from "../scanners/system/self_command.ts";
import { bundleInto, deno } from "./bundle.ts";

const ENTRY = "mod.js";
/** An install takes less than this. */
const INSTALL_MS = 60_000;

// Outside the clone and at a path that stays, since `protect` writes it into the hosts' configs.
const program = join(dataFolder(), "program");
using built = createScratch();
await bundleInto(built.path);

// A running guard loads chunks as it needs them, so those of the last install stay.
const writtenAt = (name: string): number => Number(statOf(join(program, name))?.mtime);
const lastInstall = writtenAt(ENTRY) - INSTALL_MS;
for (const { name } of entriesIn(program)) {
  if (writtenAt(name) < lastInstall) Deno.removeSync(join(program, name));
}
const chunks = entriesIn(built.path).map(({ name }) => name).filter((name) => name !== ENTRY);
for (const name of [...chunks, ENTRY]) {
  writeAtomically(join(program, name), Deno.readFileSync(join(built.path, name)));
}
const options = ["--global", "--force", "-A", "--no-config", "--no-check", "--name=mcp-trust"];
await deno("install", ...options, V8_FLAGS, ...Deno.args, join(program, ENTRY));
