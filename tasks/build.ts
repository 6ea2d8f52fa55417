// Builds dist/bundle/ and, from that same bundle, binaries.
// Usage: build.ts bundle | compile [TARGET... | all]
import { rmSync } from "node:fs";
import { stderr } from "../cli/runtime/terminal.ts";
import { V8_FLAGS } from "../scanners/system/self_command.ts";
import { BINARY_PERMISSIONS, TARGETS } from "./binary.ts";
import { bundleInto, deno } from "./bundle.ts";

const dist = Deno.env.get("MCP_TRUST_DIST") ?? "dist";
const bundle = `${dist}/bundle`;

const [step, ...chosen] = Deno.args;
const targets = chosen[0] === "all" ? TARGETS : chosen.length > 0 ? chosen : [Deno.build.target];
rmSync(bundle, { recursive: true, force: true });
await bundleInto(bundle, async () => {
  for (const target of step === "compile" ? targets : []) await compile(target);
});

async function compile(target: string): Promise<void> {
  const output = `${dist}/mcp-trust-${target}${target.includes("windows") ? ".exe" : ""}`;
  const options = [
    "--no-config",
    "--no-check",
    V8_FLAGS,
    `--target=${target}`,
    `--output=${output}`,
  ];
  // A binary would keep its code cache in the shared temporary folder, and trust what it finds there.
  await deno("compile", "--no-code-cache", ...options, ...BINARY_PERMISSIONS, `${bundle}/mod.js`);
  stderr.print(`Built ${output}`);
}
