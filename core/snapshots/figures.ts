import { DAY_MS } from "../text/duration.ts";

/** Rounds the exact binary value, with ties to even, as the format prescribes. */
export function rounded(value: number, places: number): number {
  // Only an odd multiple of this power of two lies exactly half-way, and `toFixed` rounds it up.
  const isTie = (value * 2 ** (places + 1)) % 2 === 1;
  const scale = 10 ** places;
  return isTie ? 2 * Math.round(value * scale / 2) / scale : Number(value.toFixed(places));
}

export function ageInDays(scannedAt: string, now: Date): number {
  return rounded(Math.max(0, now.getTime() - Date.parse(scannedAt)) / DAY_MS, 6);
}
