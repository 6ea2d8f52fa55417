import { basename, delimiter, dirname } from "node:path";
import type { GuardFlags } from "../../../core/targets/guard_line.ts";
import { isSameFile } from "../../system/files.ts";
import { absolutePath, findProgram, IS_WINDOWS } from "../../system/machine.ts";
import { selfCommand } from "../../system/self_command.ts";
import type { Proposed } from "./proposal.ts";

/** Where a shell and a desktop host may disagree about mcp-trust's own folders and settings. */
const OWN_SETTINGS = [
  ...["XDG_CONFIG_HOME", "XDG_CACHE_HOME", "XDG_DATA_HOME"],
  ...["MCP_TRUST_CACHE_DIR", "MCP_TRUST_SANDBOX_IMAGE"],
];
const OWN_PROGRAMS = ["node", "npm", "uv", "python3", "bwrap", "docker", "podman"];

/**
 * The words that go before a launch line, in the groups that share a line of the config.
 *
 * @param command The launch line's first word.
 * @param isShared The config is a checkout's, so other machines read it too.
 */
export function wrapperOf(
  command: string,
  grants: Proposed[],
  { name = "", lock, policy, denyTool = [], sandbox = "auto" }: GuardFlags,
  isShared: boolean = false,
): string[][] {
  const isPortable = isShared && findProgram("mcp-trust") !== undefined;
  const [program, ...args] = selfCommand().words;
  return [
    isPortable ? ["mcp-trust", "run"] : [lastingPathOf(program!), ...args, "run"],
    name.startsWith("-") ? [`--name=${name}`] : ["--name", name],
    ...grants.map(({ option, value }) => [option, value]),
    ...denyTool.map((tool) => [`--deny-tool=${tool}`]),
    ...lock ? [["--lock", absolutePath(lock)]] : [],
    ...policy ? [["--policy", absolutePath(policy)]] : [],
    ...sandbox === "auto" ? [] : [["--sandbox", sandbox]],
    ...isPortable ? [] : ownVariablesFor(command).map((variable) => ["--own-env", variable]),
    ["--"],
  ];
}

function ownVariablesFor(command: string): string[] {
  // A desktop host does not have the shell's PATH.
  const found = [command, ...OWN_PROGRAMS].flatMap((one) => findProgram(one) ?? []);
  const folders = new Set([...found.map(dirname), ...IS_WINDOWS ? [] : ["/usr/bin", "/bin"]]);
  const inOrder = (Deno.env.get("PATH") ?? "").split(delimiter).filter((one) => folders.has(one));
  const path = [...new Set([...inOrder, ...folders])];
  const own = OWN_SETTINGS.filter((one) => Deno.env.get(one)).map((one) =>
    `${one}=${Deno.env.get(one)}`
  );
  return [`PATH=${path.join(delimiter)}`, ...own];
}

/** Homebrew and Nix keep a program in a folder that its next upgrade deletes. Its link stays. */
function lastingPathOf(program: string): string {
  const link = findProgram(basename(program));
  return link && isSameFile(link, program) ? link : program;
}
