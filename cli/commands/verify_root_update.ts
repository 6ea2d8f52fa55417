import {
  ROOT_UPDATE_VERIFICATION_SCHEMA as SCHEMA,
  verifyRootUpdate,
} from "../../core/signing/verify_root_update.ts";
import { writeAtomically } from "../../scanners/files.ts";
import { advanceCheckpoint } from "../../scanners/snapshots/checkpoint_file.ts";
import { readSignedFiles } from "../../scanners/snapshots/signed_files.ts";
import { type CommandDefinition, usageError } from "../command.ts";
import { keepOnly } from "../permissions.ts";
import { type ClockFlags, nowOption, timeOf } from "../publishing/flags.ts";
import { checkpointToSave, printVerification } from "../publishing/verification.ts";

interface Flags extends ClockFlags {
  update: string;
  checkpoint: string;
  currentRootSha256: string;
  saveRoot?: string;
  saveCheckpoint?: string | true;
}

const verifyUpdate: CommandDefinition<Flags> = {
  examples: [
    "verify-root-update root.json --update update.json --checkpoint checkpoint.json --current-root-sha256 $PIN --save-root root-2.json --save-checkpoint",
  ],

  define(command) {
    command.argument("<root>", "the root that you trust now")
      .requiredOption("--update <file>", "the signed root update")
      .requiredOption("--checkpoint <file>", "the last publication that you accepted")
      .requiredOption("--current-root-sha256 <hex>", "the digest that you pinned")
      .option("--save-root <file>", "write the new root here on success")
      .option("--save-checkpoint [file]", "move the checkpoint to the new root on success")
      .addOption(nowOption());
  },

  async run({ operands: [root = ""], flags }) {
    const { update, checkpoint, currentRootSha256: rootSha256, saveRoot } = flags;
    const saveTo = checkpointToSave(flags, "verify-root-update");
    if (saveTo && !saveRoot) {
      const message = "--save-checkpoint needs --save-root: the new checkpoint fits no other root";
      throw usageError(message, "verify-root-update");
    }
    keepOnly("read", ...saveRoot ? ["write" as const] : []);

    const files = readSignedFiles({ root, update, checkpoint });
    if ("status" in files) return printVerification(SCHEMA, files);
    const result = await verifyRootUpdate({ ...files, rootSha256 }, timeOf(flags));
    if (result.status !== "VERIFIED" || !saveRoot) return printVerification(SCHEMA, result);
    const writeRoot = (): void => writeAtomically(saveRoot, result.new_root_json);
    if (!saveTo) writeRoot();
    const lost = saveTo &&
      advanceCheckpoint(saveTo, result.next_checkpoint, files.checkpoint, writeRoot);
    return printVerification(SCHEMA, lost || result);
  },
};
export default verifyUpdate;
