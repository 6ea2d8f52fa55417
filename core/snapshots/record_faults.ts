import { SLUG, STATUSES } from "../catalog/records.ts";
import { REGISTRY_NAME } from "../catalog/search_keys.ts";
import { dangerScore, DIMENSIONS, gradeOf, transparencyOf, WEIGHTS } from "../grading/rubric.ts";
import { isObject, type JsonObject } from "../json.ts";
import { type Dimensions, GRADES, SEVERITIES } from "../model.ts";
import { SHA256_HEX } from "./formats.ts";
import { sandboxFaults, sourceFaults } from "./provenance_faults.ts";
import { REQUIRED_KEYS, SNAPSHOT_LIMITS } from "./snapshot.ts";
import {
  type Faults,
  fits,
  hasKeys,
  hasRepeats,
  isCount,
  isLongerThan,
  isOneOf,
  isText,
  isTime,
  isUpTo,
} from "./values.ts";

const COUNTS = ["tool_count", "prompt_count", "resource_count"];
const IDENTITY_KEYS = ["ecosystem", "name", "version", "integrity", "tree_digest"];
const CAUSES = ["surface-changed", "engine-changed", "score-moved", "undetermined"];

/** How far a figure rounded to two places can be from the true one. */
const ROUNDING = 0.005;
const SCORE_ROUNDING = DIMENSIONS.reduce((sum, name) => sum + WEIGHTS[name], 1) * ROUNDING;

/** All that can be wrong with one server, taken alone. */
export function recordFaults(server: JsonObject): Faults {
  const { name, description, homepage = null, engine_version, source } = server;
  const { args = [] } = isObject(source) ? source : {};
  return {
    SERVER_REQUIRED_FIELD_MISSING: !hasKeys(server, REQUIRED_KEYS),
    SLUG_INVALID: !fits(SLUG, server.slug),
    SERVER_FIELD_TYPE_INVALID: !isText(name) || !isText(engine_version) ||
      typeof description !== "string" || (homepage !== null && !isText(homepage)) ||
      typeof server.requires_credentials !== "boolean" ||
      !Array.isArray(args) || args.some((word) => typeof word !== "string") ||
      ("registry_name" in server && !fits(REGISTRY_NAME, server.registry_name)),
    SERVER_STRING_LIMIT_EXCEEDED: [name, description, homepage, engine_version]
      .some((text) => isLongerThan(SNAPSHOT_LIMITS.text, text)),
    ENGINE_INVALID: !isOneOf(["mcpaudit", "native"], server.engine),
    SCANNED_AT_INVALID: !isTime(server.scanned_at),
    SCAN_AGE_INVALID: !isUpTo(Infinity, server.scan_age_days),
    GRADE_CHANGE_INVALID: !isGradeChange(server.grade_change, server.grade),
    ...gradeFaults(server),
    ...findingFaults(server.findings),
    ...evidenceFaults(server.evidence),
    ...sourceFaults(server),
    ...sandboxFaults(server),
    ...server.engine === "native" && nativeFaults(server),
  };
}

function gradeFaults(server: JsonObject): Faults {
  const { grade, transparency, danger_score, annotation_coverage, findings } = server;
  const hasCritical = Array.isArray(findings) &&
    findings.some((finding) => isObject(finding) && finding.severity === "critical");
  const around = (figure: unknown): number[] =>
    [-ROUNDING, ROUNDING].map((by) => Number(figure) + by);
  const [isGrade, isScore] = [isOneOf(GRADES, grade), isUpTo(10, danger_score)];
  const isLevel = isOneOf(["high", "medium", "low"], transparency);
  const isCoverage = isUpTo(1, annotation_coverage);
  return {
    GRADE_UNSUPPORTED: !isGrade,
    TRANSPARENCY_UNSUPPORTED: !isLevel,
    DANGER_SCORE_INVALID: !isScore,
    ANNOTATION_COVERAGE_INVALID: !isCoverage,
    DIMENSIONS_INVALID: !dimensionsOf(server),
    GRADE_DANGER_MISMATCH: isGrade && isScore &&
      !around(danger_score).some((score) => gradeOf(score, hasCritical) === grade),
    TRANSPARENCY_COVERAGE_MISMATCH: isLevel && isCoverage &&
      !around(annotation_coverage).some((share) => transparencyOf(share) === transparency),
  };
}

