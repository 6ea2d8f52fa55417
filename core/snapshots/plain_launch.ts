import { InputError } from "../errors.ts";
import { isPackage } from "../targets/ecosystems.ts";
import { readGuardFlags, splitFirstWord } from "../targets/guard_line.ts";
import { programName, splitCommandLine } from "../targets/launch_line.ts";
import { normalizePypiName, type PackageSource, type Target } from "../targets/target.ts";
import { steersLaunch } from "../targets/variables.ts";
import { shellWord } from "../text/shell_word.ts";

/** The options that leave a package's code as its registry has it. */
const KEEPS_THE_CODE = /^--(?:python|isolated|prefer-offline)\b/;

/**
 * Whether a launch runs its package and nothing else. `npx -p KNOWN other` names a graded package
 * too, and must not borrow its grade.
 */
export function isPlainLaunch({ source, env }: Target): boolean {
  const { options = [], alongside, unchecked, bin } = source;
  if (unchecked || alongside || Object.keys(env).some(steersLaunch)) return false;
  if (!options.every((option) => KEEPS_THE_CODE.test(option))) return false;
  return !isPackage(source) || bin === undefined || isOwnProgram(source, bin);
}

/** The launch line behind `mcp-trust run ... --`, unless the guard's variables could change it. */
export function withoutGuard(line: string): string {
  const words = /^mcp-trust\s+run\s/.test(line) && splitCommandLine(line) || [];
  const dashes = words.indexOf("--");
  if (dashes < 0) return line;
  try {
    const { env = [], ownEnv } = readGuardFlags(words.slice(2, dashes));
    if (ownEnv || env.some((variable) => steersLaunch(variable.split("=")[0]!))) return line;
  } catch (error) {
    if (error instanceof InputError) return line;
    throw error;
  }
  return splitFirstWord(words.slice(dashes + 1)).map(shellWord).join(" ");
}

function isOwnProgram({ name }: PackageSource, bin: string): boolean {
  const own = normalizePypiName(name.split("/").at(-1)!);
  return !/[\\/]/.test(bin) && [own, `mcp-${own}`].includes(normalizePypiName(programName(bin)));
}
