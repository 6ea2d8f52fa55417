import { z } from "zod";
import { GRADES } from "../../core/model.ts";

const grade = z.enum(GRADES);
const verdict = z.enum(["block", "review", "clear"]);
const transparency = z.enum(["high", "medium", "low"]);
const words = z.array(z.string());
const query = z.string().max(4096).optional();

// A misspelt filter or a separate `version` must not be dropped in silence.
export const ListInput = z.strictObject({
  query: query.describe("Words that the name, description or package must contain"),
  max_grade: grade.optional().describe("Only this grade or one with less power; A has the least"),
  verdict: verdict.optional().describe("Only servers with this verdict"),
  transparency: transparency.optional().describe("Only servers with this transparency"),
  requires_credentials: z.boolean().optional().describe("Only servers that need, or need no, key"),
  fresh_only: z.boolean().optional().describe("Leave out stale grades"),
  limit: z.int().min(1).max(256).default(50).describe("How many to return"),
  offset: z.int().min(0).default(0).describe("The next_offset of the page before"),
});

export const ServerInput = z.strictObject({
  slug: query.describe("A slug from list_servers"),
  package: query.describe(
    "npm:NAME, pypi:NAME, an endpoint or an MCP Registry name; may have a version",
  ),
  command: query.describe("The launch line from a host's config, such as: npx -y NAME@1.2.3"),
  args: z.array(z.string().max(4096)).max(256).optional()
    .describe("With command: its arguments, if the config lists them apart"),
});

export const ToolsInput = z.object({
  tools: z.array(z.looseObject({ name: z.string() })).max(2048)
    .describe("The whole tools array of a tools/list result, unchanged"),
  instructions: z.string().optional().describe("The instructions that the server sent, if any"),
});

// An answer is a result or an error object, so its schema can require no key.
const row = {
  slug: z.string(),
  name: z.string(),
  grade: z.enum([...GRADES, "unknown"]),
  verdict: verdict.describe("Absent if threats were not looked for"),
  transparency,
  danger_score: z.number(),
  requires_credentials: z.boolean(),
  scanned_at: z.string(),
  scan_age_days: z.number(),
  stale: z.boolean(),
};
const refused = { catalog: z.string(), error_code: z.string(), reason_codes: words };
const findings = z.array(
  z.looseObject({ rule_id: z.string(), title: z.string(), severity: z.string() }),
);

export const ListOutput = z.looseObject({
  server_count: z.number(),
  servers: z.array(z.looseObject(row).partial()),
  total: z.number(),
  next_offset: z.number(),
  ...refused,
}).partial();

export const ServerOutput = z.looseObject({
  ...row,
  findings,
  match: z.object({
    same_version: z.boolean().nullable(),
    same_arguments: z.boolean().nullable(),
    note: z.string(),
  }),
  error: z.string(),
  scan_command: z.string(),
  near_matches: words,
  known_slugs: words,
  ...refused,
}).partial();

export const ToolsOutput = z.looseObject({
  status: z.enum(["graded", "unknown"]),
  grade: grade.nullable(),
  verdict: verdict.nullable(),
  transparency: transparency.optional(),
  summary: z.string().optional(),
  findings: findings.optional(),
  reason_codes: words.optional(),
});

export const MethodologyOutput = z.object({ result: z.string() });
