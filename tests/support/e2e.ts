import assert from "node:assert/strict";
import { cli, fixture, folderWith, type RunOptions } from "./cli.ts";

export const PLAIN = fixture("servers/plain/server.js");

/** A server entry for the plain fixture, in flow style. */
export const plain = (args: string[] = [], more = "") =>
  `{ cmd: node, args: ${JSON.stringify([PLAIN, ...args])}, ${more} }`;

/** A test entry that calls a tool, in flow style. */
export const call = (name: string, tool: string, given = "{}", more = "") =>
  `{ name: ${name}, method: tools/call, params: { name: ${tool}, arguments: ${given} }, ${more} }`;

export const suiteOf = (servers: Record<string, string>, ...tests: string[]) =>
  [
    "version: 1",
    "servers:",
    ...Object.entries(servers).map(([name, server]) => `  ${name}: ${server}`),
    "tests:",
    ...tests.map((test) => `- ${test}`),
    "",
  ].join("\n");

/** Runs `e2e -o json`. `errors` holds each result's error by name, undefined for a pass. */
export async function e2eJson(args: string[], options?: RunOptions) {
  const run = await cli(["e2e", "-o", "json", ...args], options);
  assert.notEqual(run.stdout, "", run.stderr);
  const report = JSON.parse(run.stdout);
  // deno-lint-ignore no-explicit-any
  const results: any[] = report.results;
  const errors = Object.fromEntries(results.map(({ name, error }) => [name, error]));
  const failed = results.filter(({ success }) => !success)
    .map(({ server, name, error }) => `${server}: ${name}: ${error}`);
  return { ...run, report, results, errors, failed };
}

/** Runs one suite as `sample.yaml` in a folder of its own. */
export async function runSample(yaml: string, args: string[] = [], env?: Record<string, string>) {
  using folder = folderWith({ "sample.yaml": yaml });
  return await e2eJson(args, { cwd: folder.path, env });
}
