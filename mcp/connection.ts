import type { Transport } from "@modelcontextprotocol/client";
import type { JsonObject } from "../core/json.ts";
import type { RemoteSource } from "../core/target.ts";
import { VERSION } from "../core/version.ts";
import type { LenientClient } from "./lenient_client.ts";
import type { Launcher } from "./server_process.ts";
import { StdioTransport } from "./stdio_transport.ts";

/** The requests a server may put to its client. */
export type ServerRequest = "roots/list" | "sampling/createMessage" | "elicitation/create";

export interface ConnectOptions {
  /** Ends the attempt to connect. */
  signal: AbortSignal;
  /** How long `signal` allows, from which the wait for `server/discover` is taken. */
  timeoutMs: number;
  /** Speak exactly this revision. By default the newest that both sides know. */
  revision?: string;
  /** Replaces the default answers, which give a server nothing. */
  answers?: Partial<Record<ServerRequest, (params: JsonObject) => JsonObject>>;
}

/** A live session with a server, over any transport and in either protocol era. */
export interface Connection extends AsyncDisposable {
  readonly client: LenientClient;
  /** Sends any request, waiting only as long as `signal` allows. */
  request(method: string, params: JsonObject | undefined, signal: AbortSignal): Promise<JsonObject>;
}

/** `patient` waits out `server/discover`; `legacy` never sends it. */
type Opening = "probe" | "patient" | "legacy";

const FIRST_MODERN_REVISION = "2026-07-28";
const UNSUPPORTED_VERSION = -32022;
const LONGEST_PROBE_MS = 4_000;
/** Signals bound every request, so the SDK's own 60 s timer is set out of the way. */
const NO_TIMER_MS = 2 ** 31 - 1;

const DEFAULT_ANSWERS: Required<NonNullable<ConnectOptions["answers"]>> = {
  "roots/list": () => ({ roots: [] }),
  "elicitation/create": () => ({ action: "decline" }),
  "sampling/createMessage": () => {
    throw new Error("This client has no model to sample");
  },
};

/** Launches a stdio server and connects to it. On failure the process has been stopped. */
export async function connectStdio(launch: Launcher, options: ConnectOptions): Promise<Connection> {
  const first = launch();
  try {
    return await open(new StdioTransport(first), "probe", options);
  } catch (error) {
    const { breach, exitCode } = await first.stop();
    if (breach || options.signal.aborted || options.revision) throw error;
    // A slow modern server looks silent, and then refuses the handshake that follows the probe.
    const slow = (error as { code?: unknown }).code === UNSUPPORTED_VERSION;
    // Some older servers exit on any request that comes before `initialize`.
    if (!slow && exitCode === null) throw error;
    return await open(new StdioTransport(launch()), slow ? "patient" : "legacy", options);
  }
}

/** Connects over Streamable HTTP, or over legacy SSE where the endpoint only knows that. */
export async function connectRemote(
  remote: RemoteSource,
  options: ConnectOptions & { outputBytes?: number },
): Promise<Connection> {
  const { httpStatusOf, remoteTransport } = await import("./remote_transport.ts");
  const over = (kind: "http" | "sse", opening: Opening): Promise<Connection> =>
    open(remoteTransport(remote, kind, options.outputBytes), opening, options);
  if (remote.transport === "sse") return await over("sse", "legacy");
  try {
    return await over("http", "patient");
  } catch (error) {
    const status = httpStatusOf(error) ?? 0;
    // Some older servers answer 500 to a request they do not know.
    if (status === 500) return await over("http", "legacy");
    if (remote.transport || ![400, 404, 405].includes(status)) throw error;
    return await over("sse", "legacy");
  }
}

async function open(
  transport: Transport,
  opening: Opening,
  options: ConnectOptions,
): Promise<Connection> {
  // Loaded only now, so that a stdio server starts up while the SDK does.
  const client = await createClient(opening, options);
  const close = (): Promise<void> => transport.close().catch(() => {});
  try {
    await untilAborted(client.connect(transport, { timeout: NO_TIMER_MS }), options.signal);
  } catch (error) {
    await close();
    throw error;
  }
  return {
    client,
    request: (method, params, signal) =>
      client.call(method, params, { signal, timeout: NO_TIMER_MS }),
    [Symbol.asyncDispose]: close,
  };
}

async function createClient(opening: Opening, options: ConnectOptions): Promise<LenientClient> {
  const { LenientClient } = await import("./lenient_client.ts");
  const { revision, timeoutMs } = options;
  const pin = revision && revision >= FIRST_MODERN_REVISION ? revision : undefined;
  const legacy = !pin && (revision || opening === "legacy");
  const probeMs = opening === "probe" && !pin
    ? Math.min(LONGEST_PROBE_MS, timeoutMs / 2)
    : timeoutMs;
  const client = new LenientClient({ name: "mcp-trust", version: VERSION }, {
    // Some servers show more tools to a client that declares these.
    capabilities: { roots: {}, sampling: {}, elicitation: { form: {}, url: {} } },
    versionNegotiation: {
      mode: pin ? { pin } : legacy ? "legacy" : "auto",
      probe: { timeoutMs: probeMs },
    },
    ...(revision && !pin ? { supportedProtocolVersions: [revision] } : {}),
    // The SDK's diagnostics quote the server, and would go to our terminal as they are.
    logger: {},
  });
  for (const [method, answer] of Object.entries({ ...DEFAULT_ANSWERS, ...options.answers })) {
    client.setRequestHandler(
      method as ServerRequest,
      ({ params }) => answer(params ?? {}) as never,
    );
  }
  return client;
}

function untilAborted<T>(work: Promise<T>, signal: AbortSignal): Promise<T> {
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal.reason);
    if (signal.aborted) abort();
    signal.addEventListener("abort", abort);
    work.then(resolve, reject).finally(() => signal.removeEventListener("abort", abort));
  });
}
