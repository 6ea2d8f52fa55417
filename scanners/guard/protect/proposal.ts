// Proposes a server's grants from its entry and its scan. The user reads them before they apply.
import { basename, dirname, extname } from "node:path";
import { hostsNamed } from "../../../core/contents.ts";
import { InputError } from "../../../core/errors.ts";
import { isObject } from "../../../core/json.ts";
import type { Connection } from "../../../core/report/config_entry.ts";
import type { Checked } from "../../../core/report/report.ts";
import { isReadOnly } from "../../../core/surface.ts";
import { resolveReferences } from "../../audit/hosts/entry_target.ts";
import { variablesIn } from "../../packages/env_files.ts";
import { credentialKindOf } from "../../sandboxes/hooks/credentials.ts";
import { splitHost } from "../../sandboxes/network/host_grants.ts";
import { isWithin, statOf } from "../../system/files.ts";
import { absolutePath, homeFolder } from "../../system/machine.ts";
import { ownPaths } from "../guarded.ts";
import { pathIn } from "../named_paths.ts";
import { isProtected, realPathOf } from "../protected_paths.ts";

/** One option of `run`, and why the server is thought to need it. */
export interface Proposed {
  option: "--mount" | "--allow-write" | "--allow-net" | "--env";
  value: string;
  reason: string;
}

export interface Proposal {
  grants: Proposed[];
  /** What the server may need, but was not given. */
  notes: string[];
}

type Stdio = Extract<Connection, { kind: "stdio" }>;

const DATA_FILE = /^\.(?:db|duckdb|sqlite3?|jsonl?|ndjson|log|csv|md|txt)$/i;
const READ_ONLY_NAME = /credential|config|setting|cert|key|secret|account/i;
const USUAL_PORTS: Record<string, number> = { "redis:": 6379, "amqp:": 5672, "bolt:": 7687 };
/** A package that names more hosts than this is listing them, not using them. */
const MOST_NAMED_HOSTS = 12;

export function proposalFor(checked: Checked, connection: Stdio): Proposal {
  const notes: string[] = [];
  const paths = pathGrants(checked, connection, notes);
  const usesFiles = checked.result.tools.some(({ capabilities }) =>
    capabilities.some(({ kind }) => kind === "fs_read" || kind === "fs_write")
  );
  if (usesFiles && paths.length === 0) {
    notes.push(
      "Its tools work on files, but it will see none of yours. To give it a folder, add --allow-write FOLDER or --mount FOLDER before the -- in its entry.",
    );
  }
  const grants = [
    ...paths,
    ...hostGrants(checked, connection, notes),
    ...variableGrants(checked, connection, notes),
  ];
  const distinct = Map.groupBy(grants, ({ option, value }) => `${option} ${value}`);
  return { grants: [...distinct.values()].map(([first]) => first!), notes };
}

/** The server's own arguments and variables, as the entry spells them. */
function settingsOf({ server }: Checked, { words, env }: Stdio): [text: string, reason: string][] {
  const count = server.target!.args.length;
  return [
    ...words.slice(Math.max(1, words.length - count)).map(({ text }) => [text, "in its arguments"]),
    ...Object.entries(env).filter(([name]) => !/^(?:PATH|HOME|PYTHONPATH)$/.test(name))
      .map(([name, value]) => [value ?? "", `in ${name}`]),
  ] as [string, string][];
}

function pathGrants(checked: Checked, connection: Stdio, notes: string[]): Proposed[] {
  const { server: { target, checkout, config }, surface } = checked;
  const workspace = config!.origin.project ?? Deno.cwd();
  const cwd = absolutePath(target!.source.cwd ?? ".");
  const onlyReads = surface?.tools.every(isReadOnly);
  return settingsOf(checked, connection).flatMap(([text, reason]): Proposed[] => {
    const named = pathIn(
      resolveReferences(text.replace(/^(?:sqlite|file):\/{2,3}(?=\/)/, ""), workspace),
      cwd,
    );
    if (!named || /\.(?:[cm]?[jt]s|py|sh|jar)$/i.test(named.path)) return [];
    const { path, before } = named;
    const spelt = text.slice(before.length).replace(/^(?:sqlite|file):\/{2,3}(?=\/)/, "");
    const skip = (why: string): [] => (notes.push(`${spelt} is not granted: ${why}.`), []);
    if (checkout && !isWithin(path, checkout)) return skip("it lies outside the checkout");
    const info = statOf(path);
    const isSetting = credentialKindOf(path) ||
      READ_ONLY_NAME.test(reason + before + basename(path));
    const isData = info?.isDirectory || (!isSetting && DATA_FILE.test(extname(path)));
    const grant = (
      option: Proposed["option"],
      value: string,
    ): Proposed[] => [{ option, value, reason }];
    if (onlyReads || !isData || isProtected(path, ownPaths())) {
      return info ? grant("--mount", spelt) : skip("it does not exist");
    }
    if (info?.isDirectory) return grant("--allow-write", spelt);
    // Databases keep journals beside their file, and others replace it with a new one.
    const folder = dirname(path);
    const isOwnFolder = !isWithin(homeFolder(), folder) && !isProtected(folder, ownPaths());
    if (isOwnFolder && statOf(folder)) return grant("--allow-write", dirname(spelt));
    return info ? grant("--allow-write", spelt) : skip("create it first, or give it a folder");
  });
}

