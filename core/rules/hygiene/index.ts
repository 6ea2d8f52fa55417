import type { HygieneRule } from "./hygiene_rule.ts";
import { duplicateName } from "./duplicate_name.ts";
import { invalidSchema } from "./invalid_schema.ts";
import { leakPath } from "./leak_path.ts";

export const HYGIENE_RULES: readonly HygieneRule[] = [
  leakPath,
  duplicateName,
  invalidSchema,
];
