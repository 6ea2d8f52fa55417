import { isNode, LineCounter } from "yaml";
import { InputError, messageOf } from "../errors.ts";
import { type KeyPath, parseDocument } from "../text/located_document.ts";
import { syntaxError } from "../text/parse_json.ts";
import { suggestion } from "../text/suggest.ts";
import { readYaml } from "../text/yaml.ts";
import { keysIn, type Policy, policySchema } from "./policy.ts";

interface Parsed {
  value: unknown;
  lineOf(path: KeyPath): number;
}

/** Reads a policy in YAML or JSON. A misspelt key or rule is an error, never a weaker policy. */
export async function parsePolicy(
  text: string,
  file: string,
  ruleIds: readonly string[],
): Promise<Policy> {
  const { value, lineOf } = /\.jsonc?$/i.test(file)
    ? await fromJson(text, file)
    : fromYaml(text, file);
  const refuse = (path: KeyPath, cause: string, hint: string): InputError => {
    const field = path.length > 0 ? ` (${path.join(".")})` : "";
    return new InputError(
      `Cannot use the policy at ${file}:${lineOf(path)}${field}: ${cause}`,
      hint,
    );
  };
  const parsed = policySchema.safeParse(value ?? {});
  if (!parsed.success) {
    const { issues } = parsed.error;
    const issue = issues.find(({ code }) => code === "unrecognized_keys") ?? issues[0]!;
    const path = issue.path as KeyPath;
    if (issue.code !== "unrecognized_keys") {
      throw refuse(path, issue.message, "docs/users/policy.md describes each field.");
    }
    const key = issue.keys[0]!;
    throw refuse(
      [...path, key],
      "unknown key",
      suggestion(key, keysIn(path[0])),
    );
  }
  for (const [index, rule] of parsed.data.denied_rules.entries()) {
    if (ruleIds.includes(rule)) continue;
    throw refuse(["denied_rules", index], `there is no rule "${rule}"`, suggestion(rule, ruleIds));
  }
  return parsed.data;
}

async function fromJson(text: string, file: string): Promise<Parsed> {
  const { value, placeOf } = await parseDocument(text, file, "json");
  return { value, lineOf: (path) => placeOf(path).line };
}

function fromYaml(text: string, file: string): Parsed {
  const lines = new LineCounter();
  const refuse = (cause: string, offset: number = 0): InputError =>
    syntaxError("YAML", file, text, { cause, offset });
  const document = readYaml(text, lines, (_, cause, [start]) => refuse(cause, start));
  const lineOf = (path: KeyPath): number => {
    const node = document.getIn(path, true);
    if (isNode(node) && node.range) return lines.linePos(node.range[0]).line;
    return path.length > 0 ? lineOf(path.slice(0, -1)) : 1;
  };
  try {
    return { value: document.toJS(), lineOf };
  } catch (error) {
    throw refuse(messageOf(error));
  }
}
