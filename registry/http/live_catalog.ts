import { setImmediate as nextTurn } from "node:timers/promises";
import { project, type Projection } from "../../core/catalog/projection.ts";
import type { Entry } from "../../core/catalog/records.ts";
import { expiryOf } from "../../core/catalog/time.ts";
import { MIB } from "../../core/limits.ts";
import { byCodePoint } from "../../core/text/sorted_json.ts";
import { once } from "../../scanners/system/machine.ts";
import { CatalogIndex, type CatalogRow, catalogRowOf } from "../catalog/catalog_query.ts";
import type { Store } from "../store/store.ts";
import {
  isListed,
  listedName,
  type ListedRow,
  listedRow,
  type Passes,
  withdrawnRow,
} from "../subregistry/listed_servers.ts";
import { packed, type Reply } from "./replies.ts";

const KEPT_BYTES = 32 * MIB;

/** A server's place in the sub-registry. */
export interface Listing {
  slug: string;
  name: string;
  isListed: boolean;
  /** When this was worked out, which is never before the change that called for it. */
  changedAt: number;
}

/** What has been worked out from one revision of one server. */
interface Slot {
  revision: number;
  /** Null for a server that cannot be read. */
  row?: { value: CatalogRow | null; listing?: Listing; until: number };
  replies?: Map<unknown, { value: Reply; until: number }>;
  bytes: number;
}

/**
 * A store as the server sees it. Answers are kept until the records, the masks or the clock would
 * change them, and each request first checks all three, so none is ever out of date.
 */
export class LiveCatalog {
  #slots = new Map<string, Slot>();
  /** Oldest first. */
  readonly #holders = new Set<Slot>();
  #keptBytes = 0;
  #stamp?: string;
  #masks: ReadonlySet<string> = new Set();
  #index?: { value: Promise<CatalogIndex>; until: number };
  #lastIndex?: CatalogIndex;
  readonly #listings = new WeakMap<CatalogIndex, () => ReadonlyMap<string, Listing>>();
  #nextCheck?: Promise<void>;
  #lastCheck: Promise<unknown> = Promise.resolve();

  /** @param masks Returns the same set for as long as the masks stay the same. */
  constructor(
    private readonly store: Store,
    private readonly masks: () => ReadonlySet<string>,
    private readonly now: () => Date = () => new Date(),
    private readonly passes?: Passes,
  ) {}

