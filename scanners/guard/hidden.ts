import { NOT_LAUNCHED } from "../../core/evidence.ts";
import { applyGates, type Gates } from "../../core/policy/gates.ts";
import { checkedOf } from "../../core/report/report.ts";
import type { Surface } from "../../core/surface.ts";
import type { Target } from "../../core/targets/target.ts";
import { serverOfTarget } from "../audit/server.ts";
import { surfaceOf } from "../pins/changes.ts";
import { definitionsOf, type Kind, LIST_KINDS, nameOf } from "../pins/definitions.ts";
import type { Pin } from "../pins/lock.ts";
import { gradedResultOf } from "../scan/results.ts";
import { Refusal } from "./apart.ts";

const KINDS: Partial<Record<keyof Surface, Kind>> = {
  tools: "tools",
  prompts: "prompts",
  resourceTemplates: "resource_templates",
  promptBodies: "prompt_bodies",
  uiPages: "pages",
  instructions: "instructions",
  legacyInstructions: "instructions",
};

/**
 * Judges what is pinned by today's rules and the policy, either of which may be newer than the pin.
 *
 * @returns Why each failing thing is withheld, by `KIND/NAME`.
 */
export async function hiddenOf(
  pin: Pin,
  target: Target,
  gates: Gates,
): Promise<Record<string, string>> {
  const all = [...definitionsOf(pin.surface), ...pin.in_use ?? []];
  const ofKind = (wanted: Kind): unknown[] =>
    all.filter(({ kind }) => kind === wanted).map(({ definition }) => definition);
  const surface = surfaceOf({
    ...Object.fromEntries(LIST_KINDS.map((kind) => [kind, ofKind(kind)])),
    instructions: ofKind("instructions").join("\n\n") || null,
  });
  const evidence = { surface, problems: [], sandbox: NOT_LAUNCHED, package: pin.package };
  const server = { ...serverOfTarget(target), name: pin.name };
  const scanned = checkedOf(
    server,
    await gradedResultOf(pin.source, evidence, new Date()),
    surface,
  );
  const [checked] = await applyGates([scanned], gates, new Date());

  const hidden: Record<string, string> = {};
  for (const { fails, pointer, rule_id, title } of checked!.result.findings) {
    // Two approved forms of one tool are no duplicates.
    if (!fails || rule_id === "duplicate-name") continue;
    const [, list, index] = pointer.split("/") as [string, keyof Surface, string?];
    const kind = KINDS[list];
    const item = index && Array.isArray(surface[list]) && surface[list][Number(index)];
    const reason = `fails ${rule_id} (${title})`;
    if (kind === "instructions") hidden[`${kind}/`] = reason;
    else if (kind && item) hidden[`${kind}/${nameOf(kind, { ...item })}`] = reason;
    else throw new Refusal(`${pin.source} is not started, as it ${reason}`, 1);
  }
  return hidden;
}
