/**
 * Puts `mcp-trust run` around the servers of hosts' configs, and takes it off again.
 *
 * proposal.ts works out each server's grants and wrapper.ts the words to add. config_file.ts reads
 * and replaces a config, and edit.ts changes its text. remote_plan.ts and remote_edit.ts add what a
 * remote entry needs.
 *
 * @module
 */
import { CouldNotCheck, InputError } from "../../../core/errors.ts";
import type { Problem } from "../../../core/model.ts";
import { applyGates } from "../../../core/policy/gates.ts";
import type { Checked } from "../../../core/report/report.ts";
import type { Server } from "../../../core/report/server.ts";
import { isUrl, splitFirstWord } from "../../../core/targets/guard_line.ts";
import { type CheckOptions, checkServers } from "../../audit/check_servers.ts";
import { readConfigs } from "../../audit/configs.ts";
import { namedConfig, userConfigs } from "../../audit/discovery.ts";
import { wrapperIn } from "../../audit/guard_entry.ts";
import { type HostId, HOSTS } from "../../audit/hosts/hosts.ts";
import type { LocalTarget } from "../../packages/server_code.ts";
import { findPin, userLockPath } from "../../pins/approvals.ts";
import { pinLaunch } from "../../pins/pin.ts";
import { planLaunch } from "../../sandboxes/launch.ts";
import { isWildcard } from "../../sandboxes/network/host_grants.ts";
import type { ScanOptions } from "../../scan/options.ts";
import { absolutePath } from "../../system/machine.ts";
import { privateHomeOf } from "../folders.ts";
import {
  type ConfigChange,
  editConfig,
  type EntryEdit,
  syntaxOf,
  writtenLine,
} from "./config_file.ts";
import { unwrapped, wrapped } from "./edit.ts";
import { identityGrants } from "./git_identity.ts";
import { moveData, ownDataOf } from "./own_data.ts";
import { type Proposal, proposalFor } from "./proposal.ts";
import { hasKey, remoteEditOf, restorerOf } from "./remote_plan.ts";
import { wrapperOf } from "./wrapper.ts";

export interface EditOptions {
  /** Config files. With none, the user's own are read. */
  configs: string[];
  /** Only the servers of these names. */
  servers?: string[];
  write?: boolean;
}

export interface ProtectOptions extends EditOptions, CheckOptions {
  /** For the guard to use, as given on the command line. */
  lock?: string;
  policy?: string;
  denyTool?: string[];
}

/** What happens to one entry. */
export interface EntryPlan extends Partial<Proposal> {
  name: string;
  file: string;
  /** `skipped` is an entry that this command does not edit. `failed` and `unchecked` did not pass. */
  outcome: "changed" | "unchanged" | "skipped" | "failed" | "unchecked";
  reason?: string;
  source?: string;
  grade?: string | null;
}

export interface Edited {
  entries: EntryPlan[];
  changes: ConfigChange[];
  problems: Problem[];
}

const MANAGED = /^(?:\/etc|\/Library|[a-z]:\\Program(?: Files|Data))[\\/]/i;
const BY_HAND = "put `mcp-trust run --` before its launch line, with its grants before the --";

type Planned = EntryPlan & { edit?: EntryEdit };

export async function protect(options: ProtectOptions): Promise<Edited> {
  const { servers, problems } = await serversOf(options);
  const obstacles = new Map(servers.map((server) => [server, obstacleTo(server, options.remote)]));
  const scanned = await checkServers(servers.filter((one) => !obstacles.get(one)), options);
  const plans: Planned[] = [];
  for (const server of servers) {
    const checked = scanned.find((one) => one.server === server);
    const plan = obstacles.get(server) ?? await planFor(checked!, options).catch((error) => {
      if (!(error instanceof InputError || error instanceof CouldNotCheck)) throw error;
      return { outcome: "unchecked" as const, reason: error.message };
    });
    plans.push({ name: server.name, file: server.config!.origin.file, ...plan });
  }
  return await applied(plans, problems, options);
}

