/**
 * `e2e --fuzz`: values.ts makes arguments from a tool's schema, trial.ts makes one call and says
 * what was wrong with it, and this file shrinks each such call and writes it as a test.
 *
 * @module
 */
import { messageOf } from "../../../core/errors.ts";
import { isObject, type JsonObject, mapStrings } from "../../../core/json.ts";
import { clip, plural } from "../../../core/strings.ts";
import { printableJson } from "../../../core/text/printable.ts";
import type { Failure, Report, TestResult } from "../results.ts";
import type { RunOptions } from "../running/runner.ts";
import { sampleOf } from "../suites/samples.ts";
import type { ServerSpec } from "../suites/suite_schema.ts";
import { literally } from "../variables.ts";
import { CALL_MS, type Defect, type FuzzedTool, fuzzedTool, Trials } from "./trial.ts";
import { argumentsFor, Random, simpler } from "./values.ts";

export interface FuzzSettings {
  seed: number;
  /** To each tool. */
  calls: number;
  /** Only tools with this in their names. */
  filter: string;
}

/** `tries` bounds the shrinking, where each try may cost a start or a time-out. */
const KINDS: Record<Defect["kind"], { title: string; tries: number; endsTool?: true }> = {
  crash: { title: "The server crashed", tries: 25, endsTool: true },
  hang: { title: "The server stopped answering", tries: 6, endsTool: true },
  slow: { title: "The call got no reply in time", tries: 4, endsTool: true },
  reply: { title: "The reply cannot be used", tries: 25 },
  output: { title: "The result breaks the tool's outputSchema", tries: 100 },
  accepted: { title: "It accepted arguments that break its inputSchema", tries: 100 },
};
const MOST_DEFECTS_OF_TOOL = 3;
const MOST_LONG_CALLS = 2;
const LONGEST_REFUSAL = 300;

type Outcome = Pick<TestResult, "status" | "failures" | "remark" | "stderr" | "tests">;

export async function fuzz(
  server: string,
  spec: ServerSpec,
  options: Omit<RunOptions, "snapshots"> & FuzzSettings,
): Promise<Report> {
  const { launchers, timeoutMs, mask, filter, onResult } = options;
  const started = performance.now();
  const results: TestResult[] = [];
  const add = (name: string, began: number, outcome: Outcome): void => {
    const durationMs = performance.now() - began;
    const about = { name, server, method: "tools/call", durationMs, response: null };
    results.push(mask.result({ ...about, ...outcome }));
    onResult(results.at(-1)!);
  };
  // A pasted test declares no capabilities, and must meet the same tools.
  await using trials = new Trials(spec, { launchers, timeoutMs, folder: ".", declares: [] });
  const session = await trials.session();
  const { reply, trouble } = await session.send("tools/list", undefined, timeoutMs);
  const tools = [reply?.result?.tools].flat().filter(isObject)
    .filter(({ name }) => String(name).includes(filter));
  if (tools.length === 0) {
    const failure = trouble ?? { title: "There is no tool to call", label: reply.error?.message };
    add("tools/list", started, {
      status: "failed",
      failures: [failure],
      stderr: await session.stderr(),
    });
  }
  for (const tool of tools) {
    const began = performance.now();
    const outcome = await fuzzedTool(tool).then((one) => fuzzTool(one, trials, options))
      .catch((error): Outcome => (
        {
          status: "failed",
          failures: [{ title: "Cannot use its schemas", label: messageOf(error) }],
        }
      ));
    add(String(tool.name), began, outcome);
  }
  return { results, uncalled: [], durationMs: performance.now() - started };
}

