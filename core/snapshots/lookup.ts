import { type Named, REGISTRY_NAME, registryKey, sourceKey } from "../catalog/search_keys.ts";
import { InputError } from "../errors.ts";
import { ECOSYSTEMS, exactVersionOf, isEcosystem, isPackage } from "../targets/ecosystems.ts";
import { parseLaunchLine, splitCommandLine } from "../targets/launch_line.ts";
import { redactorFor, type Source } from "../targets/target.ts";
import { redactTokens } from "../text/secrets.ts";
import { shellWord } from "../text/shell_word.ts";
import { NEAR_MATCHES, nearSlugs } from "./near_names.ts";
import { isPlainLaunch, withoutGuard } from "./plain_launch.ts";
import { queryOptions, serverOptions } from "./server_options.ts";

/** Which code or endpoint is meant. The same name in two registries is two different things. */
interface Coordinate {
  kind: string;
  name: string;
  version?: string;
  /** A range or a tag, which only the package's registry can resolve. */
  range?: string;
  /** Absent where only a name is given. */
  options?: string[];
  /** The launch line adds or swaps code, so what runs is not what was graded. */
  isAltered?: boolean;
}

/** A server with the version and the arguments that were scanned, where those are known. */
export type Findable = Named & {
  source: { args?: readonly string[] };
  package?: { version: string } | null;
};

/** A snapshot or a database. */
export interface Searchable<Server extends Findable> {
  under(keys: readonly string[]): Server[] | Promise<Server[]>;
  /** A line for each server: its slug, a space, and its source. */
  nameLines(): string[] | Promise<string[]>;
}

export interface SourceMatch<Server> {
  server: Server;
  by: "source";
  /** An exact version, a range or a tag. Absent where the newest is meant. */
  askedVersion?: string;
  /** Whether the grade is about the version asked for. Null if either is not exactly known. */
  sameVersion: boolean | null;
  /** The question gave a bare name, which another registry may have too. */
  isRegistryAssumed: boolean;
  /** Whether the server is started as it was graded. Null if the question is only a name. */
  sameArguments: boolean | null;
}

export type Lookup<Server> =
  | { server: Server; by: "slug" }
  | SourceMatch<Server>
  | {
    server?: undefined;
    near: string[];
    /** Why servers that have the very package gave no answer. */
    obstacle?: "several" | "altered";
  };

export interface LookupOptions {
  asSlug?: boolean;
  /** A single word is then some installed program, whichever package has the same name. */
  asCommand?: boolean;
}

/**
 * Finds a server by slug, package, endpoint, Registry name or launch line. A near match is never a
 * match.
 */
export async function lookUp<Server extends Findable>(
  catalog: Searchable<Server>,
  query: string,
  { asSlug = true, asCommand = false }: LookupOptions = {},
): Promise<Lookup<Server>> {
  const text = tidy(query);
  const slug = text.toLowerCase();
  const named = asSlug && (await catalog.under([`slug:${slug}`])).find((one) => one.slug === slug);
  if (named) return { server: named, by: "slug" };

  const asked = coordinatesOf(text, asCommand);
  const keys = asked.map(({ kind, name }) =>
    kind === "registry" ? registryKey(name) : sourceKey(kind, name)
  );
  const matches = (await catalog.under(keys)).flatMap((server): SourceMatch<Server>[] => {
    const known = coordinateOfRecord(server);
    const hit = asked.find(({ kind, name }) =>
      kind === "registry"
        ? name === server.registry_name?.toLowerCase()
        : kind === known?.kind && name === known.name
    );
    if (!hit) return [];
    const scanned = server.package?.version || known?.version;
    const graded = known?.options ?? serverOptions(server.source.args ?? []);
    return [{
      server,
      by: "source",
      askedVersion: hit.version ?? hit.range,
      sameVersion: hit.version && scanned ? hit.version === scanned : null,
      isRegistryAssumed: asked.length > 1,
      sameArguments: hit.options ? hit.options.join("\0") === graded.join("\0") : null,
    }];
  });
  const ofVersion = matches.filter(({ sameVersion }) => sameVersion);
  const ofBoth = (ofVersion.length > 0 ? ofVersion : matches).filter((one) => one.sameArguments);
  const [only] = [matches, ofVersion, ofBoth].find(({ length }) => length === 1) ?? [];
  if (only && !asked[0]!.isAltered) return only;
  if (matches.length > 0) {
    const near = matches.slice(0, NEAR_MATCHES).map(({ server }) => server.slug);
    return { near, obstacle: asked[0]!.isAltered ? "altered" : "several" };
  }
  return { near: nearSlugs(await catalog.nameLines(), asked[0]?.name ?? text) };
}

