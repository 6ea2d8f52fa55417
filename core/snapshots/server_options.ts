import { redactor, secretsInArguments } from "../text/secrets.ts";

/** A path or a URL, alone or as an option's value. `...` starts a path that was shortened. */
const PLACE = /(?:^|=)(?:(?:~|\.{1,3})(?:[\\/]|$)|[\\/]|[A-Za-z]:[\\/]|[a-z][\w+.-]*:\/\/).*/s;

/**
 * The arguments that may switch a server's tools on or off. Paths, URLs and secrets say only what
 * the tools work on, and differ from user to user.
 */
export function serverOptions(args: readonly string[]): string[] {
  const hide = redactor(secretsInArguments(args));
  return args.map((word) => hide(word.replace(PLACE, ""))).filter(Boolean)
    .flatMap((word) => word.match(/^(--[^=]+)=(.+)$/s)?.slice(1) ?? word);
}

/** An endpoint's query does the same job, as in `?read_only=true`. */
export function queryOptions({ searchParams }: URL): string[] {
  return serverOptions([...searchParams].map(([name, value]) => `--${name}=${value}`).sort());
}
