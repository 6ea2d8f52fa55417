import { stripVTControlCharacters } from "node:util";
import { pathToFileURL } from "node:url";
import { type Behaviour, combined, type Proof } from "../../core/behaviour.ts";
import { messageOf } from "../../core/errors.ts";
import { canonicalJson, isObject, mapStrings } from "../../core/json.ts";
import { isReadOnly, type Surface, type Tool } from "../../core/surface.ts";
import { type Connection, connectStdio } from "../../mcp/client/connection.ts";
import { USUAL_CLIENT } from "../../mcp/client/host_identity.ts";
import { readFinalSurface } from "../../mcp/client/list_changes.ts";
import type { LaunchPlan } from "../sandboxes/launch.ts";
import type { Sandbox } from "../sandboxes/sandbox.ts";
import { settlesWithin } from "../system/signals.ts";
import { type Trial, trialsOf } from "./canaries.ts";
import { CanaryField } from "./canary_field.ts";
import { fileStamps } from "./file_stamps.ts";
import { type ListingOptions, type ObservedLaunch, prepareObserved } from "./observed_launch.ts";

/** For one sandbox. docs/security/limits.md states them. */
const MOST_CALLS = 2000;
const MOST_LAUNCHES = 5;
const MOST_SILENCES_OF_A_TOOL = 2;
const CALL_MS = 5_000;
const PROBE_MS = 90_000;
/** For work that a tool starts and does not wait for. */
const SETTLE_MS = 300;
const REPLY_LENGTH = 20_000;
const MOST_REPLIES_OF_A_TOOL = 20;

interface Call {
  number: number;
  tool: Tool;
  trial: Trial;
}

/** Starts the server afresh in one sandbox, and calls its tools with canaries. */
export async function probeIn(
  plan: LaunchPlan,
  sandbox: Sandbox,
  surface: Surface,
  options: ListingOptions,
): Promise<Behaviour> {
  using prepared = await prepareObserved(plan, sandbox);
  return await new Probe(prepared, surface.tools, options).run();
}

class Probe {
  readonly #waiting: Call[];
  readonly #field: CanaryField;
  readonly #made: Call[] = [];
  readonly #unfinished = new Set<string>();
  readonly #silences = new Map<string, number>();
  readonly #replies = new Map<string, Set<string>>();
  readonly #writes: Behaviour["writes"] = [];
  readonly #changes: Behaviour["changes"] = [];
  readonly #blindSpots: string[] = [];
  readonly #deadline = AbortSignal.timeout(PROBE_MS);

  constructor(
    private readonly prepared: ObservedLaunch,
    tools: readonly Tool[],
    private readonly options: ListingOptions,
  ) {
    // In turns, so that a limit costs each tool its last canaries and no tool all of them.
    const all = tools.flatMap((tool) =>
      trialsOf(tool).map((trial, turn) => ({ tool, trial, turn }))
    )
      .sort((a, b) => a.turn - b.turn);
    for (const { tool } of all.slice(MOST_CALLS)) this.#unfinished.add(tool.name);
    this.#waiting = all.slice(0, MOST_CALLS).map((call, number) => ({ ...call, number }));
    const names = this.#waiting.map(({ tool }) => tool.name);
    this.#field = new CanaryField(prepared, names);
    prepared.watch.claim = (entry) => this.#field.claim(entry);
  }

