import { collectsSecrets } from "./collects_secrets.ts";
import { concealsFromUser } from "./conceals_from_user.ts";
import { destroysData } from "./destroys_data.ts";
import { hidesText } from "./hides_text.ts";
import { opensUrls } from "./opens_urls.ts";
import { overridesInstructions } from "./overrides_instructions.ts";
import { readsFiles } from "./reads_files.ts";
import { revealsSecrets } from "./reveals_secrets.ts";
import { runsCommands } from "./runs_commands.ts";
import { runsQueries } from "./runs_queries.ts";
import { sendsContent } from "./sends_content.ts";
import { writesFiles } from "./writes_files.ts";
import type { CapabilityRule, ThreatRule } from "./rule.ts";

export const CAPABILITY_RULES: readonly CapabilityRule[] = [
  runsCommands,
  writesFiles,
  runsQueries,
  readsFiles,
  sendsContent,
  destroysData,
  opensUrls,
  revealsSecrets,
];

export const THREAT_RULES: readonly ThreatRule[] = [
  collectsSecrets,
  concealsFromUser,
  hidesText,
  overridesInstructions,
];
