import { z } from "zod";
import type { Claim, Projection } from "../../core/catalog/projection.ts";
import { GRADES } from "../../core/model.ts";
import { byCodePoint } from "../../core/text/sorted_json.ts";
import { type ListRow, listRowOf } from "./public_forms.ts";
import { RowSet } from "./row_set.ts";
import { folded, searchTerms } from "./search_terms.js";
import { labelOfSource } from "./sources.ts";
import { TextIndex } from "./text_index.ts";
import { CAPABILITY_LABELS } from "./wording.ts";

/** What a list shows and searches. It comes from the projection, so no filter can lift a mask. */
export interface CatalogRow extends ListRow, Pick<Claim, "state" | "expires_at"> {
  description: string;
  source: string;
  capabilities: string[];
  searchText: string;
  status?: string;
}

const KINDS = Object.keys(CAPABILITY_LABELS) as (keyof typeof CAPABILITY_LABELS)[];
const SORTS = ["slug", "name", "grade", "-grade", "scanned_at", "-scanned_at"] as const;
const SHOWN_GRADES = [...GRADES, "unscanned", "unknown", "under review"] as const;

/** The parameters of `/servers`. */
export const querySchema = z.object({
  q: z.string().max(200).optional().describe("Words, a package, a URL or a launch line"),
  grade: z.enum(SHOWN_GRADES).optional(),
  verdict: z.enum(["clear", "review", "block"]).optional(),
  transparency: z.enum(["high", "medium", "low"]).optional(),
  freshness: z.enum(["FRESH", "STALE", "UNKNOWN", "NOT_APPLICABLE"]).optional(),
  capability: z.enum(KINDS).optional().describe("A power of at least one tool"),
  sort: z.enum(SORTS).optional().describe("By slug if absent. A minus reverses the order"),
  limit: z.coerce.number().int().min(1).max(1000).optional(),
  offset: z.coerce.number().int().min(0).optional(),
});
export type CatalogQuery = z.infer<typeof querySchema>;
export type Sort = (typeof SORTS)[number];

/** Reads parameters as a form or a person sends them: an empty one is absent, and case is free. */
export function parseQuery(
  given: Record<string, string | undefined>,
): z.ZodSafeParseResult<CatalogQuery> {
  const tidy = Object.entries(given).filter(([, value]) => value?.trim()).map(
    ([name, value = ""]) => {
      const isUpper = name === "freshness" || (name === "grade" && value.length === 1);
      return [name, name === "q" ? value : isUpper ? value.toUpperCase() : value.toLowerCase()];
    },
  );
  return querySchema.safeParse(Object.fromEntries(tidy));
}

export function catalogRowOf(projection: Projection): CatalogRow {
  const { server, scan, state, expires_at } = projection;
  const source = labelOfSource(server.source);
  const kinds = new Set(
    scan?.details?.tools.flatMap((tool) => tool.capabilities.map((one) => one.kind)),
  );
  return {
    ...listRowOf(projection),
    state,
    expires_at,
    description: server.description,
    source,
    status: server.status,
    capabilities: KINDS.filter((kind) => kinds.has(kind)),
    searchText: folded(
      [server.slug, server.name, server.description, source, server.registry_name].join(" "),
    ),
  };
}

export function listRowIn(row: CatalogRow): ListRow & Pick<CatalogRow, "status"> {
  const { slug, name, grade, transparency, composite, scanned_at, provenance } = row;
  const { stale, masked, freshness, verdict, danger_score, status } = row;
  return {
    slug,
    name,
    grade,
    transparency,
    composite,
    scanned_at,
    provenance,
    stale,
    masked,
    freshness,
    verdict,
    danger_score,
    status,
  };
}

/** The rows of a catalog, ready to be searched many times. */
export class CatalogIndex {
  readonly #orders = new Map<Sort, number[]>();
  readonly #filters = new Map<string, RowSet>();
  readonly #texts: TextIndex;
  /** How many servers show each grade. */
  readonly counts: ReadonlyMap<string, number>;
  readonly hasDemo: boolean;

  /** @param earlier Lends its index of texts, which a new scan leaves as it is. */
  constructor(readonly rows: readonly CatalogRow[], earlier?: CatalogIndex) {
    const groups = Map.groupBy(rows, ({ grade }) => grade);
    this.counts = new Map([...groups].map(([grade, group]) => [grade, group.length]));
    this.hasDemo = rows.some(({ provenance }) => provenance === "demo");
    const texts = rows.map(({ searchText }) => searchText);
    this.#texts = earlier && earlier.#texts.isOf(texts) ? earlier.#texts : new TextIndex(texts);
  }

  /** How many rows match, and the page of them that `offset` and `limit` choose. */
  find(query: CatalogQuery): { total: number; rows: CatalogRow[] } {
    const { q = "", capability, sort = "slug", offset = 0, limit = Infinity } = query;
    const found = RowSet.intersection([
      this.#filter(
        `capability ${capability}`,
        (row) => !capability || row.capabilities.includes(capability),
      ),
      ...(["grade", "verdict", "transparency", "freshness"] as const).filter((field) =>
        query[field]
      )
        .map((field) =>
          this.#filter(`${field} ${query[field]}`, (row) => row[field] === query[field])
        ),
      ...searchTerms(q).words.map((word) => this.#texts.including(word)),
    ]);
    if (!this.#orders.has(sort)) this.#orders.set(sort, orderOf(this.rows, sort));
    const [order, total] = [this.#orders.get(sort)!, found.size];
    const [places, end]: [number[], number] = [[], Math.min(total, offset + limit)];
    for (let index = 0; places.length < end; index++) {
      if (found.has(order[index]!)) places.push(order[index]!);
    }
    return { total, rows: places.slice(offset).map((place) => this.rows[place]!) };
  }

  #filter(name: string, fits: (row: CatalogRow) => boolean): RowSet {
    if (!this.#filters.has(name)) this.#filters.set(name, RowSet.where(this.rows, fits));
    return this.#filters.get(name)!;
  }
}

/** A number that orders rows by grade or time. Null for a row that has none. */
export function rankOf(row: CatalogRow, sort: Sort): number | null {
  if (!sort.endsWith("grade")) return row.scanned_at === null ? null : Date.parse(row.scanned_at);
  return row.danger_score === null
    ? null
    : SHOWN_GRADES.indexOf(row.grade) * 100 + row.danger_score;
}

/** The rows' places, sorted. */
function orderOf(rows: readonly CatalogRow[], sort: Sort): number[] {
  const places = [...rows.keys()].sort((a, b) => byCodePoint(rows[a]!.slug, rows[b]!.slug));
  if (sort === "slug") return places;
  if (sort === "name") {
    const names = rows.map(({ name }) => name.toLowerCase());
    return places.sort((a, b) => byCodePoint(names[a]!, names[b]!));
  }
  const sign = sort.startsWith("-") ? -1 : 1;
  // Rows without a rank come last in both directions.
  const ranks = rows.map((row) => (rankOf(row, sort) ?? sign * Infinity) * sign);
  return places.sort((a, b) => ranks[a]! - ranks[b]! || 0);
}
