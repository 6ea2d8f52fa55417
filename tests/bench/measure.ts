import { stdout } from "../../cli/runtime/terminal.ts";

/** Runs a command to its end and returns its stdout. Throws on any exit code not in `accept`. */
export async function execute(
  [program, ...args]: string[],
  { accept = [0], ...options }: Deno.CommandOptions & { accept?: number[] } = {},
) {
  const output = await new Deno.Command(program!, { args, stdin: "null", ...options }).output();
  const [text, errors] = [output.stdout, output.stderr].map((bytes) =>
    new TextDecoder().decode(bytes)
  );
  if (!accept.includes(output.code)) throw new Error(`Exit ${output.code}: ${errors}${text}`);
  return text!;
}

/** Median milliseconds of each contender, after a warm-up. They take turns, to share any noise. */
export async function race<Name extends string>(
  contenders: Record<Name, () => unknown>,
  rounds = 7,
  beforeEach?: () => Promise<unknown>,
): Promise<Record<Name, number>> {
  const entries = Object.entries<() => unknown>(contenders).map(([name, work]) => ({
    name,
    work,
    times: [] as number[],
  }));
  for (let round = 0; round <= rounds; round++) {
    for (const { work, times } of entries) {
      if (beforeEach) await beforeEach();
      const start = performance.now();
      await work();
      if (round > 0) times.push(performance.now() - start);
    }
  }
  return Object.fromEntries(
    entries.map(({ name, times }) => [name, times.sort((a, b) => a - b)[times.length >> 1]!]),
  ) as Record<Name, number>;
}

/** Prints a figure, beside its target if it has one. */
export function report(
  what: string,
  value: number,
  unit = "",
  target?: { atMost: number } | { atLeast: number },
) {
  const figure = `${value >= 100 ? Math.round(value) : value.toFixed(2)} ${unit}`;
  const verdict = !target
    ? ""
    : "atMost" in target
    ? `at most ${target.atMost}: ${value <= target.atMost ? "met" : "MISSED"}`
    : `at least ${target.atLeast}: ${value >= target.atLeast ? "met" : "MISSED"}`;
  stdout.print(`${what.padEnd(58)} ${figure.padEnd(12)} ${verdict}`.trimEnd());
}
