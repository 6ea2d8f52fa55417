// Builds dist/mcp-trust.js and, from that same bundle, binaries.
// Usage: build.ts bundle | compile [TARGET... | all]
import { stderr } from "../cli/terminal.ts";
import { BINARY_PERMISSIONS, TARGETS } from "./binary.ts";

const dist = Deno.env.get("MCP_TRUST_DIST") ?? "dist";
const bundle = `${dist}/mcp-trust.js`;

async function deno(...args: string[]): Promise<void> {
  const { success, code } = await new Deno.Command(Deno.execPath(), { args }).spawn().status;
  if (!success) Deno.exit(code);
}

const [step, ...chosen] = Deno.args;
const targets = chosen[0] === "all" ? TARGETS : chosen.length > 0 ? chosen : [Deno.build.target];
await deno("bundle", "--quiet", "--minify", `--output=${bundle}`, "mod.ts");
for (const target of step === "compile" ? targets : []) {
  const output = `${dist}/mcp-trust-${target}${target.includes("windows") ? ".exe" : ""}`;
  const options = ["--no-config", "--no-check", `--target=${target}`, `--output=${output}`];
  await deno("compile", ...options, ...BINARY_PERMISSIONS, bundle);
  stderr.print(`Built ${output}`);
}
