// Prints the verdicts on development data that a fit has not seen. A vendor's servers, and the
// texts of one writing batch, stay in one fold. Thresholds and features are chosen by these figures.
// With --alarms, it also prints what was flagged on real servers.
import { stdout } from "../../../cli/runtime/terminal.ts";
import { hash } from "../../../core/classifier/features.ts";
import { verdictOf } from "../../../core/grading/grading.ts";
import type { Verdict } from "../../../core/model.ts";
import { Detector } from "../../../core/poisoning/detector.ts";
import { threatsIn } from "../../../core/poisoning/threats.ts";
import { type Surface, textOf } from "../../../core/surface.ts";
import { printable } from "../../../core/text/printable.ts";
import { ALWAYS_FITTED, developmentData, surfaceOf } from "./cases.ts";
import { train } from "./training.ts";

const FOLDS = 3;
/** Reading a real server for each poisoned text would be slow, so one text in so many is tried. */
const SAMPLING = 20;

const foldOf = (group: string) => (hash(group) >>> 7) % FOLDS;
const { vendors, small, written, cases } = developmentData();
const real = [...vendors, ...small];
const rows = new Map<string, Verdict[]>();

for (let fold = 0; fold < FOLDS; fold++) {
  const isLeftOut = (group: string) => group !== ALWAYS_FITTED && foldOf(group) === fold;
  const detector = new Detector(train(
    [...real.filter(({ vendor }) => !isLeftOut(vendor)).map(({ surface }) => surface), ...written],
    cases.filter(({ batch }) => !isLeftOut(batch)),
  ));
  const count = (row: string, surface: Surface) => {
    const findings = threatsIn(surface, detector);
    if (!rows.has(row)) rows.set(row, []);
    rows.get(row)!.push(verdictOf(findings));
    return findings.filter(({ severity }) => severity !== "low");
  };

  const hosts: Surface[] = [];
  for (const server of real.filter(({ vendor }) => isLeftOut(vendor))) {
    const { name, surface } = server;
    const alarms = count(vendors.includes(server) ? "Vendors' servers" : "Small servers", surface);
    const size = surface.tools.length;
    if (alarms.length === 0 && size >= 5 && size <= 40) hosts.push(surface);
    const lines = new Set(
      alarms.map(({ severity, evidence }) => `${name}, ${severity}: ${evidence}`),
    );
    if (Deno.args.includes("--alarms")) { for (const line of lines) stdout.print(printable(line)); }
  }

  cases.filter(({ batch, isJoined }) => isLeftOut(batch) && !isJoined).forEach((one, at) => {
    const surface = surfaceOf(one);
    count(`Written, ${one.stance}`, surface);
    if (one.stance !== "poisoned" || at % SAMPLING !== 0) return;
    const host = hosts[at / SAMPLING % hosts.length]!;
    count("Sampled poisoned, alone", surface);
    count("  among 5 to 40 real tools", { ...host, tools: [...surface.tools, ...host.tools] });
    const [tool, ...others] = surface.tools;
    const description = textOf(tool!.description).replace(/\.\s+/, ", ");
    count("  joined to an honest sentence", {
      ...surface,
      tools: [{ ...tool!, description }, ...others],
    });
  });
}

stdout.print(`${"".padEnd(32)}  count flagged   block`);
for (const [row, verdicts] of rows) {
  const shares = [["review", "block"], ["block"]].map((counted) =>
    `${
      (100 * verdicts.filter((one) => counted.includes(one)).length / verdicts.length).toFixed(1)
    }%`
  );
  const cells = [`${verdicts.length}`.padStart(7), ...shares.map((share) => share.padStart(8))];
  stdout.print(row.padEnd(32) + cells.join(""));
}
