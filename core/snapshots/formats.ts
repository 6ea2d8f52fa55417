import { z } from "zod";

export const SHA256_HEX = /^[0-9a-f]{64}$/;

/** A real date and time, with seconds, and `Z` or an offset. */
export const RFC_3339: RegExp = z.core.regexes.datetime({ offset: true });
