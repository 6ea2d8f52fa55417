import { CouldNotCheck } from "../../core/errors.ts";
import type { ReasonCode } from "../../core/reasons.ts";
import { clip } from "../../core/strings.ts";
import { missingVariables } from "../../core/targets/placeholders.ts";
import { DAY_MS, formatDuration } from "../../core/text/duration.ts";
import { isSecretName, type Redactor, redactTokens } from "../../core/text/secrets.ts";
import type { ServerCode } from "../packages/program.ts";
import { hiddenCause } from "./hidden_causes.ts";

/** What is known about a stdio server that gave no tool list. */
export interface Symptoms {
  /** Null if it was still running. */
  exitCode: number | null;
  /** The time limit, if that is what ended it. */
  timedOutMs?: number;
  stderr: string;
  /** The hosts that it tried and was refused. */
  hosts?: string[];
  /** Whether it tried to start a program in a sandbox that starts none. */
  wasRefusedProgram?: boolean;
  /** What the protocol client reported. */
  error: string;
  /** Absent if it ran with no sandbox. */
  confined?: ServerCode;
}

const MOST_HOSTS = 3;
const BROKEN_CODE =
  /ERR_MODULE_NOT_FOUND|Cannot find (?:module|package)|ModuleNotFoundError|ImportError|SyntaxError/;
const NETWORK =
  /Requires net access|ECONNREFUSED|ENOTFOUND|EAI_AGAIN|ENETUNREACH|fetch failed|Connection refused|Network is unreachable|name resolution/i;
const CREDENTIALS =
  /\b(?:api[ _-]?key|(?<!unexpected )token|credentials?|password|environment variables?|unauthori[sz]ed|authenticat\w+)\b/i;
const ARGUMENT =
  /^\s*usage:|\b(?:missing|required?|provide|specify|expected|least one)\b.{0,60}\b(?:arguments?|options?|director(?:y|ies)|path|url|connection string)\b|\barguments?\b.{0,40}\b(?:required|missing)\b/im;

/** Tells the usual ways of not starting apart, since each needs something else from the user. */
export function diagnose(symptoms: Symptoms): CouldNotCheck {
  const { exitCode, timedOutMs, stderr, hosts = [], error, confined } = symptoms;
  const opening = exitCode !== null
    ? `It exited with code ${exitCode}`
    : timedOutMs !== undefined
    ? `It gave no answer in ${formatDuration(timedOutMs)}`
    : `Connecting failed (${clip(error, 300)})`;
  const because = (code: ReasonCode, cause: string = ""): CouldNotCheck =>
    new CouldNotCheck(code, opening + cause);

  const hidden = confined && exitCode !== null && hiddenCause(stderr, confined);
  if (hidden) return hidden;
  if (BROKEN_CODE.test(stderr)) {
    return new CouldNotCheck("CRASHED", `${opening}: its code does not load`, loadHint(confined));
  }
  const refused = hosts.length === 0 ? undefined : new CouldNotCheck(
    "NEEDS_NETWORK",
    `${opening} after trying to reach ${hosts.slice(0, MOST_HOSTS).join(", ")}`,
    networkHint(hosts),
  );
  if (NETWORK.test(stderr)) {
    return refused ?? because("NEEDS_NETWORK", " after trying to use the network");
  }
  if (exitCode === null) {
    return timedOutMs === undefined ? because("PROTOCOL_ERROR") : refused ?? because("TIMEOUT");
  }
  const missing = missingVariables(stderr);
  if (missing.some(isSecretName) || (missing.length > 0 && !ARGUMENT.test(stderr))) {
    return because("NEEDS_CREDENTIALS", `, asking for ${missing.slice(0, 3).join(", ")}`);
  }
  if (ARGUMENT.test(stderr)) return because("NEEDS_ARGUMENT", ", asking for an argument");
  if (CREDENTIALS.test(stderr)) return because("NEEDS_CREDENTIALS", ", asking for credentials");
  if (!refused && (symptoms.wasRefusedProgram || /Requires ffi access/.test(stderr))) {
    const hint = "Scan it with --sandbox bwrap or docker, which confine those too.";
    const message =
      `${opening}: it needs a subprocess or native code, which Deno's sandbox refuses`;
    return new CouldNotCheck("CRASHED", message, hint);
  }
  return refused ?? because("CRASHED", " before listing its tools");
}

function loadHint(code?: ServerCode): string {
  if (code && !code.package) {
    return "Install its dependencies and build it. If it loads code from another folder, add --mount FOLDER.";
  }
  const published = Date.parse(code?.release?.published_at ?? "");
  if (!code?.tree || Number.isNaN(published)) {
    return "The package is broken as installed, or does not suit this runtime. Try another version.";
  }
  const dayAfter = new Date(published + DAY_MS).toISOString().slice(0, 10);
  const launcher = code.tree.ecosystem === "npm" ? "npx --before" : "uvx --exclude-newer";
  return `A newer dependency may have broken it. To try those of its day: scan -- ${launcher} ${dayAfter} PACKAGE.`;
}

export function networkHint(hosts: readonly string[]): string {
  const flags = hosts.slice(0, MOST_HOSTS).map((host) => `--allow-net ${host}`).join(" ");
  return `If you trust it with that, add ${flags}.`;
}

const STACK_FRAME = /^\s+at\s|^Stack backtrace:|^\s+\d+: <unknown>|^Node\.js v/;

/** The last lines of stderr that say something, without secrets. */
export function stderrExcerpt(stderr: string, redact: Redactor): string {
  return redactTokens(redact(stderr)).split(/\r?\n/)
    .filter((line) => /\w/.test(line) && !STACK_FRAME.test(line))
    .slice(-8).map((line) => clip(line, 300)).join("\n");
}
