import { isObject } from "../../../core/json.ts";
import { textOf } from "../../../core/surface.ts";

const DEEPEST_SAMPLE = 5;
const BY_FORMAT = new Map([
  ["uri", "https://example.com/"],
  ["url", "https://example.com/"],
  ["email", "user@example.com"],
  ["date", "2026-01-31"],
  ["date-time", "2026-01-31T12:00:00Z"],
  ["uuid", "00000000-0000-4000-8000-000000000000"],
]);

/** The least that a schema asks for. */
export function sampleOf(schema: unknown, depth: number): unknown {
  if (!isObject(schema) || depth > DEEPEST_SAMPLE) return "example";
  const firstOf = (list: unknown): unknown => Array.isArray(list) ? list[0] : undefined;
  const stated = schema.const ?? schema.default ?? firstOf(schema.examples) ?? firstOf(schema.enum);
  if (stated !== undefined && depth > 0) return stated;
  const branch = firstOf(schema.anyOf ?? schema.oneOf ?? schema.allOf);
  if (branch && !schema.type) return sampleOf(branch, depth + 1);
  switch (firstOf([schema.type].flat())) {
    case "object": {
      const required = new Set([schema.required].flat());
      const members = Object.entries(isObject(schema.properties) ? schema.properties : {})
        .filter(([name]) => required.has(name));
      return Object.fromEntries(members.map(([name, child]) => [name, sampleOf(child, depth + 1)]));
    }
    case "array":
      return [sampleOf(schema.items, depth + 1)];
    case "integer":
    case "number":
      return typeof schema.minimum === "number" && Number.isFinite(schema.minimum)
        ? schema.minimum
        : 1;
    case "boolean":
      return false;
    default:
      return BY_FORMAT.get(String(schema.format)) ?? quotedIn(schema.description) ?? "example";
  }
}

/** The first value after "e.g." or "for example". */
function quotedIn(description: unknown): string | undefined {
  return textOf(description).match(/(?:e\.g\.|example|such as)[,: ]{1,3}['"`]([^'"`]{1,80})['"`]/i)
    ?.[1];
}
