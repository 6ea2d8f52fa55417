import { plural } from "../../../core/strings.ts";
import { printable } from "../../../core/text/printable.ts";
import { shellWord } from "../../../core/text/shell_word.ts";
import { renderFailure } from "../../../mcp/e2e/reports/failure_text.ts";
import type { ServerSpec } from "../../../mcp/e2e/suites/suite_schema.ts";
import { runConformance, runFuzz, writeStarter } from "../../../mcp/e2e/workflows/one_server.ts";
import { refuseTaken } from "../../../scanners/system/plain_file.ts";
import { EXIT } from "../../runtime/command.ts";
import { keepOnly } from "../../runtime/permissions.ts";
import { stderr, stdout } from "../../runtime/terminal.ts";
import { exitCodeOf, type Flags, optionsOf, permissionsFor, printReport } from "./_settings.ts";

export async function conformance(server: ServerSpec, flags: Flags): Promise<number> {
  const options = optionsOf(flags);
  await import("../../runtime/read_ahead.ts");
  keepOnly(...permissionsFor([server], flags));
  const report = await runConformance(server, options);
  await printReport(report, flags);
  return exitCodeOf(report);
}

export async function fuzz(server: ServerSpec, flags: Flags): Promise<number> {
  const { seed = 1, calls = 50, test: filter = "" } = flags;
  const options = { ...optionsOf(flags), seed, calls, filter };
  await import("../../runtime/read_ahead.ts");
  keepOnly(...permissionsFor([server], flags));
  const report = await runFuzz(server, options);
  await printReport(report, flags);
  return exitCodeOf(report);
}

export async function init(server: ServerSpec, path: string, flags: Flags): Promise<number> {
  refuseTaken(path, "Name another with --file, or remove it.");
  const options = optionsOf(flags);
  keepOnly(...permissionsFor([server], flags), "read", "write");
  const starter = await writeStarter(server, path, options);
  if ("failure" in starter) {
    const context = { server: "the server", stderr: starter.stderr };
    stderr.print(renderFailure(starter.failure, stderr.paint, context));
    return EXIT.failed;
  }

  const { calls, commentedOut, variables } = starter;
  if (flags.output === "json") {
    stdout.printJson({ file: path, calls, commented_out: commentedOut, variables });
    return EXIT.passed;
  }
  stdout.print(printable(`Wrote ${path} with ${plural(calls, "call")} to read-only tools.`));
  if (commentedOut > 0) {
    stdout.print(`${plural(commentedOut, "call")} to other tools: commented out.`);
  }
  const setFirst = variables.length > 0 ? `Set ${variables.join(", ")}, then run` : "Run";
  stdout.print(printable(`${setFirst}: mcp-trust e2e ${path}${sandboxFlagsOf(flags)}`));
  return EXIT.passed;
}

/** A suite runs its commands as written, so running it as confined takes the same options. */
function sandboxFlagsOf({ sandbox = "none", mount, allowWrite, allowNet }: Flags): string {
  if (sandbox === "none") return "";
  const grants = Object.entries({ mount, "allow-write": allowWrite, "allow-net": allowNet })
    .flatMap(([option, values = []]) => values.map((value) => ` --${option} ${shellWord(value)}`));
  return ` --sandbox${sandbox === "auto" ? "" : ` ${sandbox}`}${grants.join("")}`;
}
