import { isObject, type JsonObject } from "../../../core/json.ts";
import { showRoute, textIn } from "../json_path.ts";
import { compileSchema, type Validator } from "../json_schema.ts";
import { bounded } from "../running/bounded.ts";
import { Session, type SessionOptions } from "../running/session.ts";
import type { ServerSpec } from "../suites/suite_schema.ts";

/** What one call showed to be wrong. */
export interface Defect {
  kind: "crash" | "hang" | "slow" | "reply" | "output" | "accepted";
  label?: string;
  /** Calls with the same key show the same defect. */
  key: string;
  arguments: JsonObject;
  isValid: boolean;
  stderr?: string;
}

export interface Trial {
  defect?: Defect;
  succeeded: boolean;
  /** What the tool said on failing a valid call. */
  refusal?: string;
}

export interface FuzzedTool {
  name: string;
  inputSchema: JsonObject;
  input: Validator;
  output?: Validator;
}

export const CALL_MS = 5_000;
const CHECKING_MS = 3_000;

/** Throws if a schema does not compile. */
export async function fuzzedTool(
  { name, inputSchema, outputSchema }: JsonObject,
): Promise<FuzzedTool> {
  const schema = isObject(inputSchema) ? inputSchema : {};
  return {
    name: String(name),
    inputSchema: schema,
    input: await compileSchema(JSON.parse(JSON.stringify(schema), binding)),
    output: isObject(outputSchema) ? await compileSchema(outputSchema) : undefined,
  };
}

/** A format only annotates, and most libraries drop unknown members without a word. */
function binding(key: string, value: unknown): unknown {
  const mayBeIgnored = key === "format"
    ? typeof value === "string"
    : key === "additionalProperties" && value === false;
  return mayBeIgnored ? undefined : value;
}

/** Makes calls, and starts the server again when one has ended or frozen it. */
export class Trials implements AsyncDisposable {
  #session?: Session;

  constructor(private readonly server: ServerSpec, private readonly options: SessionOptions) {}

  /** Its `lost` says if it did not start. */
  async session(): Promise<Session> {
    if (this.#session) return this.#session;
    this.#session = new Session(this.server, this.options);
    await this.#session.start();
    return this.#session;
  }

  async restart(): Promise<void> {
    await this.#session?.[Symbol.asyncDispose]();
    this.#session = undefined;
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.restart();
  }

  /** @param isPatient Wait for the whole time-out, as a suite would. */
  async call(
    tool: FuzzedTool,
    given: JsonObject,
    isPatient = false,
  ): Promise<Trial> {
    const session = await this.session();
    const timeoutMs = Math.min(isPatient ? Infinity : CALL_MS, this.options.timeoutMs);
    const violation = bounded(CHECKING_MS, () => tool.input(given));
    const found = (kind: Defect["kind"], label?: string, place: unknown = ""): Defect => (
      { kind, label, key: `${kind} ${place}`, arguments: given, isValid: !violation }
    );
    const params = { name: tool.name, arguments: given };
    const { reply, trouble, ...late } = await session.send("tools/call", params, timeoutMs);
    // A server may also die just after its reply.
    const isAlive = !!(await session.send(session.cheapMethod, {}, Math.min(CALL_MS, timeoutMs)))
      .reply;
    if (!isAlive || "timedOut" in late) {
      const kind = session.lost ? "crash" : isAlive ? "slow" : "hang";
      const defect = { ...found(kind, session.lost?.label), stderr: await session.stderr() };
      await this.restart();
      return { defect, succeeded: false };
    }
    if (trouble) {
      return { defect: found("reply", trouble.label ?? trouble.title), succeeded: false };
    }

    const { result, error } = reply;
    if (!result || result.isError === true) {
      // The official SDKs check a result themselves, and answer with this in its place.
      const said = error?.message ?? textIn(result!) ?? "";
      const isOwnFault = tool.output && /Output validation error/.test(said);
      return isOwnFault
        ? { defect: found("output", said), succeeded: false }
        : { succeeded: false, refusal: violation ? undefined : said };
    }
    const broken = tool.output &&
      bounded(CHECKING_MS, () => tool.output!(result.structuredContent));
    if (violation) {
      const label = `${showRoute(violation.route)} ${violation.message}`;
      return { defect: found("accepted", label, violation.keyword), succeeded: true };
    }
    if (!broken) return { succeeded: true };
    const label = result.structuredContent === undefined
      ? "it has no structuredContent"
      : `${showRoute(["structuredContent", ...broken.route])} ${broken.message}`;
    return { defect: found("output", label, broken.keyword), succeeded: true };
  }
}