function hostGrants(checked: Checked, connection: Stdio, notes: string[]): Proposed[] {
  const { result, surface } = checked;
  const set = settingsOf(checked, connection).flatMap(([text, reason]) => {
    const url = URL.parse(text.match(/[a-z][\w+]*:\/\/\S+/i)?.[0] ?? "");
    const port = url?.port || USUAL_PORTS[url?.protocol ?? ""];
    const host = url?.hostname ? `${url.hostname}${port ? `:${port}` : ""}` : undefined;
    return host ? [[host, reason]] : /HOST(?:NAME)?$/i.test(reason) ? [[text, reason]] : [];
  });
  const tried = (result.observed?.attempts ?? []).filter(({ kind }) => kind === "host")
    .map(({ what }) => [what.replace(/:443$/, ""), "tried when it started"]);
  for (const [host] of tried.filter(([host]) => isLocal(host!) && isHost(host!))) {
    if (set.some(([given]) => given === host || host!.startsWith(`${given}:`))) continue;
    notes.push(`It tried this machine or its network. If you mean it to, add --allow-net ${host}.`);
  }
  const opensAny = result.tools.find(({ capabilities }) =>
    capabilities.some(({ kind }) => kind === "net_open")
  );
  const isClosed = surface?.tools.every(({ annotations }) =>
    isObject(annotations) && annotations.openWorldHint === false
  );
  const named = result.contents && !isClosed && !opensAny ? hostsNamed(result.contents) : [];
  if (named.length > MOST_NAMED_HOSTS) {
    notes.push(`Its code names ${named.length} hosts. \`mcp-trust denials\` shows those it uses.`);
  }
  const chosen = [
    ...tried,
    ...named.length > MOST_NAMED_HOSTS ? [] : named.map((host) => [host, "named in its code"]),
  ];
  return [
    ...set,
    ...opensAny ? [["*", `its tool ${opensAny.name} opens any address`]] : [],
    ...chosen.filter(([host]) => !isLocal(host!)),
  ].filter(([host]) => isHost(host!))
    .map(([value, reason]) => ({ option: "--allow-net", value: value!, reason: reason! }));
}

function isHost(text: string): boolean {
  try {
    return Boolean(splitHost(text));
  } catch (error) {
    if (error instanceof InputError) return false;
    throw error;
  }
}

/** Only the user's own settings open this machine or its network. */
function isLocal(host: string): boolean {
  return /^[\d.]+(?::|$)|^\[|^[^.]*$|\.(?:local|localhost|internal)(?::|$)/.test(host);
}

function variableGrants({ result, server }: Checked, { env }: Stdio, notes: string[]): Proposed[] {
  const isName = (name: string): boolean => /^[A-Za-z_]\w*$/.test(name);
  const grant = (reason: string) => (value: string): Proposed => ({
    option: "--env",
    value,
    reason,
  });
  return [
    ...Object.keys(env).filter(isName).map(grant("set in its entry")),
    ...namesInEnvFile(server, notes).filter(isName).map(grant("set in its envFile")),
    ...server.checkout ? [] : result.sandbox.placeholders.map(grant("asked for when it started")),
  ];
}

/** The host reads this file and gives its variables to the guard, which passes on the granted ones. */
function namesInEnvFile({ config, checkout }: Checked["server"], notes: string[]): string[] {
  const { entry: { written }, origin } = config!;
  const project = origin.project ?? Deno.cwd();
  if (!isObject(written) || typeof written.envFile !== "string") return [];
  const file = realPathOf(absolutePath(resolveReferences(written.envFile, project), project));
  if (statOf(file)?.isFile && (!checkout || isWithin(file, checkout))) {
    // The last line of an unquoted key in Base64 looks like a name with no value.
    return variablesIn([file]).filter(([, value]) => /[^=]/.test(value)).map(([name]) => name);
  }
  notes.push("Its envFile was not read. Add --env NAME for each of its variables.");
  return [];
}
