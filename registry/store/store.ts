import { type AliasedRawBuilder, sql } from "kysely";
import {
  type Entry,
  RECORD_LIMITS,
  type ScanRecord,
  type ServerRecord,
  SLUG,
} from "../../core/catalog/records.ts";
import { sourceDigest } from "../../core/catalog/scanned_source.ts";
import { keysOfServer } from "../../core/catalog/search_keys.ts";
import { normalTime } from "../../core/catalog/time.ts";
import type { Connection } from "./connection.ts";
import { storeError } from "./failures.ts";
import {
  parseCell,
  type Row,
  rowOfScan,
  rowOfServer,
  SCAN_COLUMNS,
  scanFromRow,
  SERVER_COLUMNS,
  serverFromRow,
} from "./rows.ts";

/** Few enough that a batch of whole histories stays small. */
const SERVERS_AT_ONCE = 50;
const ROWS_PER_INSERT = 200;

export interface ReadOptions {
  /** All servers when absent. */
  slugs?: readonly string[];
  /** Read only this many of each server's newest scans. */
  depth?: number;
}

/** The catalog's records. Scans can be appended, and their results never changed or removed. */
export class Store implements AsyncDisposable {
  readonly #connection: Connection;
  readonly #location: string;
  /** A database that is only read keeps its older format, which lacks some columns. */
  #scanColumns: string[];

  constructor(connection: Connection, location: string, scanColumns: string[]) {
    this.#connection = connection;
    this.#location = location;
    this.#scanColumns = scanColumns;
  }

