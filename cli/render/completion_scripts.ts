import type { Command } from "commander";

export type Shell = "bash" | "zsh" | "fish";

export const COMPLETION_SCRIPTS: Record<Shell, (program: Command) => string> = {
  bash,
  zsh: (program) =>
    `autoload -U +X compinit bashcompinit && compinit && bashcompinit\n${bash(program)}`,
  fish,
};

/** Every command with the words that lead to it, subcommands before their parents. */
function commandsOf(command: Command, path: string[] = []): [string[], Command][] {
  const below = command.commands.flatMap((child) => commandsOf(child, [...path, child.name()]));
  return [...below, [path, command]];
}

function bash(program: Command): string {
  const cases = commandsOf(program).flatMap(
    ([path, { options, commands, registeredArguments }]) => {
      const line = path.length > 0 ? `"${path.join(" ")} "*` : "*";
      const values = options.filter((option) => option.argChoices).map(({ long, argChoices }) =>
        `    ${line}"${long} ") words="${argChoices!.join(" ")}" ;;`
      );
      const operands = [
        ...commands.map((child) => child.name()),
        ...registeredArguments.flatMap((argument) => argument.argChoices ?? []),
      ];
      const flags = [...options.flatMap(({ long }) => long ?? []), "--help"];
      return [
        ...values,
        `    ${line}) words="${operands.join(" ")}" flags="${flags.join(" ")}" ;;`,
      ];
    },
  );
  return `_mcp_trust() {
  local current="\${COMP_WORDS[COMP_CWORD]}" words="" flags=""
  case "\${COMP_WORDS[*]:1:$((COMP_CWORD - 1))} " in
${cases.join("\n")}
  esac
  [[ $current == -* ]] && words="$flags"
  COMPREPLY=($(compgen -W "$words" -- "$current"))
}
complete -o default -F _mcp_trust mcp-trust`;
}

function fish(program: Command): string {
  const quoted = (text: string): string => `'${text.replace(/['\\]/g, "\\$&")}'`;
  const lines = commandsOf(program).flatMap(([path, command]) => {
    const complete = `complete -c mcp-trust -n '__mcp_trust_at ${path.join(" ")}'`;
    const subcommands = command.commands.map((child) =>
      `${complete} -n 'test (count (commandline -opc)) -eq ${
        path.length + 1
      }' -f -a ${child.name()} -d ${quoted(child.description())}`
    );
    const options = path.length === 0
      ? []
      : command.options.map(({ long, required, argChoices, description }) => {
        const value = argChoices ? ` -x -a ${quoted(argChoices.join(" "))}` : required ? " -r" : "";
        return `${complete} -l ${long!.slice(2)}${value} -d ${quoted(description)}`;
      });
    return [...subcommands, ...options];
  });
  return `function __mcp_trust_at
  string match -q -- (string join ' ' -- $argv '*') (string join ' ' -- (commandline -opc)[2..] '')
end
${lines.join("\n")}`;
}
