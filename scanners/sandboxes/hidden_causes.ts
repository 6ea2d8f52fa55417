import { join } from "node:path";
import { CouldNotCheck } from "../../core/errors.ts";
import { holdsHome } from "../packages/local_package.ts";
import type { ServerCode } from "../packages/program.ts";
import { isWithin, statOf } from "../system/files.ts";
import { absolutePath, findProgram } from "../system/machine.ts";

const ABSENT =
  /ENOENT|No such file|Cannot find module|not found|cannot open|does not exist|No module named/i;
const LAUNCHER =
  /^npm (?:error|ERR!) (?:code|network)|\b(?:npx|uvx?|bunx|pnpm|pipx|docker): (?:command )?not found|Failed to (?:fetch|download): /m;
const READ_ONLY = "It writes beside its code, which the sandbox shows read-only";
/** Node's recursive `mkdir` says ENOENT where it may not write. */
const REFUSED_WRITE = /EROFS|Read-only file system|ENOENT.*mkdir|Requires write access/;
const MISSING_ADDON = /Could not locate the bindings file|Cannot find module '[^']*\.node'/;

/** Whether it tried to write among its installed packages, as npx and uvx would let it. */
export function writesBesideCode(stderr: string): boolean {
  return stderr.split("\n").some((line) =>
    REFUSED_WRITE.test(line) && /['"]\/installed\//.test(line)
  );
}

/** Our own doing, if that is why a server did not start. */
export function hiddenCause(stderr: string, code: ServerCode): CouldNotCheck | undefined {
  return code.package && packageCause(stderr) || localCause(stderr, code);
}

function packageCause(stderr: string): CouldNotCheck | undefined {
  if (writesBesideCode(stderr)) {
    const hint =
      "With bubblewrap or a container it gets a copy of its own folder, but of no other.";
    return new CouldNotCheck("HIDDEN_BY_SANDBOX", READ_ONLY, hint);
  }
  if (!MISSING_ADDON.test(stderr)) return undefined;
  return new CouldNotCheck(
    "HIDDEN_BY_SANDBOX",
    "It needs a native addon that an install script makes, and no install script is run",
    "If you trust its install scripts, install it in a folder and scan its script there.",
  );
}

function localCause(stderr: string, code: ServerCode): CouldNotCheck | undefined {
  const { local, others = [], cwd } = code;
  const roots = [...local ? [local] : [], ...others].map(({ root }) => root);
  if (roots.length === 0 || !cwd) return undefined;
  if (LAUNCHER.test(stderr)) {
    const message = "Its script starts a package launcher, which is not followed from there";
    const hint = "Scan the line that the script ends in: mcp-trust scan -- COMMAND ARGS.";
    return new CouldNotCheck("LAUNCH_NOT_UNDERSTOOD", message, hint);
  }
  const hidden = (path: string): CouldNotCheck =>
    new CouldNotCheck(
      "HIDDEN_BY_SANDBOX",
      `It needs "${path}", which the sandbox does not show`,
      `If you trust the server with it, add --mount ${path}.`,
    );
  const [, program] = stderr.match(/\b([\w.-]+): (?:command )?not found$/m) ?? [];
  const installed = program && findProgram(program);
  if (installed) {
    const message = `It starts ${program}, which lies outside the folders that the sandbox shows`;
    const hint = `Scan the line that starts the server, with the full path "${installed}".`;
    return new CouldNotCheck("HIDDEN_BY_SANDBOX", message, hint);
  }

  // Only what lies by its code is looked for, so that its words cannot probe the rest of the disk.
  const folders = [cwd, ...roots].filter((folder) => !holdsHome(folder));
  const words = stderr.split("\n").filter((line) => ABSENT.test(line))
    .flatMap((line) =>
      line.replace(/^\S+: (?:line )?\d+: |^\S+sh: | imported from .*/, "").split(/[\s"'`,]+|:\s/)
    )
    .map((word) =>
      word.replace(/^(?:file:\/\/)?(?:\/sandbox\/copy)?/, "").replace(/^~\/project\//, "")
    );
  const path = words.filter((word) => /\w/.test(word))
    .flatMap((word) => folders.map((folder) => absolutePath(word, folder)))
    .flatMap((path) => [path, `${path}.json`, join(path, "__init__.py")])
    .find((path) => statOf(path)?.isFile && folders.some((folder) => isWithin(path, folder)));
  if (path) return hidden(path);
  if (!/EROFS|Read-only file system/.test(stderr)) return undefined;
  const hint = "Build it first, or have it write to its home or working folder.";
  return new CouldNotCheck("HIDDEN_BY_SANDBOX", READ_ONLY, hint);
}
