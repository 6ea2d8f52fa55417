import { type Refusal, refusal } from "../../../core/snapshots/refusal.ts";
import type { Catalog } from "../../../mcp/trust/catalog_answers.ts";
import { createTrustServer } from "../../../mcp/trust/server.ts";
import { ownSnapshot } from "../../../registry/pulling/own_snapshot.ts";
import { timeOf } from "../../flags/publishing.ts";
import { usageError } from "../../runtime/command.ts";
import { keepOnly } from "../../runtime/permissions.ts";
import { permissionsToListen, type ServeFlags, type Toolset } from "./_toolset.ts";

async function openCatalog(flags: ServeFlags): Promise<() => Catalog | Refusal> {
  if (flags.snapshot !== undefined) {
    return await (await import("./_served_snapshot.ts")).openSnapshot(
      flags.snapshot,
      flags,
    );
  }
  const { statement, trustRoot, trustRootSha256, checkpoint, saveCheckpoint } = flags;
  if ((statement ?? trustRoot ?? trustRootSha256 ?? checkpoint ?? saveCheckpoint) !== undefined) {
    throw usageError("Name the file to verify with --snapshot", "mcp-serve");
  }
  const { snapshot, label, expiresAt } = await ownSnapshot();
  // A test screens the built-in text, so that no start has to load the rules.
  const screen = expiresAt === undefined
    ? (text: string): string => text
    : (await import("../../../mcp/trust/screen.ts")).screenText;
  return () => {
    const now = timeOf(flags);
    if (expiresAt && now >= expiresAt) return refusal(["SNAPSHOT_EXPIRED"]);
    return { snapshot, label, screen, now };
  };
}

const trust: Toolset = async (flags) => {
  const catalogNow = await openCatalog(flags);
  await import("../../runtime/read_ahead.ts");
  keepOnly(...permissionsToListen(flags));
  return () => createTrustServer(catalogNow);
};
export default trust;
