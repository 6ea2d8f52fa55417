import assert from "node:assert/strict";
import { dirname, join } from "node:path";
import type { ScanResult } from "../../core/model.ts";
import { createScratch, type Scratch } from "../../scanners/system/scratch.ts";

export const ROOT = join(import.meta.dirname!, "../..");
export const fixture = (path: string) => join(ROOT, "fixtures", path);
export const SCRIPTED = fixture("servers/scripted");

export interface RunOptions {
  env?: Record<string, string>;
  cwd?: string;
}

/** The arguments with which Deno runs the command line from source. */
export const FROM_SOURCE = [
  "run",
  "-A",
  `--config=${join(ROOT, "deno.json")}`,
  join(ROOT, "mod.ts"),
];

/** From source, each start first walks every module, so the test tasks build and name a bundle. */
const BUNDLE = Deno.env.get("MCP_TRUST_TEST_BUNDLE");
/** The arguments with which Deno runs the command line under test. */
export const CLI = BUNDLE ? ["run", "-A", "--no-config", BUNDLE] : FROM_SOURCE;

/** The same, after calling `setUp` in that process. It travels as text, so it can close over nothing. */
export function cliAfter<Given>(setUp: (given: Given) => void, given?: Given) {
  const code = encodeURIComponent(`(${setUp})(${JSON.stringify(given)})`);
  return CLI.toSpliced(1, 0, `--preload=data:text/javascript,${code}`);
}

export function freezeClock(now: string) {
  globalThis.Date = new Proxy(Date, {
    construct: (real, given) => Reflect.construct(real, given.length > 0 ? given : [now]),
  });
}

export function spawnProgram([program, ...args]: string[], { env, cwd }: RunOptions = {}) {
  const pipes = { stdin: "null", stdout: "piped", stderr: "piped" } as const;
  return new Deno.Command(program!, { args, env, cwd, ...pipes }).spawn();
}

export async function runProgram(argv: string[], options?: RunOptions) {
  const { code, stdout, stderr } = await spawnProgram(argv, options).output();
  const decoder = new TextDecoder();
  return { code, stdout: decoder.decode(stdout), stderr: decoder.decode(stderr) };
}

export const deno = (args: string[], options?: RunOptions) =>
  runProgram([Deno.execPath(), ...args], options);

/** Starts the real command line in a process of its own. */
export const spawnCli = (args: string[], options?: RunOptions) =>
  spawnProgram([Deno.execPath(), ...CLI, ...args], options);

export async function cli(args: string[], options?: RunOptions) {
  const run = await deno([...CLI, ...args], options);
  assert.doesNotMatch(run.stderr, /^\s+at .*:\d+:\d+/m, "a stack trace reached the user");
  return run;
}

/** Runs `scan --format json`. `result` is the first result. */
export async function scan(args: string[], options?: RunOptions) {
  const run = await cli(["scan", "--format", "json", ...args], options);
  assert.notEqual(run.stdout, "", run.stderr);
  const results: ScanResult[] = JSON.parse(run.stdout).results;
  return { ...run, results, result: results[0]! };
}

export const toolNames = (result: ScanResult) => result.tools.map((tool) => tool.name);

/** A temporary folder holding these files, for a `using` block. */
export function folderWith(files: Record<string, string | Uint8Array> = {}): Scratch {
  const scratch = createScratch();
  for (const [name, content] of Object.entries(files)) {
    const path = join(scratch.path, name);
    Deno.mkdirSync(dirname(path), { recursive: true });
    Deno.writeFileSync(
      path,
      typeof content === "string" ? new TextEncoder().encode(content) : content,
    );
  }
  return scratch;
}

/** The command lines of running processes that contain `marker`. */
export function processesWith(marker: string) {
  const { stdout } = new Deno.Command("ps", { args: ["-Aww", "-o", "args="] }).outputSync();
  return new TextDecoder().decode(stdout).split("\n").filter((line) => line.includes(marker));
}

export async function eventually(condition: () => boolean | Promise<boolean>, what: string) {
  for (let tries = 0; !await condition(); tries++) {
    assert(tries < 600, `gave up waiting for ${what}`);
    await new Promise((resolve) => setTimeout(resolve, 100));
  }
}

/** An HTTP server on loopback, for an `await using` block. */
export function serve(handler: Deno.ServeHandler) {
  const stop = new AbortController();
  const server = Deno.serve(
    { hostname: "127.0.0.1", port: 0, signal: stop.signal, onListen() {} },
    handler,
  );
  return {
    url: `http://127.0.0.1:${server.addr.port}`,
    async [Symbol.asyncDispose]() {
      stop.abort();
      await server.finished;
    },
  };
}
