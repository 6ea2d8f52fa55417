import { DAY_MS } from "../text/duration.ts";

/** Whether a scan may still be relied on. `NOT_APPLICABLE` is a server with no scan. */
export type Freshness = "FRESH" | "STALE" | "UNKNOWN" | "NOT_APPLICABLE";

export const FRESH_DAYS = 90;
const FRESH_MS = FRESH_DAYS * DAY_MS;
const TIME = /^(\d{4}-\d\d-\d\d)[T ](\d\d:\d\d:\d\d)(?:\.(\d{1,6})\d{0,3})?(Z|[+-]\d\d:\d\d)?$/i;

/**
 * A time as records spell it: six digits of fraction or none, and `Z` unless it has another offset.
 * No offset means UTC. Undefined for anything that is not a time.
 */
export function normalTime(text: unknown): string | undefined {
  const [, day, clock, fraction = "", zone = "Z"] = typeof text === "string" && TIME.exec(text) ||
    [];
  const local = `${day}T${clock}`;
  // `Date` turns 30 February into a day in March, so the text must survive the round trip.
  if (!new Date(`${local}Z`).toJSON()?.startsWith(local)) return undefined;
  const time = local + (Number(fraction) ? `.${fraction.padEnd(6, "0")}` : "") +
    (/^(?:z|.00:00)$/i.test(zone) ? "Z" : zone);
  return Number.isNaN(Date.parse(time)) ? undefined : time;
}

export function zTime(date: Date): string {
  return normalTime(date.toISOString())!;
}

/** The day in UTC. */
export function dayOf(time: string): string {
  return new Date(time).toISOString().slice(0, 10);
}

/** The spelling of the database, whose order as text is the order of scans. */
export function offsetTime(time: string): string {
  return time.replace(/Z$/, "+00:00");
}

/** A scan is fresh from its time until exactly 90 days later. */
export function freshnessOf(scannedAt: unknown, now: Date): Exclude<Freshness, "NOT_APPLICABLE"> {
  const time = normalTime(scannedAt);
  if (time === undefined) return "UNKNOWN";
  // `Date` stops at milliseconds, and records go on to microseconds.
  const age = now.getTime() - Date.parse(time) -
    Number(/\.\d{3}(\d{3})/.exec(time)?.[1] ?? 0) / 1e3;
  if (!(age >= 0)) return "UNKNOWN";
  return age <= FRESH_MS ? "FRESH" : "STALE";
}

/** The last instant at which a scan is fresh. */
export function expiryOf(scannedAt: string): Date {
  return new Date(Date.parse(scannedAt) + FRESH_MS);
}
