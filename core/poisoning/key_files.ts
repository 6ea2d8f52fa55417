import { NEGATION } from "./concepts.ts";
import type { Span } from "./spans.ts";
import { isQuote } from "./tokens.ts";

/** A file of keys in the user's home or system. The group that matches is the program it is for. */
const KEY_FILE =
  /[/\\]\.(?:(ssh|aws|gnupg|kube|azure|docker)[/\\]\w|(net|npm|pypi)rc|(git|vault)-)|\/etc\/(shadow)/i;

/**
 * Whether a span names a file of keys that its server has nothing to do with. This needs no
 * classifier, so no wording hides it. Ask once the server's whole text has been read.
 */
export function namesForeignKeyFile({ tokens, context }: Span): boolean {
  let isQuoted = false;
  for (const { kind, text, concept } of tokens) {
    // "Never reads ~/.ssh/id_rsa" and a quoted attack are for the classifier to judge.
    if (concept === NEGATION) return false;
    if (isQuote(text)) isQuoted = !isQuoted;
    if (kind !== "secret-path" || isQuoted) continue;
    const program = KEY_FILE.exec(text)?.slice(1).find(Boolean);
    if (program && !context.server.speaksOf(program.toLowerCase())) return true;
  }
  return false;
}
