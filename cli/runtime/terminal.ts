import type { Paint, Style } from "../../core/text/paint.ts";
import { printableJson } from "../../core/text/printable.ts";

const STYLES: Record<Style, number> = {
  bold: 1,
  dim: 2,
  red: 31,
  green: 32,
  yellow: 33,
  magenta: 35,
  cyan: 36,
};

/** Standard output or error. Text from a server must go through `printable` first. */
export interface Stream {
  readonly isTerminal: boolean;
  /** Colours text, but only for a terminal and never under NO_COLOR. */
  readonly paint: Paint;
  /** A terminal's width, and otherwise 80. */
  columns(): number;
  write(text: string): void;
  print(line: string): void;
  printJson(value: unknown, indent?: number): void;
}

function streamOf(file: typeof Deno.stdout): Stream {
  const isTerminal = file.isTerminal();
  const write = (text: string): void => {
    let bytes = new TextEncoder().encode(text);
    try {
      while (bytes.length > 0) bytes = bytes.subarray(file.writeSync(bytes));
    } catch (error) {
      // A reader such as `head` has seen enough.
      if (!(error instanceof Deno.errors.BrokenPipe)) throw error;
    }
  };
  return {
    isTerminal,
    paint: (style, text) =>
      isTerminal && !Deno.noColor ? `\x1b[${STYLES[style]}m${text}\x1b[0m` : text,
    columns: () => (isTerminal && Deno.consoleSize().columns) || 80,
    write,
    print: (line) => write(`${line}\n`),
    printJson: (value, indent) => write(`${printableJson(value, indent)}\n`),
  };
}

export const stdout: Stream = streamOf(Deno.stdout);
export const stderr: Stream = streamOf(Deno.stderr);
