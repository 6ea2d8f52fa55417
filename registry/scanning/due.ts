import { project } from "../../core/catalog/projection.ts";
import type { Entry } from "../../core/catalog/records.ts";
import type { EngineName } from "../../core/engine.ts";

const DAY_MS = 86_400_000;

/** Whether a server lacks a recent scan of its source, made as thoroughly as is now asked. */
export function isDue(
  entry: Entry,
  { days, engine = "native", probe }: { days: number; engine?: EngineName; probe?: boolean },
  now: Date,
): boolean {
  const { scan } = project(entry, { now, masks: new Set() });
  if (!scan || scan.engine_name !== engine) return true;
  // A remote server's tools are never called.
  const lacksProbe = probe && !scan.details?.probed && entry.server.source.kind !== "remote";
  return lacksProbe || now.getTime() - Date.parse(scan.scanned_at) >= days * DAY_MS;
}
