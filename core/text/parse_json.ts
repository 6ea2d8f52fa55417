import { getNodeValue, type ParseError, parseTree, printParseErrorCode, visit } from "jsonc-parser";
import type { z } from "zod";
import { InputError } from "../errors.ts";
import { LIMITS } from "../limits.ts";
import { type Slip, slipIn } from "./paste_slips.ts";

/** `file:line:column` of an offset in a text. */
export function placeOf(file: string, text: string, offset: number): string {
  const lines = text.slice(0, offset).split(/\r\n?|\n/);
  return `${file}:${lines.length}:${lines.at(-1)!.length + 1}`;
}

/** Names the place and the cause: a slip of pasting if one is there, or else the parser's own. */
export function syntaxError(
  format: "JSON" | "TOML" | "YAML",
  file: string,
  text: string,
  failure: Omit<Slip, "hint"> & Partial<Slip>,
): InputError {
  const { cause, offset, hint = "Correct the syntax there." } =
    slipIn(text, failure.offset, format === "YAML") ?? failure;
  return new InputError(`Cannot read ${format} at ${placeOf(file, text, offset)}: ${cause}`, hint);
}

/**
 * Parses JSON as people write it, with comments and trailing commas. An error gives the place and
 * never quotes the text, which may hold secrets.
 */
export function parseJson(text: string, file: string): unknown {
  refuseDeepNesting(text, file);
  const errors: ParseError[] = [];
  const tree = parseTree(text, errors, { allowTrailingComma: true });
  const [error] = errors;
  if (error) {
    const cause = printParseErrorCode(error.error).replace(/\B[A-Z]/g, " $&").toLowerCase();
    const hint = "Correct the syntax there, or save the file again if it was cut short.";
    throw syntaxError("JSON", file, text, { cause, hint, offset: error.offset });
  }
  // The parser's objects have no prototype, which keeps a "__proto__" key; cloning keeps it too.
  return structuredClone(getNodeValue(tree!));
}

function refuseDeepNesting(text: string, file: string): void {
  let depth = 0;
  const enter = (offset: number): void => {
    if (++depth <= LIMITS.nesting) return;
    throw new InputError(
      `Cannot read JSON at ${placeOf(file, text, offset)}: nested over ${LIMITS.nesting} levels`,
      "Flatten the value that starts there.",
    );
  };
  const leave = (): void => void depth--;
  visit(text, { onObjectBegin: enter, onArrayBegin: enter, onObjectEnd: leave, onArrayEnd: leave });
}

/** Checks data against a schema; an error names the file and the field. */
export function checked<T>(schema: z.ZodType<T>, data: unknown, file: string, hint: string): T {
  const parsed = schema.safeParse(data);
  if (parsed.success) return parsed.data;
  const issue = parsed.error.issues[0]!;
  const field = issue.path.length > 0 ? ` at /${issue.path.join("/")}` : "";
  throw new InputError(`Cannot use "${file}"${field}: ${issue.message}`, hint);
}
