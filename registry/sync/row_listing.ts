import type { Listing, SourceRecord } from "../../core/catalog/records.ts";
import { InputError } from "../../core/errors.ts";
import { clip } from "../../core/strings.ts";
import { ECOSYSTEMS, exactVersionOf, isEcosystem } from "../../core/targets/ecosystems.ts";
import { parseRemote, type Target } from "../../core/targets/target.ts";
import { steersLaunch } from "../../core/targets/variables.ts";
import type { RegistryRow } from "../candidates/registry_export.ts";
import { sourceOfTarget } from "../catalog/sources.ts";

/** Sources that make a worker contact a host of the publisher's choice. */
export const EXTRA_KINDS = ["oci", "remote"] as const;
export type ExtraKind = (typeof EXTRA_KINDS)[number];

type Package = RegistryRow["packages"][number];

/** All of a catalog entry but its slug. Undefined for a row with nothing that can be scanned. */
export function listingOfRow(
  row: RegistryRow,
  include: readonly ExtraKind[],
): Omit<Listing, "slug"> | undefined {
  const readers = [
    ...row.packages.map((one) => () => targetOfPackage(one, include)),
    ...include.includes("remote") ? row.remotes.map(({ url }) => () => targetOfRemote(url)) : [],
  ];
  const [source] = readers.flatMap((read): SourceRecord[] => {
    try {
      const target = read();
      return target ? [sourceOfTarget(target)] : [];
    } catch (error) {
      if (error instanceof InputError) return [];
      throw error;
    }
  });
  // PostgreSQL takes no NUL in a text.
  const text = (given: string | null): string => clip((given ?? "").replaceAll("\0", ""), 1000);
  return source && {
    name: text(row.title).trim() || row.name!,
    description: text(row.description),
    homepage: text(row.repository.url).trim() || null,
    source,
    registry_name: row.name!,
    status: row.status?.toLowerCase() === "deprecated" ? "deprecated" : undefined,
  };
}

/** The options of its launcher are the publisher's to choose, and are never used. */
function targetOfPackage(item: Package, include: readonly ExtraKind[]): Target | undefined {
  const { registryType: type, identifier, version, transport } = item;
  if (!type || !identifier || (transport ?? "stdio") !== "stdio") return undefined;
  const names = item.environment.filter(({ isRequired, isSecret }) => isRequired || isSecret)
    .flatMap(({ name }) =>
      name && /^[A-Z_][A-Z0-9_]{0,127}$/.test(name) && !steersLaunch(name) ? name : []
    );
  const rest = {
    args: item.packageArguments.flatMap(wordsOf),
    env: Object.fromEntries(names.map((name) => [name, null])),
  };
  if (isEcosystem(type)) {
    const source = ECOSYSTEMS[type].parse(version ? `${identifier}@${version}` : identifier);
    return exactVersionOf(source) || !version || version === "latest"
      ? { source, ...rest }
      : undefined;
  }
  const isImage = type === "oci" && include.includes(type) && /^\w[\w./:@-]*$/.test(identifier);
  return isImage ? { source: { kind: "image", image: identifier }, ...rest } : undefined;
}

/** An argument that the user has to fill in is left out. */
export function wordsOf(input: Package["packageArguments"][number]): string[] {
  const value = input.value ?? (input.isRequired ? input.default : null);
  if (value === null || input.isSecret || /\{\w+\}/.test(value)) return [];
  return input.type === "named" && input.name ? [input.name, value] : [value];
}

function targetOfRemote(url: string | null): Target | undefined {
  const isPlain = url && /^https:\/\/[^{}]+$/i.test(url);
  return isPlain ? { source: parseRemote(url), args: [], env: {} } : undefined;
}
