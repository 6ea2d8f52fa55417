import type { Checked } from "../../../core/report/report.ts";
import { resolveReferences } from "../../audit/hosts/entry_target.ts";
import { statOf } from "../../system/files.ts";
import { absolutePath, findProgram, homeFolder } from "../../system/machine.ts";
import { runLister } from "../../system/run_tool.ts";
import type { Proposed } from "./proposal.ts";

/** A private home has no `.gitconfig`, so commits would bear the sandbox's account as their author. */
export async function identityGrants(
  { server: { checkout, config, target }, result }: Checked,
  grants: Proposed[],
): Promise<Proposed[]> {
  const git = findProgram("git");
  const commits = result.tools.some(({ name, capabilities }) =>
    /commit/i.test(name) && capabilities.some(({ kind }) => kind === "fs_write")
  );
  // A checkout's config is shared with other authors.
  if (!git || !commits || checkout) return [];
  const workspace = config!.origin.project ?? homeFolder();
  const folder = grants.filter(({ option }) => option === "--allow-write")
    .map(({ value }) => absolutePath(resolveReferences(value, workspace), workspace))
    .find((path) => statOf(path)?.isDirectory) ?? homeFolder();
  const proposed: Proposed[] = [];
  for (const field of ["NAME", "EMAIL"]) {
    const { stdout } = await runLister([git, "config", `user.${field.toLowerCase()}`], folder);
    for (const name of [`GIT_AUTHOR_${field}`, `GIT_COMMITTER_${field}`]) {
      if (!stdout || name in target!.env) continue;
      proposed.push({ option: "--env", value: `${name}=${stdout}`, reason: "for its commits" });
    }
  }
  return proposed;
}
