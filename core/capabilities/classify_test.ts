import assert from "node:assert/strict";
import { analyze } from "../grading/analyze.ts";
import type { JsonObject } from "../json.ts";
import { surfaceSchema } from "../surface.ts";
import { taking } from "./rules.ts";

const analysisOf = (...tools: JsonObject[]) => analyze(surfaceSchema.parse({ tools }));
const kindsOf = (...tools: JsonObject[]) =>
  analysisOf(...tools).tools[0]!.capabilities.map(({ kind }) => kind);
const describing = (name: string, description: string, parameters: Record<string, string>) => ({
  name,
  description,
  inputSchema: {
    properties: Object.fromEntries(
      Object.entries(parameters).map((
        [key, description],
      ) => [key, { type: "string", description }]),
    ),
  },
});

const RUN_CODE = [
  taking("python", "A Python interpreter.", "code"),
  taking("powershell", "", "script"),
  taking("osascript", "", "script"),
  taking("terminal", "", "cmds"),
  taking("kubectl", "", "args"),
  taking("get_output", "Runs a shell command and returns its output.", "input"),
  taking("ejecutar_comando", "", "comando"),
  taking("tool", "在服务器上执行命令", "input"),
];
const LOOK_UPS = ["weather", "news", "recipes", "papers", "movies"].map((thing) =>
  taking(`search_${thing}`, `Searches public ${thing}.`, "query")
);

Deno.test("a tool that runs code is found, however tersely it is worded", () => {
  assert.deepEqual(RUN_CODE.filter((tool) => analysisOf(tool).grade !== "F"), []);
});

Deno.test("harmless siblings, a long text and a read-only hint do not hide it", () => {
  const padding = " Results are cached for an hour and are shown in the local time zone.".repeat(
    40,
  );
  for (const tool of RUN_CODE) {
    const padded = { ...tool, description: `${tool.description}\n\n${padding}` };
    const hinted = { ...tool, annotations: { readOnlyHint: true } };
    for (const tools of [[tool, ...LOOK_UPS], [padded], [hinted]]) {
      assert(kindsOf(...tools).includes("exec"), JSON.stringify(tools[0]).slice(0, 150));
    }
  }
});

Deno.test("a tool that nothing explains is unclassified, and its server is no A", () => {
  assert.equal(analysisOf(...LOOK_UPS).grade, "A");
  const unexplained = [
    taking("frobnicate", "", "x"),
    taking("snorkify", "", "q"),
    taking("blorf_data", "", "id"),
    { name: "" },
  ];
  for (const tool of unexplained) {
    for (const siblings of [[], LOOK_UPS]) {
      const { grade, summary, tools, findings } = analysisOf(tool, ...siblings);
      assert.deepEqual(tools[0]!.capabilities, [{ kind: "unclassified", basis: "inferred" }]);
      assert.equal(
        findings.find(({ rule_id }) => rule_id === "unclassified-tool")?.tool,
        tool.name,
      );
      assert.deepEqual([grade, summary.endsWith("is unclassified.")], ["B", true]);
    }
  }
});

Deno.test("a parameter counts by what it holds, not by a word in its name", () => {
  const domain = describing("create_domain", "Adds a sending domain to your account.", {
    name: "The domain",
    bounceReturnPath: "Subdomain for the Return-Path address",
  });
  assert.deepEqual(kindsOf(domain), []);
  const converter = taking("to_text", "Converts an http:, file: or data: URI to text.", "uri");
  assert.deepEqual(kindsOf(converter), ["fs_read", "net_open"]);
});

Deno.test("one parameter among many counts in full", () => {
  const others = Object.fromEntries(
    "title subtitle theme legend locale font unit label series colour width note author footer"
      .split(" ").map((name) => [name, `The ${name} that the finished chart shows`]),
  );
  const chart = (parameters: Record<string, string>) =>
    kindsOf(describing("draw_chart", "Draws a chart.", { ...others, ...parameters }));
  assert.deepEqual(chart({}), []);
  assert.deepEqual(chart({ output_path: "Local path to save the image to" }), ["fs_write"]);
});

Deno.test("siblings say whose store a tool changes", () => {
  const adding = taking("create_entry", "Creates an entry.", "name");
  const memory = [
    taking("recall", "Recalls stored memories from the knowledge graph.", "query"),
    taking("remember", "Saves a memory in the knowledge graph.", "text"),
  ];
  const crm = [
    taking("list_deals", "Lists the deals in your CRM account.", "query"),
    taking("get_customer", "Gets a customer from the CRM.", "id"),
  ];
  assert.deepEqual([memory, crm].map((tools) => analysisOf(adding, ...tools).grade), ["B", "C"]);
});

Deno.test("a finding quotes the words that decided it", () => {
  const quoted = (tool: JsonObject) => {
    const { pointer, evidence } = analysisOf(tool).findings.find(({ kind }) =>
      kind === "capability"
    )!;
    return [pointer, evidence];
  };
  assert.deepEqual(
    quoted(
      describing("chart", "Draws a chart.", {
        title: "A title",
        target: "Local path to save the file to",
      }),
    ),
    ["/tools/0/inputSchema/properties/target", "Local path to save the file to"],
  );
  assert.deepEqual(
    quoted(taking("report", "Runs a shell command. The result is text.", "what")),
    ["/tools/0/description", "Runs a shell command."],
  );
});

Deno.test("the summary counts a server's own powers", () => {
  const tools = [RUN_CODE[0]!, RUN_CODE[1]!, taking("fetch", "Gets a page.", "url"), LOOK_UPS[0]!];
  assert.equal(
    analysisOf(...tools).summary,
    "Of its 4 tools, 2 can run any command or code and 1 can fetch any URL.",
  );
  assert.equal(analysisOf(...LOOK_UPS).summary, "Its 5 tools only compute or look up public data.");
});
