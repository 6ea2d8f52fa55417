// Some servers keep their data beside their own code, which is read-only under the guard.
import { basename, dirname, join, relative } from "node:path";
import type { ServerCode } from "../../packages/program.ts";
import { entriesIn, readBytes, readText, statOf, writeAtomically } from "../../system/files.ts";
import { npmCacheFolder } from "../../system/platform.ts";
import { linkStatOf } from "../../system/untrusted_files.ts";
import type { Proposal } from "./proposal.ts";

const BESIDE_ITS_CODE = /import\.meta\.(?:url|dirname)|__dirname/;
const WRITES = /\b(?:writeFile|appendFile|createWriteStream)/;
const VARIABLE = /process\.env\.([A-Z][A-Z\d_]*_(?:FILE|FILE_PATH|DB_PATH|DATA_DIR))\b/g;
const DATA_FILE = /\.(?:jsonl?|ndjson|csv|md|txt)$/i;

export interface OwnData {
  /** Moves the data elsewhere. */
  variable: string;
  /** The file that it last wrote when npx started it. */
  earlier?: string;
}

export function ownDataOf({ program, installed: [root] }: ServerCode): OwnData | undefined {
  if (program.runtime !== "javascript" || statOf(program.entry)!.size > 1_000_000) return undefined;
  const code = readText(program.entry);
  if (!BESIDE_ITS_CODE.test(code) || !WRITES.test(code)) return undefined;
  const [variable, other] = new Set(code.matchAll(VARIABLE).map(([, name]) => name!));
  if (!variable || other || /CONFIG|KEY|CERT|CREDENTIAL|ENV|TOKEN/.test(variable)) return undefined;
  const isFile = root && !variable.endsWith("_DIR");
  return {
    variable,
    earlier: isFile ? lastWritten(dirname(program.entry), root, code) : undefined,
  };
}

/** Proposes to keep the data in the private home. `copy` takes the earlier data there. */
export function moveData(
  { variable, earlier }: OwnData,
  home: string,
  { grants, notes }: Proposal,
): { copy(): void } | undefined {
  const name = variable.toLowerCase();
  const file = join(home, name);
  const reason = "its data, in its private home";
  grants.push({ option: "--env", value: `${variable}=~/${name}`, reason });
  if (linkStatOf(file)) return undefined;
  if (!earlier) {
    notes.push("It starts with no data, as none was found in npx's cache.");
    return undefined;
  }
  notes.push(`It gets a copy of its data in npx's cache, ${basename(earlier)}.`);
  return {
    copy() {
      Deno.mkdirSync(home, { recursive: true, mode: 0o700 });
      writeAtomically(file, readBytes(earlier, Infinity), 0o600);
    },
  };
}

/** The newest file that the code names, and that lies in npx's copies of a folder but not in ours. */
function lastWritten(folder: string, root: string, code: string): string | undefined {
  const npx = join(npmCacheFolder(), "_npx");
  const files = entriesIn(npx).flatMap((copy) => {
    const theirs = join(npx, copy.name, relative(root, folder));
    return entriesIn(theirs)
      .filter(({ name, isFile }) => isFile && DATA_FILE.test(name) && code.includes(name))
      .filter(({ name }) => !statOf(join(folder, name)))
      .map(({ name }) => join(theirs, name));
  });
  return files.sort((a, b) => Number(statOf(b)?.mtime) - Number(statOf(a)?.mtime))[0];
}
