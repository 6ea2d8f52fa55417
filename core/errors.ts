import type { ReasonCode } from "./reasons.ts";

/** Bad usage or unreadable input. The CLI prints it without a stack and exits 2. */
export class InputError extends Error {
  override name = "InputError";

  /** @param hint What the user can do next. */
  constructor(message: string, readonly hint?: string) {
    super(message);
  }
}

/** A check could not be made. Its result is `unknown`: never a letter, never clean. */
export class CouldNotCheck extends Error {
  override name = "CouldNotCheck";

  /** @param hint Replaces the reason's usual advice. */
  constructor(readonly code: ReasonCode, message: string, readonly hint?: string) {
    super(message);
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
