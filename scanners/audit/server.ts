import { InputError } from "../../core/errors.ts";
import { mapStrings } from "../../core/json.ts";
import type { Problem } from "../../core/model.ts";
import type { ConfigEntry } from "../../core/report/config_entry.ts";
import type { Server } from "../../core/report/server.ts";
import { skip } from "../../core/report/skips.ts";
import { programName } from "../../core/targets/launch_line.ts";
import { labelOf, type Target } from "../../core/targets/target.ts";
import type { ConfigDocument, KeyPath, Place } from "../../core/text/located_document.ts";
import { redactor, redactTokens } from "../../core/text/secrets.ts";
import { changesOf } from "./entry_changes.ts";
import { lookThroughGuard } from "./guard_entry.ts";
import { targetOf, withoutSecrets, withoutValues } from "./hosts/entry_target.ts";
import type { Host } from "./hosts/host.ts";
import { type Reader, withSettings } from "./hosts/switches.ts";
import { secretsWrittenIn } from "./hosts/written_secrets.ts";
import { launchDigest } from "./launch_digest.ts";

/** A config that was read. */
export interface Config {
  file: string;
  host?: Host;
  /** `file` is a config that the user named, in no place where a host would look. */
  scope: "user" | "project" | "file";
  /** Where its relative paths start. */
  folder: string;
  /** Set when the config came with a checkout, which is then all that its servers may be shown. */
  checkout?: string;
  /** It lies above the checkout, and so applies to every project below it. */
  isAbove?: boolean;
  /** The folder of the plugin or extension that it belongs to. */
  extension?: string;
  document: ConfigDocument;
}

export function serverOfTarget(target: Target): Server {
  const names = namesOf(withoutSecrets(target));
  const digest = launchDigest(target, certainSecretsIn(target), (values) => {
    const { args, env } = withoutValues(target, values);
    return [args, env];
  });
  return { name: names.identity, ...names, ...digest, target };
}

/** What may be a setting stays in a digest, so that a change to it is seen. */
function certainSecretsIn(settings: unknown): string[] {
  return secretsWrittenIn(settings).filter(({ isCertain }) => isCertain).map(({ value }) => value);
}

/** The entry's server. Its target holds placeholders where the entry holds secrets. */
export function serverOfEntry(given: ConfigEntry, config: Config, readers: Reader[] = []): Server {
  const { entry, written } = lookThroughGuard(withSettings(given, readers), config.checkout);
  const { connection } = entry;
  const secrets = secretsWrittenIn(entry.written).map(({ value }) => value);
  const hide = redactor(secrets);
  const without = (values: string[]): unknown => mapStrings(written, redactor(values));
  const placeOf = (path: KeyPath): Place => config.document.placeOf([...entry.path, ...path]);
  const { host, scope, folder, checkout, extension, file, document: { value } } = config;
  const project = entry.project ?? (scope === "project" ? folder : null);
  const also = readers.length > 1 && { also_read_by: readers.slice(1).map(({ host }) => host.id) };
  const origin = { host: host?.id ?? null, ...also, scope, project, ...placeOf([]) };
  const changes = changesOf(given, readers, { file, value }, !extension);
  const server = {
    name: entry.name,
    source: "",
    identity: "",
    ...launchDigest(written, certainSecretsIn(written), without),
    checkout,
    config: { origin, entry, placeOf, changes, extension },
  };
  const { offBy } = entry;
  const off = offBy
    ? skip("DISABLED", `"${offBy.key}" in ${offBy.file} turns it off`, "Turn it on to scan it.")
    : skip("DISABLED");
  const unless = (problem?: Problem): Problem | undefined => entry.enabled ? problem : off;
  if (connection.kind === "extension") return { ...server, skipped: unless(skip("EXTENSION")) };
  try {
    if (connection.kind === "invalid") throw new InputError(connection.cause);
    // "." keeps this machine's paths out of results and lock files.
    const workspace = connection.kind === "stdio" && connection.cwd
      ? extension ?? project ?? folder
      : ".";
    const named = targetOf(connection, workspace);
    const target = withoutSecrets(named, secrets);
    return { ...server, ...namesOf(target), target, skipped: unless() };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    const problem = skip("INVALID_ENTRY", redactTokens(hide(error.message)), error.hint);
    return { ...server, skipped: unless(problem) };
  }
}

export function namesOf(target: Target): Pick<Server, "source" | "identity"> {
  const { source } = target;
  if (source.kind === "command") {
    // Any other argument could be a secret that nothing marks as one.
    const script = target.args.find((word, index) =>
      /^[^\s=]+\.(?:[cm]?[jt]s|[jt]sx|py|sh|rb|jar|dll|php)$/i.test(word) ||
      (target.args[index - 1] === "-m" && programName(source.command).startsWith("py"))
    );
    const name = redactTokens([source.command, script].filter(Boolean).join(" "));
    return { source: name, identity: name };
  }
  const label = labelOf(target);
  if ("name" in source) return { source: label, identity: `${source.kind}:${source.name}` };
  const identity = source.kind === "image" ? label.replace(/(?<!^image)[:@][^/]+$/, "") : label;
  return { source: label, identity };
}