async function fuzzTool(
  tool: FuzzedTool,
  trials: Trials,
  { seed, calls }: FuzzSettings,
): Promise<Outcome> {
  const { lost } = await trials.session();
  if (lost) return { status: "failed", failures: [lost] };
  const random = new Random(`${seed} ${tool.name}`);
  const plausible = sampleOf({ ...tool.inputSchema, type: "object" }, 0) as JsonObject;
  const generated = Array.from({ length: calls - 1 }, () => argumentsFor(tool.inputSchema, random));
  const distinct = new Map(
    [plausible, ...generated].map((given) => [JSON.stringify(given), given]),
  );

  const defects = new Map<string, Defect & { isAlone: boolean }>();
  let [made, succeeded, long] = [0, 0, 0];
  let refusal: string | undefined;
  for (const given of distinct.values()) {
    const { defect, ...call } = await trials.call(tool, given);
    made++;
    if (call.succeeded) succeeded++;
    refusal ??= call.refusal;
    if (!defect || defects.has(defect.key)) continue;
    if (await isLongWork(defect, tool, trials)) {
      if (++long === MOST_LONG_CALLS) break;
      continue;
    }
    defects.set(defect.key, await shrunk(defect, tool, trials));
    if (KINDS[defect.kind].endsTool || defects.size === MOST_DEFECTS_OF_TOOL) break;
  }

  const found = [...defects.values()];
  const counts = `${plural(made, "call")}, ${succeeded} succeeded${
    long > 0 ? `, ${long} long` : ""
  }`;
  if (found.length === 0 && succeeded + long === 0) {
    const title = "No call succeeded";
    const help =
      "Only its error handling was tested. It may need --env, --mount, --allow-write or --allow-net, or arguments that only a suite can give.";
    return {
      status: "warned",
      failures: [{ title, label: refusal && clip(refusal, LONGEST_REFUSAL), help }],
    };
  }
  if (found.length === 0) return { status: "passed", failures: [], remark: counts };
  return {
    // A tool may wait for an event on purpose, so one that is only slow does not fail the run.
    status: found.every(({ kind }) => kind === "slow") ? "warned" : "failed",
    failures: found.map(({ kind, label, arguments: actual, isAlone }): Failure => ({
      title: KINDS[kind].title,
      label,
      actual,
      help: isAlone
        ? undefined
        : "This call did not do it again by itself. Earlier calls play a part.",
    })),
    stderr: found.find(({ stderr }) => stderr)?.stderr,
    tests: found.map((defect, index) => testOf(tool.name, defect, index + 1)),
  };
}

/** Whether a late call ends within the whole time-out, or was late only for a large number in it. */
async function isLongWork(
  { kind, arguments: given }: Defect,
  tool: FuzzedTool,
  trials: Trials,
): Promise<boolean> {
  if (kind !== "slow" && kind !== "hang") return false;
  // No number excuses a server that stops answering all else.
  const modest = (_: string, value: unknown): unknown =>
    kind === "slow" && typeof value === "number" ? Math.min(value, 1) : value;
  await trials.session();
  const began = performance.now();
  const { defect } = await trials.call(tool, JSON.parse(JSON.stringify(given), modest), true);
  if (defect?.kind === "slow" || defect?.kind === "hang") return false;
  // A prompt reply to the same call shows that earlier calls had frozen the server.
  return kind === "slow" || performance.now() - began > CALL_MS / 2;
}

/** The simplest call that still shows the defect, and whether it does so a second time. */
async function shrunk(
  first: Defect,
  tool: FuzzedTool,
  trials: Trials,
): Promise<Defect & { isAlone: boolean }> {
  const again = async (given: unknown): Promise<Defect | undefined> => {
    const { defect } = await trials.call(tool, given as JsonObject);
    // Valid arguments say more than invalid ones, so a valid call stays valid.
    return defect?.key === first.key && (defect.isValid || !first.isValid) ? defect : undefined;
  };
  if (!await again(first.arguments)) return { ...first, isAlone: false };
  let best = first;
  let steps = simpler(best.arguments);
  for (let tries = KINDS[first.kind].tries; tries > 0; tries--) {
    const { done, value } = steps.next();
    if (done) break;
    const defect = await again(value);
    if (defect) [best, steps] = [defect, simpler(defect.arguments)];
  }
  return { ...best, isAlone: true };
}

/** JSON is YAML, and keeps a server's text on one line and inside quotes. */
function testOf(tool: string, { kind, arguments: given, isValid }: Defect, number: number): string {
  const json = (value: unknown): string => printableJson(mapStrings(value, literally), 0);
  return [
    `- name: ${printableJson(`${tool} ${kind} ${number}`)}`,
    "  method: tools/call",
    `  params: ${json({ name: tool, arguments: given })}`,
    ...isValid ? [] : ["  expect: { toolError: true }"],
  ].join("\n");
}