  async projection(slug: string): Promise<Projection | undefined> {
    await this.#upToDate();
    const entry = await this.store.entry(slug);
    return entry && project(entry, { masks: this.#masks, now: this.now() });
  }

  /** One form of a server, rendered once. The `render` function is its key. */
  async reply(slug: string, render: (projection: Projection) => Reply): Promise<Reply | undefined> {
    await this.#upToDate();
    const [slot, masks, now] = [this.#slots.get(slug), this.#masks, this.now()];
    if (!slot) return undefined;
    const kept = slot.replies?.get(render);
    if (kept && now.getTime() < kept.until) return kept.value;

    const entry = await this.store.entry(slug);
    if (!entry) return undefined;
    const value = packed(render(project(entry, { masks, now })));
    (slot.replies ??= new Map()).set(render, { value, until: nextChange(entry, now) });
    this.#hold(slot, value.body.length);
    return value;
  }

  async index(): Promise<CatalogIndex> {
    await this.#upToDate();
    if (!this.#index || this.now().getTime() >= this.#index.until) {
      const index: { value: Promise<CatalogIndex>; until: number } = {
        until: Infinity,
        value: this.#rows().then((rows) => {
          index.until = rows.reduce((soonest, { until }) => Math.min(soonest, until), Infinity);
          const made = new CatalogIndex(rows.flatMap(({ value }) => value ?? []), this.#lastIndex);
          this.#lastIndex = made;
          this.#listings.set(
            made,
            once(() => {
              const listings = rows.flatMap(({ listing }) => listing ?? [])
                .sort((a, b) =>
                  byCodePoint(a.name, b.name) || Number(a.isListed) - Number(b.isListed)
                );
              return new Map(listings.map((one) => [one.name, one]));
            }),
          );
          return made;
        }),
      };
      index.value.catch(() => index.until = 0);
      this.#index = index;
    }
    return await this.#index.value;
  }

  /** By name, in order. */
  async listings(): Promise<ReadonlyMap<string, Listing>> {
    return this.#listings.get(await this.index())!();
  }

  async listedRows(listings: readonly Listing[]): Promise<ListedRow[]> {
    const viewpoint = { masks: this.#masks, now: this.now() };
    const slugs = listings.map(({ slug }) => slug);
    const entries = await Array.fromAsync(this.store.entries({ slugs, depth: 1 }));
    const synced = await this.store.registryRows(listings.map(({ name }) => name));
    return listings.flatMap(({ slug, name, changedAt }) => {
      const entry = entries.find(({ server }) => server.slug === slug);
      if (!entry) return [];
      const projection = project(entry, viewpoint);
      const rowOf = isListed(projection, this.passes) ? listedRow : withdrawnRow;
      return rowOf(projection, synced.get(name), new Date(changedAt).toISOString());
    });
  }

  async #rows(): Promise<NonNullable<Slot["row"]>[]> {
    const [slots, masks, now] = [this.#slots, this.#masks, this.now()];
    const slugs = [...slots].filter(([, { row }]) => !row || now.getTime() >= row.until).map((
      [slug],
    ) => slug);
    const rows = new Map<string, Slot["row"]>();
    for await (const entry of this.store.entries({ slugs, depth: 1 })) {
      const projection = project(entry, { masks, now });
      const value = catalogRowOf(projection);
      const listing = {
        slug: value.slug,
        name: listedName(entry.server),
        isListed: isListed(projection, this.passes),
        changedAt: now.getTime(),
      };
      rows.set(value.slug, { value, listing, until: nextChange(entry, now) });
    }
    for (const slug of slugs) {
      slots.get(slug)!.row = rows.get(slug) ?? { value: null, until: Infinity };
    }
    return [...slots.values()].map(({ row }) => row!);
  }

  /** Requests that arrive together share one check, which starts after the last of them came. */
  #upToDate(): Promise<void> {
    if (!this.#nextCheck) {
      this.#nextCheck = this.#lastCheck.then(() => nextTurn()).then(() => {
        this.#nextCheck = undefined;
        return this.#check();
      });
      this.#lastCheck = this.#nextCheck.catch(() => {});
    }
    return this.#nextCheck;
  }

  async #check(): Promise<void> {
    const [masks, stamp] = [this.masks(), await this.store.stamp()];
    if (masks === this.#masks && stamp === this.#stamp) return;
    const slots = new Map<string, Slot>();
    for (const [slug, revision] of await this.store.revisions()) {
      const slot = this.#slots.get(slug);
      const isSame = slot?.revision === revision && masks.has(slug) === this.#masks.has(slug);
      slots.set(slug, isSame ? slot : { revision, bytes: 0 });
      if (!isSame) this.#index = undefined;
    }
    if (slots.size !== this.#slots.size) this.#index = undefined;
    [this.#slots, this.#masks, this.#stamp] = [slots, masks, stamp];
  }

  #hold(slot: Slot, bytes: number): void {
    slot.bytes += bytes;
    this.#keptBytes += bytes;
    this.#holders.add(slot);
    for (const oldest of this.#holders) {
      if (this.#keptBytes <= KEPT_BYTES) break;
      this.#keptBytes -= oldest.bytes;
      [oldest.bytes, oldest.replies] = [0, undefined];
      this.#holders.delete(oldest);
    }
  }
}

/** When time alone may next change a projection: a scan's date arrives, or the scan expires. */
function nextChange({ scans }: Entry, now: Date): number {
  return scans.flatMap((scan) =>
    scan ? [Date.parse(scan.scanned_at), expiryOf(scan.scanned_at).getTime()] : []
  )
    .filter((instant) => instant >= now.getTime())
    .reduce((soonest, instant) => Math.min(soonest, instant), Infinity);
}
