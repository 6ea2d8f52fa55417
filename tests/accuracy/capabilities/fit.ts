// deno-lint-ignore-file no-console
// Fits the capability classifier on the development servers, and writes its weights. labelled.ts
// and written.ts read the labels, training.ts makes examples of them, and descent.ts learns.
// Usage: deno task accuracy:capabilities [--cross-validate]
import { join } from "node:path";
import { classifyTools } from "../../../core/capabilities/classify.ts";
import { Network } from "../../../core/capabilities/network.ts";
import { hash } from "../../../core/classifier/features.ts";
import { CAPABILITY_KINDS } from "../../../core/model.ts";
import { surfaceSchema } from "../../../core/surface.ts";
import { writeAtomically } from "../../../scanners/system/files.ts";
import { ROOT } from "../../support/cli.ts";
import type { Share } from "../corpus/counts.ts";
import { isSameServer } from "../corpus/split.ts";
import { gradeFigures, type Judged, traitFigures } from "./figures.ts";
import { realServers } from "./labelled.ts";
import { fitWeights } from "./training.ts";
import { generatedServers, writtenServers } from "./written.ts";

const FOLDS = 3;
const real = realServers();
const written = [...writtenServers(), ...generatedServers()];

/** A vendor's servers share a fold, and so do a server and its forks. */
function foldsOfServers(): number[] {
  const surfaces = real.map(({ tools }) => surfaceSchema.parse({ tools }));
  let groups = real.map(({ vendor }) => vendor);
  surfaces.forEach((surface, one) => {
    for (let other = 0; other < one; other++) {
      const [from, to] = [groups[one]!, groups[other]!];
      if (from === to || !isSameServer(surface, surfaces[other]!)) continue;
      groups = groups.map((group) => group === from ? to : group);
    }
  });
  return groups.map((group) => (hash(group) >>> 8) % FOLDS);
}

function crossValidate(): void {
  const folds = foldsOfServers();
  const judged = Array.from({ length: FOLDS }, (_, fold): Judged[] => {
    const weights = fitWeights(real.filter((_, at) => folds[at] !== fold), written);
    const network = Network.from(weights);
    return real.filter((_, at) => folds[at] === fold).map((server) => ({
      ...server,
      found: classifyTools(server.tools, network).map(({ traits }) => traits),
    }));
  }).flat();
  const shown = (shares: Record<string, Share>) =>
    Object.fromEntries(
      Object.entries(shares).map((
        [name, [count, total]],
      ) => [name, `${count}/${total}, ${(100 * count / total).toFixed(1)}%`]),
    );
  const sets = [...Map.groupBy(judged, ({ set }) => set)];
  console.table(Object.fromEntries(sets.map(([set, its]) => [set, shown(gradeFigures(its))])));
  console.table(
    Object.fromEntries(CAPABILITY_KINDS.map((kind) => [kind, shown(traitFigures(judged, kind))])),
  );
}

if (Deno.args.includes("--cross-validate")) crossValidate();
else {
  const json = JSON.stringify(fitWeights(real, written), null, 2);
  writeAtomically(join(ROOT, "core/capabilities/weights.json"), `${json}\n`);
  console.log(`Wrote ${json.length} bytes. Now run deno task rules-version.`);
}
