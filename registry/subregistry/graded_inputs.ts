import { isObject, type JsonObject } from "../../core/json.ts";
import { steersLaunch } from "../../core/targets/variables.ts";
import { rowOf } from "../candidates/registry_export.ts";
import { wordsOf } from "../sync/row_listing.ts";

export const objectsIn = (list: unknown): JsonObject[] =>
  Array.isArray(list) ? list.filter(isObject) : [];

/**
 * The inputs of a Registry's package that its scan had, or that only the user can give. An editor
 * passes on every argument and preset that a row lists, and an optional one may switch tools on.
 */
export function gradedInputs(
  item: JsonObject,
): Record<"packageArguments" | "environmentVariables", JsonObject[]> {
  const [args, variables] = [item.packageArguments, item.environmentVariables].map(objectsIn);
  const read = rowOf({ packages: [{ packageArguments: args, environment: variables }] })
    .packages[0]!;
  return {
    packageArguments: args!.filter((_, at) => {
      const input = read.packageArguments[at]!;
      return input.isRequired || input.isSecret || wordsOf(input).length > 0;
    }),
    environmentVariables: variables!.flatMap((given, at): JsonObject[] => {
      if (typeof given.name !== "string" || steersLaunch(given.name)) return [];
      const { isRequired, isSecret } = read.environment[at]!;
      const { value: _value, default: _default, variables: _variables, ...unset } = given;
      return [isRequired || isSecret ? given : unset];
    }),
  };
}
