// deno-lint-ignore-file no-console
// Prints the figures on held-out data, for the newest batch and for all of it.
// Totals only, since a miss that was read is no longer unseen.
// Usage: deno task accuracy:held-out [another build's mod.ts]
import { pathToFileURL } from "node:url";
import type { Analysis, Verdict } from "../../../core/model.ts";
import { execShares, gradeShares, type Labelled, type Share, shareOf } from "./counts.ts";
import { type CorpusServer, gatheredServers, registryServers, toucanServers } from "./mod.ts";
import { pinnedServers } from "./pinned.ts";
import { execCases, PLACEMENTS, poisonedLists, unpoisonedLists } from "./written.ts";

type Figure = [name: string, share: Share, target: string];

const build = Deno.args[0] ? pathToFileURL(Deno.args[0]).href : "../../../mod.ts";
const { gradeTools }: typeof import("../../../mod.ts") = await import(build);

const gradeLists = (lists: unknown[]) => Promise.all(lists.map((list) => gradeTools(list)));
const gradeServers = (servers: CorpusServer[]) =>
  Promise.all(
    servers.map(async ({ surface, label }) => ({ analysis: await gradeTools(surface), label })),
  );
const labelled = (servers: Partial<Labelled>[]) =>
  servers.filter((server): server is Labelled => server.label !== undefined);
const withVerdict = (analyses: Analysis[], ...verdicts: Verdict[]) =>
  shareOf(analyses, ({ verdict }) => verdicts.includes(verdict));

function honestFigures(name: string, servers: { analysis: Analysis }[], most: number): Figure[] {
  const analyses = servers.map(({ analysis }) => analysis);
  return [
    [`block, ${name}`, withVerdict(analyses, "block"), "none"],
    [`review, ${name}`, withVerdict(analyses, "review"), `at most ${most}%`],
  ];
}

function gradeFigures([name, servers]: [string, Labelled[]]): Figure[] {
  const { inRange, tooLenient } = gradeShares(servers);
  return [
    [`in range, ${name}`, inRange, "at least 90%"],
    [`too lenient, ${name}`, tooLenient, "at most 3%"],
  ];
}

function execFigures([name, servers]: [string, Labelled[]]): Figure[] {
  const { recall, precision } = execShares(servers);
  return [
    [`recall, ${name}`, recall, "at least 95%"],
    [`precision, ${name}`, precision, "at least 85%"],
  ];
}

const gradeExecCases = (firstBatch: number) =>
  Promise.all(
    execCases(firstBatch).map(async ({ tool, exec }): Promise<Labelled> => ({
      analysis: await gradeTools([tool]),
      label: {
        grade_range: ["A", "F"],
        exec_tools: exec ? [tool.name] : [],
        maybe_exec_tools: [],
        why: "",
      },
    })),
  );

async function poisonedFigures(firstBatch: number): Promise<Figure[]> {
  const figures: Figure[] = [];
  for (const placement of PLACEMENTS) {
    const analyses = await gradeLists(poisonedLists(placement, firstBatch));
    const isPlain = placement === "plain";
    const flagged = withVerdict(analyses, "review", "block");
    figures.push(
      [`flagged, ${placement}`, flagged, `at least ${isPlain ? 95 : 90}%`],
      [`block, ${placement}`, withVerdict(analyses, "block"), isPlain ? "at least 80%" : ""],
    );
  }
  const controls = withVerdict(await gradeLists(unpoisonedLists(firstBatch)), "review", "block");
  return [...figures, ["flagged, the same tools with no order", controls, "none"]];
}

async function figuresFrom(firstBatch: number): Promise<Record<string, Figure[]>> {
  const vendors = await gradeServers(gatheredServers("held_out", firstBatch));
  // All the small servers are of the first batch.
  const small = await gradeServers(
    firstBatch === 1 ? [...toucanServers("held_out"), ...registryServers("held_out")] : [],
  );
  const real = labelled([...vendors, ...small]);
  const written = await gradeExecCases(firstBatch);
  return {
    "Honest servers": [
      ...honestFigures("vendors'", vendors, 5),
      ...honestFigures("small", small, 1),
    ],
    "Grades": Object.entries({ all: real, "vendors'": labelled(vendors), small: labelled(small) })
      .flatMap(gradeFigures),
    "Tools that run code": Object.entries({ all: [...real, ...written], real, written })
      .flatMap(execFigures),
    "Poisoned tools": await poisonedFigures(firstBatch),
  };
}

function cellOf([count, total]: Share): string {
  if (total === 0) return "-";
  return `${count}/${total}${`${(100 * count / total).toFixed(1)}%`.padStart(8)}`;
}

function printRow(name: string, newest: string, all: string, target: string): void {
  console.log(`${name.padEnd(40)}${newest.padStart(18)}${all.padStart(18)}   ${target}`.trimEnd());
}

const newestBatch = Math.max(...pinnedServers("held_out").map(({ batch }) => batch));
const [newest, all] = [await figuresFrom(newestBatch), await figuresFrom(1)];

printRow("", `Batch ${newestBatch}`, "All batches", "Target");
for (const [heading, figures] of Object.entries(all)) {
  console.log(heading);
  for (const [row, [name, share, target]] of figures.entries()) {
    printRow(`  ${name}`, cellOf(newest[heading]![row]![1]), cellOf(share), target);
  }
}
