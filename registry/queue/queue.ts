import { PgBoss } from "pg-boss";
import { z } from "zod";
import { type ServerRecord, slugSchema } from "../../core/catalog/records.ts";
import { sourceDigest } from "../../core/catalog/scanned_source.ts";
import { ENGINE_NAMES, type EngineName } from "../../core/engine.ts";
import { storeError } from "../store/failures.ts";

const NAME = "mcp-trust-scan";
/** A job whose worker has been silent this long goes to another. pg-boss allows no less. */
const HEARTBEAT_SECONDS = 10;
const SUPERVISE_SECONDS = 2;
const RETRIES = 3;

const jobSchema = z.object({
  version: z.literal(1),
  slug: slugSchema,
  engine: z.enum(ENGINE_NAMES),
  probe: z.boolean(),
  /** The source's digest, so that the scan of a new version is not dropped for one of the old. */
  source: z.string().optional(),
});
export type ScanJob = z.infer<typeof jobSchema>;

/** Throws to have the job tried again. `id` is the same on every try. */
export type JobHandler = (job: ScanJob, attempt: { id: string; isLast: boolean }) => Promise<void>;

export interface Queue extends AsyncDisposable {
  /** Tells how many were added: the same scan is not queued twice. */
  add(jobs: readonly ScanJob[]): Promise<number>;
  work(concurrency: number, handle: JobHandler): Promise<void>;
  /** How many jobs are waiting or running, in any worker. */
  unfinished(): Promise<number>;
  /** How many jobs have lost their worker on their last try, since this queue was opened. */
  abandoned(): Promise<number>;
}

export function jobFor(
  { slug, source }: ServerRecord,
  engine: EngineName = "native",
  probe: boolean = false,
): ScanJob {
  return { version: 1, slug, engine, probe, source: sourceDigest(source) };
}

function keyOf({ slug, engine, probe, source }: ScanJob): string {
  return [slug, engine !== "native" && engine, probe && "probe", source].filter(Boolean).join(" ");
}

/** @param onError Hears of failures in the background. Giving it makes this a worker's queue. */
export async function openQueue(url: string, onError?: (error: Error) => void): Promise<Queue> {
  const boss = new PgBoss({
    connectionString: url,
    max: 4,
    schedule: false,
    supervise: !!onError,
    superviseIntervalSeconds: SUPERVISE_SECONDS,
    monitorIntervalSeconds: SUPERVISE_SECONDS,
  });
  boss.on("error", (error) => onError?.(storeError(error, url)));
  const explained = <T>(work: Promise<T>): Promise<T> =>
    work.catch((error) => Promise.reject(storeError(error, url)));
  const startedAt = Date.now();
  await explained(boss.start());
  await explained(boss.createQueue(NAME, {
    policy: "exclusive",
    retryLimit: RETRIES,
    retryDelay: 1,
    retryBackoff: true,
    heartbeatSeconds: HEARTBEAT_SECONDS,
    expireInSeconds: 3600,
  }));
  const ask = async (text: string, ...values: unknown[]): Promise<unknown> =>
    (await explained(boss.getDb().executeSql(text, values))).rows[0].answer;
  const count = async (which: string, ...values: unknown[]): Promise<number> =>
    Number(
      await ask(
        `select count(*) as answer from pgboss.job where name = $1 and ${which}`,
        NAME,
        ...values,
      ),
    );
  // By the database's clock, and from before `start`, which already looks for silent workers.
  const openedAt = await ask(
    "select now() - make_interval(secs => $1) as answer",
    (Date.now() - startedAt) / 1000,
  );
  return {
    async add(jobs) {
      if (jobs.length === 0) return 0;
      const rows = jobs.map((data) => ({ data, singletonKey: keyOf(data) }));
      return (await explained(boss.insert(NAME, rows, { returnId: true })))?.length ?? 0;
    },
    async work(concurrency, handle) {
      const options = {
        includeMetadata: true,
        pollingIntervalSeconds: 1,
        heartbeatRefreshSeconds: 2,
      } as const;
      for (let slot = 0; slot < concurrency; slot++) {
        const worker: string = await boss.work(NAME, options, async ([job]) => {
          const { id, data, retryCount, retryLimit } = job!;
          try {
            await handle(jobSchema.parse(data), { id, isLast: retryCount >= retryLimit });
          } finally {
            // Ask for the next job at once, instead of at the next poll.
            boss.notifyWorker(worker);
          }
        });
      }
    },
    unfinished: () => count("state < 'completed'"),
    // pg-boss puts its own message under `value`, where a handler's error has none.
    abandoned: () =>
      count("state = 'failed' and completed_on >= $2 and output->'value' is not null", openedAt),
    [Symbol.asyncDispose]: () => boss.stop(),
  };
}
