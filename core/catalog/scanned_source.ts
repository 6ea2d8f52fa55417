import { sha256Hex } from "../digest.ts";
import { redactor, secretsInArguments, secretsInUrl } from "../text/secrets.ts";
import type { ScanRecord, SourceRecord } from "./records.ts";
import { sourceKey } from "./search_keys.ts";

const ABSOLUTE_PATH = /(?<=^|[=:])(?:[A-Za-z]:)?(?:[\\/][^\\/]+)+[\\/]([^\\/]+)[\\/]?$/;

/** Of all that decides which code runs. */
export function sourceDigest({ kind, reference, command, args }: SourceRecord): string {
  return sha256Hex(JSON.stringify([kind, reference, command, args])).slice(0, 32);
}

export function isScanOf(source: SourceRecord, { source_digest, details }: ScanRecord): boolean {
  if (source_digest !== undefined) return source_digest === sourceDigest(source);
  // Without a digest, the package that it recorded can still tell against it.
  const scanned = details?.package;
  if (!scanned || source.command !== null || !["npm", "pypi"].includes(source.kind)) return true;
  return sourceKey(scanned.ecosystem, scanned.name) === sourceKey(source.kind, source.reference);
}

/**
 * A source as it is published: of a path on the operator's machine only the last part, and none of
 * the secrets that a seeded list may hold.
 */
export function publicSource(source: SourceRecord): SourceRecord {
  const { kind, reference, command, args } = source;
  const isUrl = reference.includes("://");
  const hide = redactor([...isUrl ? secretsInUrl(reference) : [], ...secretsInArguments(args)]);
  const shorten = (word: string): string => hide(word).replace(ABSOLUTE_PATH, ".../$1");
  return {
    ...source,
    reference: kind === "remote" ? hide(reference) : shorten(reference),
    command: command && shorten(command),
    args: args.map(shorten),
  };
}
