import { Command } from "commander";
import { VERSION } from "../core/version.ts";
import { COMMAND_GROUPS } from "./command_table.ts";
import type { CommandDefinition } from "./runtime/command.ts";
import { stderr, stdout } from "./runtime/terminal.ts";

export interface Program {
  program: Command;
  loaded: { command: Command; definition: CommandDefinition }[];
}

/** The tree of commands. Only those whose words pass `wanted` are loaded and get their options. */
export async function buildProgram(wanted: (path: string[]) => boolean): Promise<Program> {
  const program = new Command("mcp-trust")
    .description("Find out what an MCP server can do to you, before you connect it.")
    .version(VERSION)
    .exitOverride()
    .helpCommand(false)
    .addHelpText(
      "after",
      examplesOf(["scan -- npx -y @modelcontextprotocol/server-memory", "audit"]),
    )
    .configureOutput({
      writeOut: (text) => stdout.write(text),
      writeErr: (text) => stderr.write(text),
      // Commander would ask `process.stdout`, which is slow to set up.
      getOutHelpWidth: () => stdout.columns(),
      getOutHasColors: () => false,
      // Commander quotes an unknown option whole, and its value may be a token.
      outputError: (text, write) => write(text.replace(/(unknown option '[^=']*)=[^]*'/, "$1'")),
    });
  const loaded: Program["loaded"] = [];
  for (const [heading, entries] of Object.entries(COMMAND_GROUPS)) {
    for (const { name, summary, load } of entries) {
      const path = name.split(" ");
      const parent = path.length === 1
        ? program.commandsGroup(`${heading}:`)
        : program.commands.find((command) => command.name() === path[0])!;
      const command = parent.command(path.at(-1)!).description(summary);
      if (!load) {
        command.helpCommand(false).addHelpText("after", examplesOf([`${name} COMMAND --help`]));
      }
      if (!load || !wanted(path)) continue;
      const definition = (await load()).default;
      definition.define(command);
      command.addHelpText("after", examplesOf(definition.examples));
      loaded.push({ command, definition });
    }
  }
  return { program, loaded };
}

function examplesOf(examples: readonly string[]): string {
  return ["\nExamples:", ...examples.map((example) => `  mcp-trust ${example}`)].join("\n");
}
