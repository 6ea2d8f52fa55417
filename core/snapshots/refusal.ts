/** A failed check. It carries nothing of what it refused. */
export interface Refusal {
  status: "UNKNOWN";
  /** Sorted, each once. */
  reason_codes: string[];
  /** Causes and places, for a person. They are no part of any format. */
  details: string[];
}

export function refusal(codes: Iterable<string>, details: string[] = []): Refusal {
  return { status: "UNKNOWN", reason_codes: [...new Set(codes)].sort(), details };
}
