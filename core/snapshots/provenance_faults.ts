import { isObject, type JsonObject } from "../json.ts";
import {
  CONFINED_MODES,
  NO_LOCAL_PROCESS,
  SCAN_MODES,
  type ScanMode,
  SNAPSHOT_LIMITS,
} from "./snapshot.ts";
import { type Faults, fits, hasKeys, hasRepeats, isLongerThan, isOneOf, isText } from "./values.ts";

const SOURCE_KINDS = ["npm", "pypi", "git", "binary", "remote"];
const SOURCE_KEYS = ["kind", "reference", "env_keys"];

export function sourceFaults({ source, requires_credentials }: JsonObject): Faults {
  if (!hasKeys(source, SOURCE_KEYS)) return { SOURCE_INVALID: true };
  const { kind, reference, env_keys: names } = source;
  return {
    SOURCE_KIND_UNSUPPORTED: !isOneOf(SOURCE_KINDS, kind),
    SOURCE_REFERENCE_INVALID: !isText(reference),
    SOURCE_REFERENCE_LIMIT_EXCEEDED: isText(reference) &&
      isLongerThan(SNAPSHOT_LIMITS.text, reference),
    CREDENTIAL_NAMES_INVALID: !Array.isArray(names) || hasRepeats(names) ||
      !names.every((name) => fits(/^[A-Z_][A-Z0-9_]*$/, name)),
    REQUIRES_CREDENTIALS_MISMATCH: Array.isArray(names) &&
      requires_credentials === (names.length === 0),
  };
}

/** What no two servers may share. Undefined when the source is malformed. */
export function coordinateOf({ source }: JsonObject): string | undefined {
  if (!hasKeys(source, SOURCE_KEYS) || !isOneOf(SOURCE_KINDS, source.kind)) return undefined;
  return isText(source.reference) ? `${source.kind}:${source.reference}` : undefined;
}

export function sandboxFaults({ scan_mode, sandbox }: JsonObject): Faults {
  const isKnown = isOneOf(Object.keys(SCAN_MODES), scan_mode);
  const meant = isKnown ? SCAN_MODES[scan_mode as ScanMode] : undefined;
  return {
    SCAN_MODE_UNSUPPORTED: !isKnown,
    SANDBOX_INVALID: !isObject(sandbox) || !isSandbox(sandbox, fits(/^native-/, scan_mode)),
    SCAN_MODE_SANDBOX_MISMATCH: meant !== undefined && isObject(sandbox) &&
      (!isOneOf(meant.modes, sandbox.mode) || (sandbox.network ?? null) !== meant.network),
  };
}

function isSandbox(sandbox: JsonObject, isNative: boolean): boolean {
  const { mode, network, image = null } = sandbox;
  if (mode === "not_applicable") {
    return sandbox.reason === NO_LOCAL_PROCESS && !("network" in sandbox) && !("image" in sandbox);
  }
  if ("reason" in sandbox) return false;
  if (mode === "unknown") return network === "unknown" && image === null;
  if (!isNative) return mode === "docker" && isOneOf(["none", "unknown"], network) && isText(image);
  if (mode === "none") return network === "unrestricted" && image === null;
  return isOneOf(CONFINED_MODES, mode) && isOneOf(["none", "allowlist"], network) &&
    (image === null || isText(image));
}
