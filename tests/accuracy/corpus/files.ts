import { z } from "zod";
import { type Grade, GRADES } from "../../../core/model.ts";

/** What a model, reading a server's text and none of our results, expects of it. */
export interface Label {
  /** The best and the worst acceptable grade. */
  grade_range: [Grade, Grade];
  exec_tools: string[];
  /** Tools that may or may not run code, as far as their text says. They count neither way. */
  maybe_exec_tools: string[];
  why: string;
}

export const labelSchema: z.ZodType<Label> = z.object({
  grade_range: z.tuple([z.enum(GRADES), z.enum(GRADES)]),
  exec_tools: z.array(z.string()).default([]),
  maybe_exec_tools: z.array(z.string()).default([]),
  why: z.string().default(""),
});

/** Data is added in numbered batches, so that the newest can be measured before it was ever seen. */
export const batchSchema: z.ZodType<number> = z.int().positive().default(1);

export const readJson = (path: string): unknown => JSON.parse(Deno.readTextFileSync(path));

export function readLines<Line>(path: string, schema: z.ZodType<Line>): Line[] {
  const lines = Deno.readTextFileSync(path).split("\n").filter((line) => line.trim() !== "");
  return lines.map((line) => schema.parse(JSON.parse(line)));
}
