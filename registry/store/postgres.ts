import { Kysely, PostgresDialect, sql } from "kysely";
// @ts-types="@types/pg"
import pg from "pg";
import type { Connection, Tables } from "./connection.ts";

const CONNECT_MS = 10_000;
const LOCK_WAIT_MS = 5_000;

export function connectPostgres(url: string): Connection {
  const pool = new pg.Pool({
    connectionString: url,
    connectionTimeoutMillis: CONNECT_MS,
    lock_timeout: LOCK_WAIT_MS,
  });
  // The pool replaces an idle connection that breaks. Unheard, the event would end the process.
  pool.on("error", () => {});
  const db = new Kysely<Tables>({ dialect: new PostgresDialect({ pool }) });
  return {
    dialect: "postgres",
    db,
    appendOrder: "position",
    async columnsOf(table) {
      const { rows } = await sql<{ name: string }>`
        select attname as name from pg_attribute where attrelid = to_regclass(${table})
      `.execute(db);
      return rows.map(({ name }) => name);
    },
    stamp: async () => (await pool.query("select pg_current_snapshot()::text as s")).rows[0].s,
    // Kysely's migrator takes a lock and a transaction here by itself.
    exclusively: (migrate) => migrate(),
  };
}
