import assert from "node:assert/strict";
import { NOT_LAUNCHED } from "../../../core/evidence.ts";
import type { JsonObject } from "../../../core/json.ts";
import { applyPolicy } from "../../../core/policy/apply_policy.ts";
import { policySchema } from "../../../core/policy/policy.ts";
import { POLICY_RULES } from "../../../core/policy/rules/index.ts";
import { type Checked, checkedOf } from "../../../core/report/report.ts";
import type { Example, Rule } from "../../../core/rule.ts";
import { surfaceSchema } from "../../../core/surface.ts";
import { parseDocument } from "../../../core/text/located_document.ts";
import { changedSincePin } from "../../pins/changed_since_pin.ts";
import { changesOf } from "../../pins/changes.ts";
import { pinOf } from "../../pins/pin_of.ts";
import { analyzeWith } from "../../observing/analysis.ts";
import { resultOf } from "../../scan/results.ts";
import { withAuditFindings } from "../findings.ts";
import { entriesOf } from "../hosts/entries.ts";
import { serverOfEntry } from "../server.ts";
import { ENTRY_RULES, HOST_RULES } from "./index.ts";

const document = await parseDocument("{}", "config.json", "json");
const SHELL = {
  name: "run_command",
  description: "Runs a shell command.",
  inputSchema: { properties: { command: { type: "string" } } },
};

function checked(written: unknown, tool: unknown = SHELL, name = "a"): Checked {
  const [entry] = entriesOf({ mcpServers: { [name]: written } });
  const server = serverOfEntry(entry!, {
    file: "config.json",
    scope: "file",
    folder: "/",
    document,
  });
  const surface = surfaceSchema.parse({ tools: [tool] });
  const evidence = { surface, problems: [], sandbox: NOT_LAUNCHED, package: null };
  return checkedOf(
    server,
    resultOf(name, evidence, new Date(0), undefined, analyzeWith(surface)),
    surface,
  );
}

function testExamples(rules: readonly Rule[], judge: (example: Example) => Checked[]) {
  for (const { id, examples } of rules) {
    Deno.test(`${id} flags and passes its examples`, () => {
      const isFlagged = (example: Example) =>
        judge(example).some(({ result }) => result.findings.some(({ rule_id }) => rule_id === id));
      for (const example of examples.flagged) assert(isFlagged(example), JSON.stringify(example));
      for (const example of examples.passed) assert(!isFlagged(example), JSON.stringify(example));
    });
  }
}

const together = (tools: Example) =>
  withAuditFindings(
    (tools as JsonObject[]).map((tool, at) => checked({ command: `s${at}` }, tool, `s${at}`)),
    "/h",
  );

testExamples(ENTRY_RULES, (entry) => withAuditFindings([checked(entry)], "/h"));
testExamples(HOST_RULES, together);
testExamples(POLICY_RULES, (policy) => [
  applyPolicy(
    checked({ command: "npx @acme/shell" }),
    policySchema.parse({ version: 1, ...policy as object }),
    new Date(0),
  ),
]);

Deno.test("changed-since-pin flags and passes its examples", () => {
  const countOf = (example: Example) => {
    const [old, now] = (example as JsonObject[]).map((tool) =>
      pinOf(checked({ command: "a" }, tool), { name: "a" }, [])
    );
    return changesOf(old!, now!).length;
  };
  assert.deepEqual(changedSincePin.examples.flagged.map(countOf), [1]);
  assert.deepEqual(changedSincePin.examples.passed.map(countOf), [0]);
});

Deno.test("of two look-alike names, only the odd one is accused", () => {
  const verdicts = together([{ name: "read_file" }, { name: "r\u0435ad_file" }])
    .map(({ result }) => result.findings.some(({ rule_id }) => rule_id === "look-alike-name"));
  assert.deepEqual(verdicts, [false, true]);
});