function dimensionsOf({ dimensions }: JsonObject): Dimensions | undefined {
  if (!isObject(dimensions) || !DIMENSIONS.every((name) => isUpTo(10, dimensions[name]))) return;
  return Object.fromEntries(
    DIMENSIONS.map((name) => [name, Number(dimensions[name])]),
  ) as Dimensions;
}

/** What our own engine promises beyond the format. */
function nativeFaults(server: JsonObject): Faults {
  const { danger_score, verdict = null, summary = null, package: scanned = null } = server;
  const dimensions = dimensionsOf(server);
  const isIdentity = isObject(scanned) &&
    IDENTITY_KEYS.every((key) => typeof scanned[key] === "string");
  return {
    DANGER_DIMENSIONS_MISMATCH: dimensions !== undefined && isUpTo(10, danger_score) &&
      Math.abs(dangerScore(dimensions) - Number(danger_score)) > SCORE_ROUNDING,
    NATIVE_FIELD_INVALID: (verdict !== null && !isOneOf(["block", "review", "clear"], verdict)) ||
      (summary !== null && typeof summary !== "string") || (scanned !== null && !isIdentity) ||
      ("status" in server && !isOneOf(STATUSES, server.status)) ||
      ("successor" in server && !isText(server.successor)),
  };
}

function findingFaults(findings: unknown): Faults {
  if (!Array.isArray(findings)) return { FINDINGS_INVALID: true };
  if (findings.length > SNAPSHOT_LIMITS.findings) return { FINDINGS_LIMIT_EXCEEDED: true };
  const isFinding = (finding: unknown): boolean =>
    isObject(finding) && [finding.rule_id, finding.title, finding.category].every(isText) &&
    isOneOf(SEVERITIES, finding.severity);
  return { FINDING_INVALID: !findings.every(isFinding) };
}

function evidenceFaults(evidence: unknown): Faults {
  if (evidence === null) return {};
  if (!hasKeys(evidence, [...COUNTS, "tools", "schema_hash_algorithm"])) {
    return { EVIDENCE_INVALID: true };
  }
  const { tools, tool_count } = evidence;
  const isTooMany = Array.isArray(tools) && tools.length > SNAPSHOT_LIMITS.tools;
  const areTools = Array.isArray(tools) && tool_count === BigInt(tools.length) &&
    tools.every(isTool) && !hasRepeats(tools.map(({ name }) => name));
  return {
    TOOLS_LIMIT_EXCEEDED: isTooMany,
    EVIDENCE_INVALID: !COUNTS.every((key) => isCount(evidence[key])) ||
      evidence.schema_hash_algorithm !== "sha256" || !(isTooMany || areTools),
  };
}

function isTool(tool: unknown): boolean {
  if (!isObject(tool) || !isText(tool.name)) return false;
  const { has_input_schema, input_schema_sha256, has_annotations } = tool;
  return typeof has_annotations === "boolean" && typeof has_input_schema === "boolean" &&
    (has_input_schema ? fits(SHA256_HEX, input_schema_sha256) : input_schema_sha256 === null);
}

function isGradeChange(change: unknown, grade: unknown): boolean {
  if (!isObject(change)) return change === null;
  const { previous_grade, current_grade } = change;
  return isTime(change.changed_at) && isOneOf(GRADES, previous_grade) &&
    isOneOf(GRADES, current_grade) && previous_grade !== current_grade && current_grade === grade &&
    isOneOf(CAUSES, change.cause) &&
    isOneOf(["changed", "unchanged", "unknown"], change.surface_comparison);
}
