// What an agent is told. A scanned server's sentences never are; its tool names only when plain.
import { mapStrings } from "../../core/json.ts";
import { SEVERITIES } from "../../core/model.ts";
import { REQUIRED_KEYS, type SnapshotServer } from "../../core/snapshots/snapshot.ts";

export const WITHHELD = "(withheld)";
const SHOWN_ITEMS = 20;
/** What any one field of a record may take, as JSON. */
const FIELD_LENGTH = 1000;
const MOST_FIELDS = 32;
const NAME_WORDS = 6;

/** Gives back a harmless text, and `WITHHELD` for any other. */
export type Screen = (text: string) => string;

/** An identifier of a few words. A longer one can spell out an order. */
export function plainName(name: unknown): string {
  const isPlain = typeof name === "string" && /^[\w.:/-]{1,64}$/.test(name) &&
    name.split(/[_.:/-]+|(?<=[a-z])(?=[A-Z])/).length <= NAME_WORDS;
  return isPlain ? name : WITHHELD;
}

/**
 * The findings that matter most, and a count by rule of the rest. Each rule is shown once before
 * any is repeated, threats first, so that many tools with one power cannot hide a verdict's cause.
 */
export function worstOf<T extends { rule_id: string; severity: string; kind?: string }>(
  findings: readonly T[],
): { shown: T[]; omitted?: Record<string, number> } {
  const rank = ({ severity }: T): number => SEVERITIES.findIndex((known) => known === severity);
  if (findings.length <= SHOWN_ITEMS) return { shown: [...findings] };
  const byWeight = findings.toSorted((a, b) =>
    Number(b.kind === "threat") - Number(a.kind === "threat") || rank(a) - rank(b)
  );
  const firsts = [...Map.groupBy(byWeight, ({ rule_id }) => rule_id).values()].map((all) =>
    all[0]!
  );
  const sorted = [...new Set([...firsts, ...byWeight])];
  const rest = [...Map.groupBy(sorted.slice(SHOWN_ITEMS), ({ rule_id }) => plainName(rule_id))];
  return {
    shown: sorted.slice(0, SHOWN_ITEMS),
    omitted: Object.fromEntries(rest.map(([rule, all]) => [rule, all.length])),
  };
}

/** A snapshot's record, with its unknown keys, cut to size and screened. */
export function relayRecord(record: SnapshotServer, screen: Screen): Record<string, unknown> {
  const { findings, evidence, ...rest } = record;
  // A publisher chooses the arguments, and a sentence could be spread over them.
  const { args: _, ...source } = record.source;
  const fields = { ...rest, source };
  const isSuspect = record.verdict === "block" || record.verdict === "review";
  const nameOf = (name: unknown): string => isSuspect ? WITHHELD : plainName(name);
  const { shown, omitted } = worstOf(findings);
  // Without their names, tools are only a column of hashes.
  const shownTools = isSuspect ? 0 : SHOWN_ITEMS;
  const moreTools = Math.max(0, (evidence?.tool_count ?? 0) - shownTools);
  const kept = Object.entries(fields)
    .filter(([key], index) => REQUIRED_KEYS.includes(key) || index < MOST_FIELDS)
    .map(([key, value]) => [key, JSON.stringify([value]).length > FIELD_LENGTH ? WITHHELD : value]);
  return mapStrings({
    ...Object.fromEntries(kept),
    ...isSuspect && { description: WITHHELD },
    findings: shown.map(({ rule_id, title, severity, category, kind, tool }) => (
      {
        rule_id,
        title,
        severity,
        category,
        kind: kind && plainName(kind),
        tool: tool && nameOf(tool),
      }
    )),
    evidence: evidence && {
      tool_count: evidence.tool_count,
      tools: evidence.tools.slice(0, shownTools).map((tool) => ({
        name: plainName(tool.name),
        has_input_schema: tool.has_input_schema,
        input_schema_sha256: tool.input_schema_sha256,
        has_annotations: tool.has_annotations,
      })),
      prompt_count: evidence.prompt_count,
      resource_count: evidence.resource_count,
      schema_hash_algorithm: evidence.schema_hash_algorithm,
    },
    omitted: omitted || moreTools ? { findings: omitted ?? {}, tools: moreTools } : undefined,
  }, screen);
}