  /** Whether the format is `0004_sources` or later. */
  get #hasKeys(): boolean {
    return this.#scanColumns.includes("source_digest");
  }

  /** Adds servers, or replaces those of the same slug and keeps their scans. All or none. */
  async putServers(servers: readonly ServerRecord[]): Promise<void> {
    const rows = [...new Map(servers.map((one) => [one.slug, rowOfServer(one)])).values()];
    const digests = new Map(servers.map(({ slug, source }) => [slug, sourceDigest(source)]));
    const replacement = Object.fromEntries(
      SERVER_COLUMNS.slice(1).map((column) => [column, sql.ref(`excluded.${column}`)]),
    );
    await this.#use(({ db }) =>
      db.transaction().execute(async (transaction) => {
        for (const batch of batchesOf(rows, ROWS_PER_INSERT)) {
          const held = await transaction.selectFrom("servers").selectAll()
            .where("slug", "in", batch.map(({ slug }) => slug)).execute();
          for (const { slug, source } of held.flatMap((row) => serverFromRow(row) ?? [])) {
            if (digests.get(slug) === sourceDigest(source)) continue;
            await transaction.updateTable("scans").set({ source_digest: sourceDigest(source) })
              .where("server_slug", "=", slug).where("source_digest", "is", null).execute();
          }
          await transaction.insertInto("servers").values(batch)
            .onConflict((conflict) => conflict.column("slug").doUpdateSet(replacement)).execute();
        }
      })
    );
  }

  /** Appends scans, all or none, and tells how many were new: an id is stored only once. */
  async addScans(scans: readonly ScanRecord[]): Promise<number> {
    const rows = scans.map(rowOfScan);
    return await this.#use(({ db }) =>
      db.transaction().execute(async (transaction) => {
        let added = 0;
        for (const batch of batchesOf(rows, ROWS_PER_INSERT)) {
          const result = await transaction.insertInto("scans").values(batch)
            .onConflict((conflict) => conflict.column("id").doNothing()).executeTakeFirstOrThrow();
          added += Number(result.numInsertedOrUpdatedRows);
        }
        return added;
      })
    );
  }

  async hasScan(id: string): Promise<boolean> {
    return !!await this.#use(({ db }) =>
      db.selectFrom("scans").select("id").where("id", "=", id).executeTakeFirst()
    );
  }

  /** In order, and also those of servers that cannot be read. */
  async slugs(): Promise<string[]> {
    const rows = await this.#use(({ db }) =>
      db.selectFrom("servers").select("slug").orderBy("slug").execute()
    );
    return rows.map(({ slug }) => String(slug));
  }

  /** Undefined for a server that is absent or cannot be read. */
  async entry(slug: string, depth?: number): Promise<Entry | undefined> {
    return SLUG.test(slug) ? (await this.#read([slug], depth))[0] : undefined;
  }

  /** Every readable server in the order of slugs, a few in memory at a time. */
  async *entries({ slugs, depth }: ReadOptions = {}): AsyncGenerator<Entry> {
    for (const batch of batchesOf(slugs ?? await this.slugs(), SERVERS_AT_ONCE)) {
      yield* await this.#read(batch, depth);
    }
  }

  async servers(): Promise<ServerRecord[]> {
    return await Array.fromAsync(this.entries({ depth: 0 }), ({ server }) => server);
  }

  /** The slugs of the servers that are filed under any of these keys. */
  async slugsUnder(keys: readonly string[]): Promise<string[]> {
    if (keys.length === 0) return [];
    if (!this.#hasKeys) {
      return (await this.servers()).filter((one) =>
        keysOfServer(one).some((key) => keys.includes(key))
      )
        .map(({ slug }) => slug);
    }
    const slugs = keys.map((key) => key.replace(/^slug:/, ""));
    const rows = await this.#use(({ db }) =>
      db.selectFrom("servers").select("slug").where((is) =>
        is.or([
          is("slug", "in", slugs),
          is("source_key", "in", keys),
          is("registry_key", "in", keys),
        ])
      ).execute()
    );
    return rows.map(({ slug }) => String(slug));
  }

  /** A line for each server: its slug, a space, and its source as its key spells it. */
  async nameLines(): Promise<string[]> {
    if (!this.#hasKeys) {
      return (await this.servers()).map(({ slug, source }) => `${slug} ${source.reference}`);
    }
    // One cell is read several times sooner than a row for each server.
    const all = sql<string | null>`string_agg(slug || ' ' || source_key, ${sql.lit("\n")})`;
    const { lines } = await this.#use(({ db }) =>
      db.selectFrom("servers").select(all.as("lines")).executeTakeFirstOrThrow()
    );
    return lines?.split("\n") ?? [];
  }

  /** What an MCP Registry last listed under these names, as it was sent. */
  async registryRows(names: readonly string[]): Promise<Map<string, unknown>> {
    if (!this.#hasKeys || names.length === 0) return new Map();
    const rows = await this.#use(({ db }) =>
      db.selectFrom("registry_rows").selectAll().where("name", "in", names).execute()
    );
    return new Map(rows.map(({ name, row_json }) => [String(name), parseCell(row_json)]));
  }

  async putRegistryRows(byName: ReadonlyMap<string, unknown>): Promise<void> {
    const rows = [...byName].map(([name, row]) => ({ name, row_json: JSON.stringify(row) }));
    for (const batch of batchesOf(rows, ROWS_PER_INSERT)) {
      await this.#use(({ db }) =>
        db.insertInto("registry_rows").values(batch).onConflict((conflict) =>
          conflict.column("name").doUpdateSet({ row_json: sql.ref("excluded.row_json") })
        ).execute()
      );
    }
  }

  /** How far `sync` has read each Registry, by its address. */
  async syncStates(): Promise<Map<string, unknown>> {
    const rows = await this.#use(({ db }) => db.selectFrom("syncs").selectAll().execute());
    return new Map(rows.map(({ url, state_json }) => [String(url), parseCell(state_json)]));
  }

  async putSyncState(url: string, state: object): Promise<void> {
    const state_json = JSON.stringify(state);
    await this.#use(({ db }) =>
      db.insertInto("syncs").values({ url, state_json })
        .onConflict((conflict) => conflict.column("url").doUpdateSet({ state_json })).execute()
    );
  }

  /** Differs from the last one whenever anything may have changed. */
  stamp(): Promise<string> {
    return this.#use(({ stamp }) => stamp());
  }

  /** How often each server has changed. NaN, which equals nothing, where the format cannot tell. */
  revisions(): Promise<Map<string, number>> {
    return this.#use(async ({ db, columnsOf }) => {
      this.#scanColumns = await columnsOf("scans");
      if ((await columnsOf("revisions")).length === 0) {
        return new Map((await this.slugs()).map((slug) => [slug, NaN]));
      }
      const rows = await db.selectFrom("servers")
        .leftJoin("revisions", "revisions.slug", "servers.slug")
        .select(["servers.slug", "revisions.revision"]).orderBy("servers.slug").execute();
      return new Map(rows.map(({ slug, revision }) => [String(slug), Number(revision)]));
    });
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.#connection.db.destroy();
  }

  async #read(slugs: readonly string[], depth?: number): Promise<Entry[]> {
    const { db, appendOrder } = this.#connection;
    const lastAppended = sql`(
      select coalesce(scanned_at, '') from scans where server_slug = servers.slug
      order by ${sql.ref(appendOrder)} desc limit 1)`;
    const servers = await this.#use(() =>
      db.selectFrom("servers").select([...this.#serverColumns(), lastAppended.as("last")])
        .where("slug", "in", slugs).orderBy("slug").execute()
    );
    const rows = depth === 0 ? [] : await this.#use(() => this.#scanRows(slugs, depth));
    const rowsBySlug = Map.groupBy(rows, (row) => row.server_slug);
    return servers.flatMap((row: Row) => {
      const server = serverFromRow(row);
      if (!server) return [];
      const scans = (rowsBySlug.get(server.slug) ?? []).map(scanFromRow);
      // A scan that has lost its time sorts anywhere. If it came last, it is still the newest.
      if (scans[0] && !normalTime(row.last)) {
        // Where it lies beyond the depth, the oldest that was read makes room.
        scans.splice(scans.lastIndexOf(null), 1);
        scans.unshift(null);
      }
      return [{ server, scans }];
    });
  }

  #serverColumns(): AliasedRawBuilder<unknown, string>[] {
    const end = this.#hasKeys ? undefined : SERVER_COLUMNS.indexOf("registry_name");
    return SERVER_COLUMNS.slice(0, end).map(bounded);
  }

  #scanRows(slugs: readonly string[], depth?: number): Promise<Row[]> {
    const columns = SCAN_COLUMNS.filter((column) => this.#scanColumns.includes(column));
    const { db } = this.#connection;
    const ofServers = sql<boolean>`server_slug in (${sql.join(slugs)})`;
    const newestFew = sql<boolean>`id in (select id from (
      select id, row_number() over (partition by server_slug order by scanned_at desc, id desc) place
      from scans where ${ofServers}) ranked where place <= ${depth})`;
    const wanted = depth === undefined ? ofServers : newestFew;
    return db.selectFrom("scans").select(columns.map(bounded)).where(wanted)
      .orderBy("scans.scanned_at", "desc").orderBy("scans.id", "desc").execute();
  }

  async #use<T>(work: (connection: Connection) => T | Promise<T>): Promise<T> {
    try {
      return await work(this.#connection);
    } catch (error) {
      throw storeError(error, this.#location);
    }
  }
}

/** A JSON cell over the limit is never loaded: it reads as empty, which is not JSON. */
function bounded(column: string): AliasedRawBuilder<unknown, string> {
  const cell = sql.ref(column);
  const limit = sql.lit(RECORD_LIMITS.cellBytes);
  return column.endsWith("_json")
    ? sql`case when octet_length(${cell}) > ${limit} then '' else ${cell} end`.as(column)
    : cell.as(column);
}

function* batchesOf<T>(items: readonly T[], size: number): Generator<T[]> {
  for (let start = 0; start < items.length; start += size) yield items.slice(start, start + size);
}