export async function unprotect(options: EditOptions): Promise<Edited> {
  const { servers, problems } = await serversOf(options);
  const plans = servers.flatMap(({ name, config }): Planned[] => {
    const { entry, origin: { file } } = config!;
    const line = writtenLine(entry.written);
    const { run = 0, line: count } = wrapperIn(line) ?? {};
    const byHand: Planned = { name, file, outcome: "skipped", reason: "It was guarded by hand" };
    if (!count || !syntaxOf(file)) return count || entry.guard ? [byHand] : [];
    const after = restorerOf(entry, file, line.slice(run + 1, count - 1));
    if (isUrl(line[count]!) && !after) return [byHand];
    const apply: EntryEdit["apply"] = (text, launch) => unwrapped(text, launch, count);
    const edit = { entry, apply, after, words: line.slice(count) };
    return [{ name, file, outcome: "changed", edit }];
  });
  return await applied(plans, problems, options);
}

async function serversOf(
  { configs, servers: names }: EditOptions,
): Promise<{ servers: Server[]; problems: Problem[] }> {
  const isNamed = configs.length > 0;
  const found = await readConfigs(isNamed ? configs.map(namedConfig) : userConfigs(), isNamed);
  const unknown = names?.find((name) => !found.servers.some((server) => server.name === name));
  if (unknown !== undefined) {
    throw new InputError(
      `No config has a server named "${unknown}"`,
      "See `mcp-trust audit --list`.",
    );
  }
  // Two hosts may read one file.
  const byEntry = Map.groupBy(
    found.servers.filter(({ name }) => names?.includes(name) ?? true),
    ({ config }) => JSON.stringify([Deno.realPathSync(config!.origin.file), config!.entry.path]),
  );
  return { ...found, servers: [...byEntry.values()].map(([first]) => first!) };
}

function obstacleTo(
  { config, skipped, target }: Server,
  takesRemote: boolean | undefined,
): Omit<Planned, "name" | "file"> | undefined {
  const { entry: { written, connection, enabled, guard }, origin: { file }, extension } = config!;
  const line = writtenLine(written);
  const leave = (outcome: EntryPlan["outcome"], reason: string) => ({ outcome, reason });
  if (guard || wrapperIn(line)) return leave("unchanged", "It is guarded already");
  if (!enabled) return leave("skipped", "It is turned off");
  if (!takesRemote && (connection.kind === "remote" || target?.source.kind === "remote")) {
    return leave("skipped", "It is a remote server, which --remote guards too");
  }
  if (connection.kind === "extension") return leave("skipped", "The host supplies it");
  if (skipped || connection.kind === "invalid") return leave("unchecked", skipped!.message);
  const reason = extension
    ? "It comes with a plugin, whose updates replace its config. To guard it, turn it off there and add its entry to a config of your own"
    : MANAGED.test(file)
    ? `Its config is an administrator's, who can ${BY_HAND}`
    : target!.source.kind === "image"
    ? `It runs in a container, to which the guard can open no host. If it needs none, ${BY_HAND}`
    : !syntaxOf(file) && `Its config is YAML, which protect does not edit. To guard it, ${BY_HAND}`;
  if (reason) return leave("skipped", reason);
  const isList = connection.kind === "remote" ||
    splitFirstWord(line).join("\0") === connection.words.map(({ text }) => text).join("\0");
  if (!isList) return leave("unchecked", "Write its command as one word and its args as a list");
}

