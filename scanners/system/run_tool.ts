import { messageOf } from "../../core/errors.ts";
import { type ProcessGroup, spawnGroup } from "./process_group.ts";
import { settlesWithin } from "./signals.ts";

export interface ToolOutput {
  success: boolean;
  /** Null if it was stopped or could not start. */
  code: number | null;
  stdout: string;
  stderr: string;
}

export interface ToolOptions {
  cwd?: string;
  /** Added to the user's environment. */
  env?: Record<string, string>;
  signal?: AbortSignal;
  input?: string;
  /** Gets each line of both streams, which are then not kept: for long output such as Maven's. */
  onLine?(line: string): void;
}

const DEFAULT_LIMIT_MS = 30_000;
const LONGEST_LINE = 2000;
const DRAIN_MS = 2000;

/**
 * Runs one of the user's own programs, such as `uv`, to its end, and ends whatever it leaves
 * running. Never a server's code: see `spawnServer`.
 */
export async function runTool(
  argv: readonly string[],
  { cwd, env, signal = AbortSignal.timeout(DEFAULT_LIMIT_MS), input = "", onLine }: ToolOptions =
    {},
): Promise<ToolOutput> {
  let group: ProcessGroup;
  try {
    signal.throwIfAborted();
    group = spawnGroup(argv, { cwd, env: { NO_COLOR: "1", ...env }, reap: onLine !== undefined });
  } catch (error) {
    onLine?.(messageOf(error));
    return { success: false, code: null, stdout: "", stderr: messageOf(error) };
  }
  const { child, kill } = group;
  signal.addEventListener("abort", kill);
  // A program need not read its input.
  new Blob([input]).stream().pipeTo(child.stdin).catch(() => {});
  const kept = { stdout: "", stderr: "" };
  const stopReading = new AbortController();
  const read = Promise.allSettled(
    (["stdout", "stderr"] as const).map((name) =>
      child[name].pipeThrough(new TextDecoderStream()).pipeTo(
        onLine
          ? lineSink(onLine)
          : new WritableStream({ write: (text) => void (kept[name] += text) }),
        { signal: stopReading.signal },
      )
    ),
  );
  const { success, code } = await child.status;
  signal.removeEventListener("abort", kill);
  kill();
  // A daemon that left the group can hold the pipes open for good.
  if (!await settlesWithin(read, DRAIN_MS)) stopReading.abort();
  const [stdout, stderr] = [kept.stdout.trim(), kept.stderr.trim()];
  return { success, code: signal.aborted ? null : code, stdout, stderr };
}

/**
 * Runs a system program that only prints and soon ends, such as `cat`. It gets no group of its own,
 * since that takes a copy of this process, which costs more than the program does.
 */
export async function runLister(
  [program, ...args]: readonly string[],
  cwd?: string,
): Promise<Pick<ToolOutput, "success" | "stdout">> {
  try {
    const signal = AbortSignal.timeout(DEFAULT_LIMIT_MS);
    const options = { args, cwd, signal, stdin: "null", stderr: "null" } as const;
    const { success, stdout } = await new Deno.Command(program!, options).output();
    return { success, stdout: new TextDecoder().decode(stdout).trim() };
  } catch {
    return { success: false, stdout: "" };
  }
}

function lineSink(onLine: (line: string) => void): WritableStream<string> {
  let rest = "";
  return new WritableStream({
    write(chunk) {
      const lines = (rest + chunk).split("\n").map((line) => line.slice(0, LONGEST_LINE));
      rest = lines.pop()!;
      for (const line of lines) onLine(line.trimEnd());
    },
    close() {
      if (rest) onLine(rest);
    },
  });
}
