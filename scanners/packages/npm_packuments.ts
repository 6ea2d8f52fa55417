// A repeat scan need not start npm while every packument that npm read is as it was.
import { Buffer } from "node:buffer";
import { z } from "zod";
import type { Release } from "../../core/contents.ts";
import { longSha256Hex } from "../../core/digest.ts";

const SHORT_FORM = "application/vnd.npm.install-v1+json; q=1.0, application/json; q=0.8";
const AT_ONCE = 24;

/** Each packument's address, its digest and its ETag. */
export type Stamps = [url: string, digest: string, etag: string | null][];

/** The packuments that npm's log of its requests names, and whether npm found each. */
export function packumentsIn(log: string): Map<string, boolean> {
  const requests = [...log.matchAll(/^npm http (?:fetch GET (\d+)|cache) (https?:\S+)/gm)];
  return new Map(
    requests.filter(([, , url]) => !url!.endsWith(".tgz")).map((
      [, code, url],
    ) => [url!, code !== "404"]),
  );
}

/** Undefined if one cannot be read without npm's credentials, or changed after `since`. */
export async function stampsOf(
  packuments: Map<string, boolean>,
  since: Date,
  signal: AbortSignal,
): Promise<Stamps | undefined> {
  const stamps: Stamps = [];
  const isWhole = await everyOf([...packuments], async ([url, wasFound]) => {
    const { status, headers, body, digest } = await fetchPackument(url, null, signal);
    const modified = new Date(
      body.toString("latin1").match(/"modified": ?"(\d{4}-[^"]+)"/)?.[1] ?? 0,
    );
    stamps.push([url, digest, headers.get("etag")]);
    return status === (wasFound ? 200 : 404) && modified < since;
  });
  return isWhole && stamps.length > 0 ? stamps : undefined;
}

/** @param unchanged Is added to, so that trees with a package in common ask for it once. */
export function areUnchanged(
  stamps: Stamps,
  signal: AbortSignal,
  unchanged: Map<string, Promise<boolean>> = new Map(),
): Promise<boolean> {
  return everyOf(
    stamps,
    ([url, digest, etag]) =>
      unchanged.getOrInsertComputed(`${url} ${digest}`, async () => {
        const now = await fetchPackument(url, etag, signal);
        return now.status === 304 || now.digest === digest;
      }),
  );
}

async function fetchPackument(
  url: string,
  etag: string | null,
  signal: AbortSignal,
): Promise<{ status: number; headers: Headers; body: Buffer; digest: string }> {
  const asked = { accept: SHORT_FORM, ...etag && { "if-none-match": etag } };
  const response = await fetch(url, { headers: asked, signal });
  const { ok, status, headers } = response;
  const bytes = await response.arrayBuffer();
  const digest = ok ? await longSha256Hex(bytes) : String(status);
  return { status, headers, body: Buffer.from(bytes), digest };
}

async function everyOf<T>(items: T[], test: (item: T) => Promise<boolean>): Promise<boolean> {
  const queue = items.values();
  let holds = true;
  await Promise.all(Array.from({ length: AT_ONCE }, async () => {
    for (const item of queue) if (holds && !await test(item).catch(() => false)) holds = false;
  }));
  return holds;
}

const optional = <T extends z.ZodType>(type: T): z.ZodCatch<z.ZodOptional<T>> =>
  type.optional().catch(undefined);
const versionSchema = z.object({
  _npmUser: optional(
    z.object({ name: z.string(), trustedPublisher: optional(z.object({ id: z.string() })) }),
  ),
  dist: z.object({ signatures: z.unknown().optional(), attestations: z.unknown().optional() }),
});

/** What the full packument says of a version. A mirror may drop any of it. */
export async function releaseIn(
  url: string,
  version: string,
  signal: AbortSignal,
): Promise<Release> {
  try {
    const { time, versions } = await (await fetch(url, { signal })).json();
    const times = optional(z.record(z.string(), z.string())).parse(time) ?? {};
    const published_at = times[version];
    // Previews often come from another account than releases do.
    const before = Object.keys(versions)
      .filter((other) => !other.includes("-") && times[other]! < published_at!)
      .sort((a, b) => times[a]! < times[b]! ? -1 : 1).at(-1);
    const previous = before ? { version: before, ...originOf(versions[before]) } : undefined;
    return { published_at, ...originOf(versions[version]), previous };
  } catch {
    return {};
  }
}

function originOf(manifest: unknown): Pick<Release, "publisher" | "provenance"> {
  const { _npmUser: user, dist } = versionSchema.parse(manifest);
  return {
    publisher: user?.trustedPublisher
      ? `trusted publisher ${user.trustedPublisher.id}`
      : user?.name,
    provenance: dist.attestations ? true : dist.signatures ? false : undefined,
  };
}