async function planFor(
  first: Checked,
  options: ProtectOptions,
): Promise<Omit<Planned, "name" | "file">> {
  const { server } = first;
  const { entry } = server.config!;
  const [target, connection] = [server.target!, entry.connection];
  if (target.source.kind === "remote" || connection.kind !== "stdio") {
    return await planRemote(first, options);
  }
  let [scanned, scan]: [Checked, ScanOptions] = [first, options.scan];
  const allowNet = proposalFor(first, connection).grants
    .filter(({ option, reason }) => option === "--allow-net" && reason.startsWith("in "))
    .map(({ value }) => value);
  // It may need the service that the user's own entry names. A checkout's entry opens nothing.
  if (first.result.status === "unknown" && allowNet.length > 0 && !server.checkout) {
    scan = { ...scan, allowNet };
    [scanned] = await checkServers([server], { ...options, scan }) as [Checked];
  }
  const [checked] = await applyGates([scanned], options.gates, new Date()) as [Checked];
  const { source, grade, outcome } = checked.result;
  if (outcome !== "passed") return leftUnguarded(checked);

  const proposal = proposalFor(checked, connection);
  const { code, sandboxes: [{ mode }] } = await planLaunch(target as LocalTarget, {
    ...scan,
    checkout: server.checkout,
  });
  const hosts = proposal.grants.filter(({ option }) => option === "--allow-net");
  if (hosts.some(({ value }) => mode === "docker" || (mode === "deno" && isWildcard(value)))) {
    const reason = `The ${mode} sandbox cannot open just the hosts that it needs`;
    return {
      source,
      grade,
      outcome: "unchecked",
      reason: `${reason}. With --sandbox none its tools are still held to their pin`,
    };
  }
  if (mode === "deno" && proposal.grants.some(({ option }) => option === "--allow-write")) {
    proposal.notes.push(
      "Deno's sandbox cannot keep a hostile server from the git hooks and host configs in a folder that it may write to. The guard can only stop it afterwards.",
    );
  }
  proposal.grants.push(...await identityGrants(checked, proposal.grants));
  const data = code.package && ownDataOf(code);
  const moved = data && !(data.variable in connection.env)
    ? moveData(data, privateHomeOf(server.identity), proposal)
    : undefined;
  const lock = absolutePath(options.lock ?? userLockPath());
  if (options.write && !findPin(lock, target)) {
    const { pin } = await pinLaunch(lock, target, {
      scan: {
        ...scan,
        checkout: server.checkout,
        client: HOSTS[server.config!.origin.host as HostId]?.client,
      },
      gates: options.gates,
    });
    if (!pin) return { source, grade, outcome: "unchecked", reason: "A second scan did not pass" };
  }
  if (options.write) moved?.copy();
  const wrapper = wrapperOf(connection.words[0]!.text, proposal.grants, {
    name: server.name,
    lock: options.lock,
    policy: options.policy,
    denyTool: options.denyTool,
    sandbox: scan.sandbox,
  }, Boolean(server.checkout));
  const words = [...wrapper.flat(), ...writtenLine(entry.written)];
  const edit: EntryEdit = { entry, words, apply: (text, launch) => wrapped(text, launch, wrapper) };
  return { source, grade, outcome: "changed", ...proposal, edit };
}

function leftUnguarded({ result }: Checked): Omit<Planned, "name" | "file"> {
  const { source, grade, outcome, findings, problems } = result;
  const failed = new Set(findings.filter(({ fails }) => fails).map(({ rule_id }) => rule_id));
  return outcome === "failed"
    ? {
      source,
      grade,
      outcome,
      reason: `It fails ${[...failed].join(", ")}. See \`mcp-trust audit\``,
    }
    : {
      source,
      grade,
      outcome: "unchecked",
      reason: `${problems[0]?.message}. ${problems[0]?.hint}`,
    };
}

async function planRemote(
  scanned: Checked,
  options: ProtectOptions,
): Promise<Omit<Planned, "name" | "file">> {
  const { name, target, config } = scanned.server;
  const { entry, origin: { file } } = config!;
  const [checked] = await applyGates([scanned], options.gates, new Date()) as [Checked];
  const { source, grade, outcome, reason_codes } = checked.result;
  // A scan of a config sends none of its secrets.
  const needsItsKey = outcome !== "failed" && reason_codes.includes("AUTHENTICATION_REQUIRED") &&
    hasKey(entry);
  if (outcome !== "passed" && !needsItsKey) return leftUnguarded(checked);
  const edit = remoteEditOf(entry, file, {
    name,
    lock: options.lock,
    policy: options.policy,
    denyTool: options.denyTool,
  }, Boolean(scanned.server.checkout));
  const lock = absolutePath(options.lock ?? userLockPath());
  if (options.write && !needsItsKey && !findPin(lock, target!)) {
    const { pin } = await pinLaunch(lock, target!, { scan: options.scan, gates: options.gates });
    if (!pin) return { source, grade, outcome: "unchecked", reason: "A second scan did not pass" };
  }
  const notes = needsItsKey
    ? ["It needs its key, so it is scanned and pinned when it starts."]
    : [];
  return { source, grade, outcome: "changed", notes, edit };
}

async function applied(
  plans: Planned[],
  problems: Problem[],
  { write = false }: EditOptions,
): Promise<Edited> {
  const changes: ConfigChange[] = [];
  for (const [file, own] of Map.groupBy(plans.filter(({ edit }) => edit), ({ file }) => file)) {
    try {
      changes.push(await editConfig(file, own.map(({ edit }) => edit!), write));
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      for (const plan of own) {
        Object.assign(plan, { outcome: "unchecked", reason: `${error.message}. ${error.hint}` });
      }
    }
  }
  return { entries: plans.map(({ edit: _, ...plan }) => plan), changes, problems };
}
