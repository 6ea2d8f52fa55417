import assert from "node:assert/strict";
import { COMMAND_GROUPS } from "../cli/command_table.ts";
import { buildProgram } from "../cli/program.ts";
import { cli, runProgram } from "./support/cli.ts";

Deno.test("bash completes commands, flags and their values", async () => {
  const { stdout: script } = await cli(["completions", "bash"]);
  const offered = async (line: string) => {
    const ask = `COMP_WORDS=(mcp-trust "$@"); COMP_CWORD=$#; _mcp_trust; echo "\${COMPREPLY[*]}"`;
    const run = await runProgram(["bash", "-c", `${script}\n${ask}`, "bash", ...line.split(" ")]);
    return run.stdout.trim();
  };
  assert.equal(await offered("sca"), "scan");
  assert.equal(await offered("snapshot k"), "keygen");
  assert.equal(await offered("scan npm:x --pro"), "--probe");
  assert.equal(await offered("scan --sandbox d"), "deno docker");
  assert.equal(await offered("completions f"), "fish");
});

Deno.test("every command's help has an example, and each example's flags exist", async () => {
  const { loaded } = await buildProgram(() => true);
  const names = Object.values(COMMAND_GROUPS).flat().filter(({ load }) => load);
  assert.equal(loaded.length, names.length);
  for (const [index, { command, definition }] of loaded.entries()) {
    const { name } = names[index]!;
    assert(definition.examples.length > 0, name);
    const flags = command.options.flatMap(({ long, short }) => [long, short]);
    for (const example of definition.examples) {
      assert(example.startsWith(name), example);
      const own = example.split(" -- ")[0]!.replace(/(["']).*?\1/g, "");
      for (const [flag] of own.matchAll(/(?<= )--?[a-z][\w-]*/g)) {
        assert(flags.includes(flag), `${example}: ${flag}`);
      }
    }
  }
});
