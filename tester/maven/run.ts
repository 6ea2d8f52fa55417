import { dirname } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { CouldNotCheck } from "../../core/errors.ts";
import { clip } from "../../core/strings.ts";
import { redactTokens } from "../../core/text/secrets.ts";
import { findProgram } from "../../scanners/system/machine.ts";
import { runTool } from "../../scanners/system/run_tool.ts";

export interface MavenRun {
  success: boolean;
  /** What Maven said went wrong, without its boilerplate. */
  errors: string[];
}

const MOST_ERRORS = 20;
/** CI set-ups often have Maven put the time, or the thread, before each line. */
const LOG_PREFIX = /^(?:\[?\d[\d:.,TZ+/ -]*\]? )?(?:\[[\w -]+\] )?(?=\[(?:INFO|WARN|ERROR|FATAL))/;
const BOILERPLATE =
  /^(?:$|COMPILATION ERROR|-> \[Help|\[Help \d|To see the full|Re-run Maven|For more information|Please refer to|See |After correcting|mvn <args>)/;

/** MCP_TRUST_MVN can name a wrapper, such as `./mvnw`. */
export function findMaven(): string | undefined {
  return Deno.env.get("MCP_TRUST_MVN") || findProgram("mvn");
}

export function requireMaven(): string {
  const maven = findMaven();
  if (maven) return maven;
  const hint = "Install Maven and a JDK, or set MCP_TRUST_MVN to a wrapper such as ./mvnw.";
  throw new CouldNotCheck("RUNTIME_MISSING", "There is no mvn on PATH", hint);
}

export async function runMaven(
  pom: string,
  args: readonly string[],
  signal: AbortSignal,
  onLine: (line: string) => void = () => {},
): Promise<MavenRun> {
  const errors: string[] = [];
  let [isAfterError, isRepeating] = [false, false];
  let lastLine = "";
  const { code } = await runTool([requireMaven(), "-B", "-ntp", "-f", pom, ...args], {
    cwd: dirname(pom),
    signal,
    onLine(raw) {
      const line = stripVTControlCharacters(raw).replace(LOG_PREFIX, "");
      onLine(line);
      lastLine = line || lastLine;
      const error = line.match(/^\[(?:ERROR|FATAL)\] *(.*)/)?.[1] ?? "";
      // The compiler's explanation follows its error, indented. Maven then repeats them all.
      if (isAfterError && /^ +\S/.test(line)) errors[errors.length - 1] += `; ${line.trim()}`;
      else {
        isRepeating ||= errors.length > 0 && /^Failed to .*Compilation failure/.test(error);
        isAfterError = !isRepeating && errors.length < MOST_ERRORS && !BOILERPLATE.test(error);
        if (isAfterError) errors.push(error);
      }
    },
  });
  if (code === 0) return { success: true, errors: [] };
  if (signal.aborted) return { success: false, errors: ["Maven ran past the time limit"] };
  const tidy = (line: string): string =>
    clip(redactTokens(line.replaceAll(`${dirname(pom)}/`, "").replace(/\/\/[^/\s]*@/g, "//")), 400);
  return { success: false, errors: (errors.length > 0 ? errors : [lastLine]).map(tidy) };
}
