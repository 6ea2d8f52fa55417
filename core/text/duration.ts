import { InputError } from "../errors.ts";

export const DAY_MS: number = 86_400_000;

const UNIT_MS: Record<string, number> = {
  ns: 1e-6,
  us: 1e-3,
  µs: 1e-3,
  ms: 1,
  s: 1000,
  m: 60_000,
  h: 3_600_000,
};
const PART = /(\d+(?:\.\d+)?)(ns|us|µs|ms|s|m|h)/gy;
const LONGEST_MS = 24 * 3_600_000;

/** Reads `500ms`, `1m30s` or a bare number of seconds, as milliseconds. */
export function parseDuration(text: string): number {
  const spelled = text.replaceAll(" ", "").toLowerCase().replace(/^[\d.]+$/, "$&s");
  const parts = [...spelled.matchAll(PART)];
  const ms = parts.reduce((sum, [, amount, unit]) => sum + Number(amount) * UNIT_MS[unit!]!, 0);
  if (parts.map(([part]) => part).join("") !== spelled || ms <= 0 || ms > LONGEST_MS) {
    throw new InputError(
      `Cannot read the duration "${text}"`,
      "Write a time above zero and up to 24h, such as 500ms, 30s or 1m30s.",
    );
  }
  return Math.ceil(ms);
}

export function formatDuration(ms: number): string {
  return ms < 1000 ? `${Math.round(ms)}ms` : `${Number((ms / 1000).toFixed(1))}s`;
}
