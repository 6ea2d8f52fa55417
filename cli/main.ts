import { Command, CommanderError } from "commander";
import { CouldNotCheck, InputError, messageOf } from "../core/errors.ts";
import { printable } from "../core/printable.ts";
import { REASONS } from "../core/reasons.ts";
import { redactTokens } from "../core/secrets.ts";
import { VERSION } from "../core/version.ts";
import { type CommandDefinition, EXIT } from "./command.ts";
import { COMMAND_GROUPS } from "./command_table.ts";
import { stderr, stdout } from "./terminal.ts";

/** Runs the command line and exits. Exiting is what ends servers and removes their folders. */
export async function main(args: string[]): Promise<never> {
  const signals = Deno.build.os === "windows"
    ? { SIGINT: 130, SIGBREAK: 149 }
    : { SIGINT: 130, SIGTERM: 143, SIGHUP: 129 };
  for (const [signal, code] of Object.entries(signals)) {
    Deno.addSignalListener(signal as Deno.Signal, () => Deno.exit(code));
  }
  Deno.exit(await runCli(args));
}

/** Runs one command, and returns its exit code. */
export async function runCli(args: string[]): Promise<number> {
  try {
    return await dispatch(args);
  } catch (error) {
    if (error instanceof CommanderError) return error.exitCode === 0 ? EXIT.passed : EXIT.badInput;
    const say = (label: string, text: string): void =>
      stderr.print(`${label} ${printable(redactTokens(text))}`);
    say(stderr.paint("red", "error:"), messageOf(error));
    const hint = hintOf(error);
    if (hint) say(stderr.paint("cyan", "help:"), hint);
    return error instanceof InputError ? EXIT.badInput : EXIT.unknown;
  }
}

function hintOf(error: unknown): string | undefined {
  if (error instanceof InputError) return error.hint;
  if (error instanceof CouldNotCheck) return error.hint ?? REASONS[error.code];
  if (error instanceof Deno.errors.NotCapable) return "Start mcp-trust with `deno run -A`.";
  return "Nothing was concluded. If the cause is not on your side, please report it.";
}

async function dispatch(args: string[]): Promise<number> {
  const program = new Command("mcp-trust")
    .description("Find out what an MCP server can do to you, before you connect it.")
    .version(VERSION)
    .exitOverride()
    .helpCommand(false)
    .configureOutput({
      writeOut: (text) => stdout.write(text),
      writeErr: (text) => stderr.write(text),
      // Commander quotes an unknown option whole, and its value may be a token.
      outputError: (text, write) => write(text.replace(/(unknown option '[^=']*)=[^]*'/, "$1'")),
    });
  const words = args[0] === "help" ? [...args.slice(1), "--help"] : args;
  const dashes = words.indexOf("--");
  let launchLine: string[] | undefined;
  let exitCode: number = EXIT.passed;

  for (const [heading, entries] of Object.entries(COMMAND_GROUPS)) {
    for (const { name, summary, load } of entries) {
      const path = name.split(" ");
      const parent = path.length === 1
        ? program.commandsGroup(`${heading}:`)
        : program.commands.find((command) => command.name() === path[0])!;
      const command = parent.command(path.at(-1)!).description(summary);
      if (!load || !path.every((word, index) => words[index] === word)) continue;

      const definition: CommandDefinition = (await load()).default;
      if (definition.takesLaunchLine && dashes >= 0) launchLine = words.slice(dashes + 1);
      definition.define(command);
      const examples = definition.examples.map((example) => `  mcp-trust ${example}`);
      command.addHelpText("after", ["\nExamples:", ...examples].join("\n"));
      command.action(async () => {
        const flags = command.opts() as never;
        exitCode = await definition.run({ operands: command.args, flags, launchLine });
      });
    }
  }
  await program.parseAsync(launchLine ? words.slice(0, dashes) : words, { from: "user" });
  return exitCode;
}