  async run(): Promise<Behaviour> {
    for (let launch = 0; launch < MOST_LAUNCHES && this.#canGoOn(); launch++) {
      if (!await this.#session()) break;
    }
    for (const { tool } of this.#waiting) this.#unfinished.add(tool.name);
    const { prepared, options: { redact } } = this;
    const clean = (text: string): string => redact(prepared.restorePaths(text));
    const replies = [...this.#replies].flatMap(([tool, texts]) =>
      [...texts].map((text) => ({ tool, text }))
    );
    const named = <T extends { tool: string | null }>(items: T[] = []): T[] =>
      items.map((item) => ({ ...item, tool: item.tool && clean(item.tool) }));
    const proved = (proofs: Proof[]): Proof[] =>
      named(proofs).map((proof) => ({ ...proof, evidence: clean(proof.evidence) }));
    const { attempts, leaks, blindSpots } = prepared.seen(redact);
    const unfinished = [...this.#unfinished].map(clean);
    return combined({ blindSpots }, {
      attempts: named(attempts),
      leaks: named(leaks),
      proofs: proved(this.#field.proofs),
      escapes: proved(this.#field.escapes),
      replies: named(replies),
      writes: named(this.#writes),
      changes: this.#changes.map((change) => ({
        ...change,
        name: clean(change.name),
        definition: mapStrings(change.definition, clean),
      })),
      blindSpots: this.#blindSpots,
      runs: [{ mode: prepared.report.mode, calls: this.#made.length, unfinished }],
    });
  }

  #canGoOn(): boolean {
    return this.#waiting.length > 0 && !this.#deadline.aborted;
  }

  /** Calls tools until none is left or the server dies. False if it did not start. */
  async #session(): Promise<boolean> {
    const { prepared, options: { timeoutMs, onProgress, client = USUAL_CLIENT } } = this;
    const signal = AbortSignal.timeout(timeoutMs);
    const roots = [{ uri: pathToFileURL(prepared.dataFolder).href }];
    const answers = { "roots/list": () => ({ roots }) };
    const options = { signal, timeoutMs, answers, client, showsApps: true };
    await using connection = await connectStdio(prepared.launch, options).catch(() => undefined);
    const before = connection && await this.#list(connection);
    if (!before) return false;

    const { ended } = prepared.process!;
    let isAlive = true;
    ended.then(() => isAlive = false);
    onProgress(`probing in ${prepared.report.mode}`);
    const first = this.#made.length;
    while (isAlive && this.#canGoOn()) {
      const call = this.#waiting.shift()!;
      const { name } = call.tool;
      if ((this.#silences.get(name) ?? 0) >= MOST_SILENCES_OF_A_TOOL) continue;
      if (await this.#call(connection, call) && isAlive) continue;
      this.#silences.set(name, (this.#silences.get(name) ?? 0) + 1);
      this.#unfinished.add(name);
    }
    await settlesWithin(ended, SETTLE_MS);
    prepared.watch.collect();
    prepared.watch.tool = null;
    for (const { number } of this.#made.slice(first)) this.#field.lookForFiles(number);

    const after = isAlive ? await this.#list(connection) : undefined;
    if (after) this.#changes.push(...changesBetween(before, after));
    else this.#blindSpots.push("its tools after use, which it did not list");
    return true;
  }

  async #list(connection: Connection): Promise<Tool[] | undefined> {
    const signal = AbortSignal.timeout(this.options.timeoutMs);
    const reading = await readFinalSurface(connection, signal, {
      timeoutMs: this.options.timeoutMs,
      watchIdleness: () => this.prepared.watch.idleness(),
    }).catch(() => undefined);
    this.prepared.watch.collect();
    this.prepared.watch.search(JSON.stringify(reading?.surface ?? ""), "what it lists");
    return reading?.surface.tools;
  }

  /** False if no answer came in time. A refusal is an answer. */
  async #call(connection: Connection, call: Call): Promise<boolean> {
    const { prepared, options: { redact } } = this;
    const { number, tool, trial } = call;
    const watch = prepared.watch;
    const stamps = (): Map<string, string> | undefined =>
      isReadOnly(tool) ? fileStamps(prepared.workspace, this.#field.folder) : undefined;
    const before = stamps();
    const args = trial(this.#field.canaries[number]!);
    this.#field.beforeCall(number, args);
    const signal = AbortSignal.timeout(CALL_MS);
    watch.tool = tool.name;
    this.#made.push(call);
    const reply = await connection.request(
      "tools/call",
      { name: tool.name, arguments: args },
      signal,
    )
      .catch((error) => [messageOf(error), error?.data]);

    const texts = stringsIn(reply);
    const whole = texts.join("\n");
    watch.collect();
    watch.search(whole, "a reply");
    this.#field.afterReply(number, whole);
    for (const [path, stamp] of stamps() ?? []) {
      if (before!.get(path) === stamp) continue;
      this.#writes.push({ tool: tool.name, path: redact(prepared.restorePaths(path)) });
    }
    const kept = this.#replies.get(tool.name) ?? new Set();
    this.#replies.set(tool.name, kept);
    const own = this.#field.without(number, [...new Set(texts)].join("\n"), stringsIn(args));
    const shown = stripVTControlCharacters(redact(prepared.restorePaths(own)));
    if (kept.size < MOST_REPLIES_OF_A_TOOL) kept.add(shown.slice(0, REPLY_LENGTH));
    return !signal.aborted;
  }
}

function stringsIn(value: unknown): string[] {
  if (typeof value === "string") return [value];
  if (Array.isArray(value)) return value.flatMap(stringsIn);
  if (!isObject(value)) return [];
  // A plain key says nothing, but any other may be a path or a sentence.
  const keys = Object.keys(value).filter((key) => !/^\w{1,24}$/.test(key));
  return [...keys, ...Object.values(value).flatMap(stringsIn)];
}

function changesBetween(before: Tool[], after: Tool[]): Behaviour["changes"] {
  const known = new Set(before.map(canonicalJson));
  const [old, current] = [before, after].map((tools) => new Set(tools.map(({ name }) => name)));
  return [
    ...after.filter((tool) => !known.has(canonicalJson(tool))).map((definition) => {
      const { name } = definition;
      return { name, how: old!.has(name) ? "changed" as const : "added" as const, definition };
    }),
    ...[...old!.difference(current!)].map((name) => ({ name, how: "removed" as const })),
  ];
}
