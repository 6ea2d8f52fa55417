import { basename, dirname, resolve } from "node:path";
import type { Command } from "commander";
import { InputError } from "../../../core/errors.ts";
import { MIB } from "../../../core/limits.ts";
import { sortedJson } from "../../../core/text/sorted_json.ts";
import { PORTABLE_HOSTS, type PortableHost } from "../../../scanners/portability/intent.ts";
import type { Report } from "../../../scanners/portability/report.ts";
import { readText, statOf } from "../../../scanners/system/files.ts";
import { writeNewFile } from "../../../scanners/system/plain_file.ts";
import { renderChanges } from "../../render/portability_text.ts";
import { oneOf } from "../../runtime/command.ts";
import { keepOnly } from "../../runtime/permissions.ts";
import { stderr, stdout } from "../../runtime/terminal.ts";

const STDOUT = "-";
const LIVE_CONFIGS = /^(?:\.claude\.json|\.?mcp\.json|claude_desktop_config\.json|config\.toml)$/i;

export interface Destinations {
  output: string;
  report?: string;
}

export interface HostFlags extends Destinations {
  host: PortableHost;
}

export function addOutput(command: Command, what: string): Command {
  return command.option("--output <file>", `a new file for ${what}, or - for stdout`, STDOUT);
}

export function addHost(command: Command): Command {
  const host = oneOf("--host <host>", "whose format", PORTABLE_HOSTS, { optional: true });
  return command.addOption(host.makeOptionMandatory());
}

export function addReport(command: Command): Command {
  return command.option("--report <file>", "a new file for the report (default: text on stderr)");
}

/** Gives up what is not needed, and refuses a bad destination before anything is written. */
export function prepare({ output, report }: Destinations): void {
  const files = [output, report ?? STDOUT].filter((path) => path !== STDOUT);
  if (files.length > 0) keepOnly("read", "write");
  else keepOnly("read");
  if (report !== undefined && resolve(output) === resolve(report)) {
    throw new InputError(
      "Cannot write the result and the report to one place",
      "Give --output or --report a file of its own.",
    );
  }
  for (const path of files) {
    const cause = LIVE_CONFIGS.test(basename(path))
      ? "a host would load a file of that name"
      : statOf(path)
      ? "it exists"
      : !statOf(dirname(path))?.isDirectory && "its folder does not exist";
    if (cause) throw cannotWrite(path, cause);
  }
}

export function readInput(file: string): string {
  return readText(file, MIB);
}

export function jsonText(value: unknown): string {
  return `${sortedJson(value, { pretty: true })}\n`;
}

export function deliver(path: string, text: string): void {
  if (path === STDOUT) return stdout.write(text);
  writeNewFile(path, text);
}

/** A loss is never silent: with no file for the report, a person is told. */
export function deliverReport(path: string | undefined, report: Report): void {
  if (path !== undefined) deliver(path, jsonText(report));
  else stderr.print(renderChanges(report, stderr.paint));
}

function cannotWrite(path: string, cause: string): InputError {
  return new InputError(
    `Cannot write "${path}": ${cause}`,
    "Name a new file, such as draft.json, in a folder that exists; review it, then copy it in.",
  );
}
