import type { SandboxChoice } from "../../../core/model.ts";
import { clip } from "../../../core/strings.ts";
import { printable } from "../../../core/text/printable.ts";
import { redactTokens } from "../../../core/text/secrets.ts";
import { renderEnding, ResultLines } from "../../../mcp/e2e/reports/text.ts";
import { countOf, type Report } from "../../../mcp/e2e/results.ts";
import type { ServerSpec } from "../../../mcp/e2e/suites/suite_schema.ts";
import type { E2eOptions } from "../../../mcp/e2e/workflows/options.ts";
import { machineFor } from "../../../scanners/e2e/machine.ts";
import { permissionsToReach } from "../../flags/login.ts";
import { EXIT } from "../../runtime/command.ts";
import { type Permission, TO_FETCH } from "../../runtime/permissions.ts";
import { stderr, stdout } from "../../runtime/terminal.ts";
import { BatchedLines } from "./_batched_lines.ts";

export interface Flags {
  test?: string;
  output: "text" | "json" | "junit";
  timeout: number;
  logLevel: "warn" | "debug" | "info" | "error";
  raw?: boolean;
  update?: boolean;
  watch?: boolean;
  sandbox?: SandboxChoice;
  mount?: string[];
  allowWrite?: string[];
  allowNet?: string[];
  init?: boolean;
  file?: string;
  conformance?: boolean;
  fuzz?: boolean;
  seed?: number;
  calls?: number;
  protocol?: ServerSpec["protocol"];
  schema?: boolean;
  arg?: string[];
  env?: string[];
  header?: string[];
}

const LEVELS = ["debug", "info", "warn", "error"];
const LONGEST_LOG = 4_000;
const progress = new BatchedLines(stdout);

/** How these flags have servers started, and their progress shown. */
export function optionsOf(flags: Flags): E2eOptions {
  const { sandbox = "none", mount: mounts, allowWrite, allowNet } = flags;
  const lines = new ResultLines(stdout.paint, flags.raw ?? false);
  const warn = (text: string): void =>
    stderr.print(`${stderr.paint("dim", "warn:")} ${printable(text)}`);
  return {
    machine: machineFor({ sandbox, mounts, allowWrite, allowNet, warn }),
    timeoutMs: flags.timeout,
    log(level, server, text): void {
      if (LEVELS.indexOf(level) < LEVELS.indexOf(flags.logLevel)) return;
      progress.flush();
      const hidden = redactTokens(clip(text, level === "debug" ? LONGEST_LOG : 200));
      stderr.print(`${stderr.paint("dim", `${level}:`)} ${printable(`${server}: ${hidden}`)}`);
    },
    onResult(result): void {
      if (flags.output === "text") progress.print(lines.render(result));
    },
  };
}

export function permissionsFor(
  servers: ServerSpec[],
  { allowNet }: Flags,
): Permission[] {
  return servers.flatMap(({ url }): Permission[] =>
    url !== undefined ? permissionsToReach(url) : allowNet ? [...TO_FETCH, "sys"] : [...TO_FETCH]
  );
}

export async function printReport(report: Report, { output }: Flags): Promise<void> {
  progress.flush();
  if (output === "json") {
    stdout.printJson((await import("../../../mcp/e2e/reports/json.ts")).reportJson(report));
  } else if (output === "junit") {
    stdout.print((await import("../../../mcp/e2e/reports/junit.ts")).reportJunit(report));
  } else stdout.print(await renderEnding(report, stdout.paint));
}

export function exitCodeOf(report: Report): number {
  return countOf(report, "failed") > 0 ? EXIT.failed : EXIT.passed;
}
