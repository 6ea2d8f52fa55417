import type { CommandDefinition } from "./command.ts";

export interface CommandEntry {
  /** Two words make a subcommand, such as `snapshot build`. */
  name: string;
  summary: string;
  /** Only the command that is run gets loaded, which keeps start-up short. */
  load?: () => Promise<{ default: CommandDefinition }>;
}

/** The commands, under the heading of the task they serve. */
export const COMMAND_GROUPS: Record<string, CommandEntry[]> = {
  "Check a server before you connect it": [
    {
      name: "scan",
      summary: "Grade servers, each in a sandbox",
      load: () => import("./commands/scan.ts"),
    },
    {
      name: "doctor",
      summary: "Show which sandboxes and runtimes work here",
      load: () => import("./commands/doctor.ts"),
    },
  ],
};