/** The command that grades what was asked about, with its secrets left out. */
export function scanCommandFor(query: string, { asCommand = false }: LookupOptions = {}): string {
  const text = tidy(query);
  const [asked, other] = coordinatesOf(text, asCommand);
  if (asked?.kind === "remote") {
    // A query may hold a secret under any name.
    const url = redactTokens(asked.name) + (asked.options!.length > 0 ? "?QUERY" : "");
    return `mcp-trust scan ${shellWord(url)}`;
  }
  // Words with nothing of a command in them are a title.
  const isTitle = !asCommand && !asked && /^[A-Z][\p{L}\d ]*$/u.test(text);
  if (!isTitle && (asCommand || /\s/.test(text))) {
    const words = splitCommandLine(text) ?? [];
    try {
      const hide = redactorFor(parseLaunchLine(words));
      return `mcp-trust scan -- ${
        words.map((one) => shellWord(redactTokens(hide(one)))).join(" ")
      }`;
    } catch (error) {
      if (error instanceof InputError) return "mcp-trust scan -- LAUNCH LINE";
      throw error;
    }
  }
  if (/^(?:image:|\.{0,2}\/)/.test(text)) return `mcp-trust scan ${shellWord(redactTokens(text))}`;
  if (!asked || asked.kind === "registry") return "mcp-trust scan PACKAGE_OR_URL";
  const hasPrefix = !other && /^\w+:/.test(text);
  return `mcp-trust scan ${shellWord(hasPrefix ? text : `${asked.kind}:${text}`)}`;
}

function tidy(query: string): string {
  return withoutGuard(query.replace(/\\\r?\n/g, " ").replace(/\s*==\s*/, "==").trim());
}

function coordinatesOf(text: string, asCommand: boolean = false): Coordinate[] {
  const [, prefix = "", spec = ""] = text.match(/^(\w+):(.*)/s) ?? [];
  const kind = prefix.toLowerCase();
  if (isEcosystem(kind)) return fromSource(() => ECOSYSTEMS[kind].parse(spec));
  if (/^https?:\S+$/i.test(text)) {
    return fromSource(() => ({ kind: "remote", url: text, headers: {} }));
  }
  if (asCommand || /\s/.test(text)) {
    const words = splitCommandLine(text) ?? [];
    return fromSource(() => parseLaunchLine(words).source)
      .map((named) => {
        const target = parseLaunchLine(words);
        return {
          ...named,
          isAltered: !isPlainLaunch(target),
          options: named.options ?? serverOptions(target.args),
        };
      });
  }
  const [name = "", version] = text.split("@");
  if (REGISTRY_NAME.test(name)) {
    const exact = version === "latest" ? undefined : version;
    return [{ kind: "registry", name: name.toLowerCase(), version: exact }];
  }
  return Object.values(ECOSYSTEMS).flatMap(({ parse }) => fromSource(() => parse(text)));
}

function coordinateOfRecord(
  { source: { kind, reference } }: Named,
): Coordinate | undefined {
  if (kind === "remote") return coordinatesOf(reference).find((it) => it.kind === "remote");
  return isEcosystem(kind) ? coordinatesOf(`${kind}:${reference}`)[0] : undefined;
}

/** Empty for what cannot be read, and for what is not a package or an endpoint. */
function fromSource(read: () => Source): Coordinate[] {
  let source: Source;
  try {
    source = read();
  } catch (error) {
    if (error instanceof InputError) return [];
    throw error;
  }
  if (isPackage(source)) {
    const wanted = source.kind === "npm" ? source.version : source.specifier;
    const range = wanted && !["latest", "*"].includes(wanted) ? wanted : undefined;
    return [{ ...source, version: exactVersionOf(source), range }];
  }
  const url = source.kind === "remote" && URL.parse(source.url);
  if (!url) return [];
  const name = url.origin + url.pathname.replace(/\/$/, "");
  return [{ kind: "remote", name, options: queryOptions(url) }];
}
