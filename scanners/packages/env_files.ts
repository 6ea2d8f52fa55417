import { parseEnv } from "node:util";
import type { Target } from "../../core/targets/target.ts";
import { steersLaunch } from "../../core/targets/variables.ts";
import { isSecretName } from "../../core/text/secrets.ts";
import { readText, statOf } from "../system/files.ts";
import { requireUnderstood } from "./boundary.ts";

/** A switch, a number or a short word: such a setting can change what a server lists. */
const PLAIN_SETTING = /^(?:\d{1,5}|[a-z][a-z_,-]{0,15})?$/i;

/** Adds the variables of a launch's env files. All but plain settings get placeholders. */
export function withEnvFiles(target: Target, files: readonly string[]): Target {
  const found = variablesIn(files);
  requireUnderstood(
    found.filter(([name]) => steersLaunch(name)).map(([name]) => `${name} in an env file`),
  );
  const added = found.map(([name, value]) => [
    name,
    PLAIN_SETTING.test(value) && !isSecretName(name) ? value : null,
  ]);
  return { ...target, env: { ...Object.fromEntries(added), ...target.env } };
}

/** With their real values, which only a server in use may get. */
export function variablesIn(files: readonly string[]): [name: string, value: string][] {
  return files.filter((file) => statOf(file)?.isFile)
    .flatMap((file) => Object.entries(parseEnv(readText(file)) as Record<string, string>));
}
