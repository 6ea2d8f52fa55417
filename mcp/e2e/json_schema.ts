import type { Ajv, Options } from "ajv";
import { isObject, type JsonObject } from "../../core/json.ts";
import { rounded } from "../../core/text/exact_numbers.ts";
import type { Route } from "./results.ts";

export interface Violation {
  /** To the value that breaks the schema. */
  route: Route;
  /** To the keyword that it breaks. */
  keyword: Route;
  message: string;
  actual: unknown;
}

/** Gives the first way in which a value breaks the schema. */
export type Validator = (value: unknown) => Violation | undefined;

type Engine = new (options: Options) => Ajv;

/** Loaded on use: most runs need none of them. A bundle gives CommonJS only a default export. */
const DIALECTS: [RegExp, () => Promise<{ default: unknown }>][] = [
  [/draft-04/, () => import("ajv-draft-04")],
  [/draft-0[67]/, () => import("ajv")],
  [/2019-09/, () => import("ajv/dist/2019.js")],
  [/^/, () => import("ajv/dist/2020.js")],
];
const engines = new Map<string, Promise<Ajv>>();
const compiled = new WeakMap<JsonObject, Validator>();

/**
 * Compiles a schema in the dialect that it names, 2020-12 by default. No `$ref` is ever fetched.
 *
 * @param strict Refuse an unknown keyword, which in a test is a check that cannot fail.
 */
export async function compileSchema(
  schema: JsonObject,
  { strict = false }: { strict?: boolean } = {},
): Promise<Validator> {
  const known = compiled.get(schema);
  if (known) return known;
  const { $schema: dialect = "", $async: _, ...rest } = JSON.parse(JSON.stringify(schema), forAjv);
  const ajv = await engineFor(String(dialect), strict);
  const validate = ajv.compile(rest);
  // Tools often share an `$id`, which Ajv would refuse the second time.
  ajv.removeSchema(rest);
  const validator: Validator = (value) => {
    if (validate(rounded(value))) return undefined;
    // After the branches of an `anyOf` comes the error that sums them up.
    const { instancePath, schemaPath, message, params, data } = validate.errors!.at(-1)!;
    const named = params.additionalProperty ?? params.allowedValues ?? params.allowedValue;
    return {
      route: routeOf(instancePath).map((key) => /^\d+$/.test(key) ? Number(key) : key),
      keyword: routeOf(decodeURIComponent(schemaPath)),
      message: named === undefined ? message! : `${message}: ${JSON.stringify(named)}`,
      actual: data,
    };
  };
  compiled.set(schema, validator);
  return validator;
}

/** Respells what JSON Schema allows and Ajv refuses: an empty `enum`, and OpenAPI's `nullable`. */
function forAjv(_key: string, value: unknown): unknown {
  if (!isObject(value)) return value;
  if (typeof value.nullable === "boolean" && !value.type) delete value.nullable;
  return Array.isArray(value.enum) && value.enum.length === 0 ? { not: {} } : value;
}

function engineFor(dialect: string, strict: boolean): Promise<Ajv> {
  const [pattern, load] = DIALECTS.find(([pattern]) => pattern.test(dialect))!;
  const create = async (): Promise<Ajv> => {
    const [engine, formats] = await Promise.all([load(), import("ajv-formats")]);
    // Compiling checks each keyword anyway, in a fraction of the time that a meta-schema takes.
    const options = { strict: false, strictSchema: strict, validateSchema: false, verbose: true };
    const ajv = new (engine.default as Engine)({
      ...options,
      ownProperties: true,
      logger: false,
      code: { regExp },
    });
    // Since draft 6, `id` is a keyword that nobody knows, as any other. Zod writes it.
    if (!/draft-04/.test(dialect)) ajv.removeKeyword("id");
    return formats.default.default(ajv);
  };
  const key = `${pattern} ${strict}`;
  if (!engines.has(key)) engines.set(key, create());
  return engines.get(key)!;
}

/** The Unicode flag is only advised, and it refuses escapes such as `\_` that many patterns have. */
const regExp = Object.assign((pattern: string, flags: string): RegExp => {
  try {
    return new RegExp(pattern, flags);
  } catch {
    return new RegExp(pattern);
  }
}, { code: "regExp" });

function routeOf(pointer: string): string[] {
  return pointer.split("/").slice(1).map((key) => key.replaceAll("~1", "/").replaceAll("~0", "~"));
}
