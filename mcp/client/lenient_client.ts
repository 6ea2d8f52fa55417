import {
  Client,
  type ClientOptions,
  type Implementation,
  type JSONRPCMessage,
  type JSONRPCRequest,
  ProtocolError,
  type RequestOptions,
  SERVER_INFO_META_KEY,
  type ServerCapabilities,
  SUPPORTED_PROTOCOL_VERSIONS,
  type Transport,
} from "@modelcontextprotocol/client";
import { z } from "zod";
import { isObject, type JsonObject } from "../../core/json.ts";
import { textOf } from "../../core/surface.ts";
import { DiscoverWatch, type Patience } from "./discover_watch.ts";
import { BadReply, failureOf, isReply } from "./messages.ts";
import type { RpcError } from "./protocol.ts";

const anyResult = z.custom<JsonObject>(isObject);
const VERBATIM = "mcp-trust/verbatim";

/** From 2026-07-28 the SDK checks results whatever schema it is given. This passes for any. */
const BLANK_RESULT = {
  resultType: "complete",
  ttlMs: 0,
  cacheScope: "private",
  capabilities: {},
  completion: { values: [] },
  ...Object.fromEntries(
    "content contents messages prompts resources resourceTemplates supportedVersions tools"
      .split(" ").map((member) => [member, []]),
  ),
};

/**
 * The SDK's client, without its checks on what a server sends: one malformed tool would make the
 * SDK reject the whole list, and that tool is the one a scanner most needs to see.
 */
export class LenientClient extends Client {
  /** The result of `initialize` or `server/discover`, as the server wrote it. */
  handshake: JsonObject = {};
  /** Whether the server left `server/discover` unanswered. */
  ignoredDiscover = false;
  /** Whether its answer came after all, too late to choose the era. */
  answeredDiscoverLate = false;
  #probe?: { id: JSONRPCRequest["id"]; watch?: DiscoverWatch };
  #connected = false;
  #wireError?: Error;

  /** @param patience Absent to wait for `server/discover` as long as it takes. */
  constructor(
    info: Implementation,
    private readonly settings: ClientOptions,
    private readonly patience?: Patience,
  ) {
    super(info, settings);
  }

  /** Sends any request and returns the result as the server wrote it. */
  async call(method: string, params?: JsonObject, options?: RequestOptions): Promise<JsonObject> {
    try {
      const result = await super.request({ method, params }, anyResult, options);
      return result[VERBATIM] as JsonObject;
    } catch (error) {
      const { data } = error as { data?: unknown };
      if (data instanceof BadReply) throw data;
      if (this.#wireError || !isObject(data) || !(VERBATIM in data)) throw this.#wireError ?? error;
      const sent = data[VERBATIM] as RpcError;
      throw new ProtocolError(sent.code, sent.message, sent.data);
    }
  }

  // The SDK's own methods all come through here, and pass their options last.
  override request = ((
    { method, params }: { method: string; params?: JsonObject },
    ...rest: (RequestOptions | undefined)[]
  ) =>
    method === "initialize"
      ? this.#initialize(params!, rest.at(-1))
      : this.call(method, params, rest.at(-1))) as Client["request"];

  /** Takes a started transport, and leaves it open on failure so that it can be tried again. */
  override async connect(wire: Transport, options?: RequestOptions): Promise<void> {
    const shield: Transport = {
      hasPerRequestStream: wire.hasPerRequestStream,
      setProtocolVersion: (version) => wire.setProtocolVersion?.(version),
      start: () => Promise.resolve(),
      close: () => Promise.resolve(shield.onclose?.()),
      send: (message, sending) => {
        if (!this.#connected && !isReply(message) && message.method === "server/discover") {
          this.#awaitProbe(message as JSONRPCRequest, wire);
        }
        return wire.send(message, sending);
      },
    };
    wire.onmessage = (message) => shield.onmessage?.(this.#shielded(message));
    wire.onerror = (error) => this.#wireError = error;
    wire.onclose = () => {
      this.#probe?.watch?.stop();
      shield.onclose?.();
    };
    try {
      await super.connect(shield, options);
      this.#connected = true;
    } catch (error) {
      throw this.#wireError ?? error;
    } finally {
      this.#probe?.watch?.stop();
    }
  }

  override getServerCapabilities(): ServerCapabilities {
    return isObject(this.handshake.capabilities) ? this.handshake.capabilities : {};
  }

  override getServerVersion(): Implementation | undefined {
    const { _meta: meta, serverInfo } = this.handshake;
    const info = (isObject(meta) ? meta[SERVER_INFO_META_KEY] : undefined) ?? serverInfo;
    if (info === undefined || info === null) return undefined;
    return (isObject(info) ? info : { name: textOf(info) }) as Implementation;
  }

  override getInstructions(): string | undefined {
    return textOf(this.handshake.instructions) || undefined;
  }

  async #initialize(params: JsonObject, options?: RequestOptions): Promise<JsonObject> {
    this.handshake = await this.call("initialize", params, options);
    const stated = textOf(this.handshake.protocolVersion);
    const [pinned] = this.settings.supportedProtocolVersions ?? [];
    if (pinned && stated !== pinned) {
      throw new BadReply(`it answered with revision "${stated}", not the pinned ${pinned}`);
    }
    // A strict client would hang up on an unknown revision; a lax one would show its tools.
    const isKnown = SUPPORTED_PROTOCOL_VERSIONS.includes(stated);
    return { protocolVersion: isKnown ? stated : params.protocolVersion, capabilities: {} };
  }

  #awaitProbe(probe: JSONRPCRequest, wire: Transport): void {
    const giveUp = (): void => {
      this.ignoredDiscover = true;
      wire.onmessage?.(failureOf(probe.id, new BadReply("it ignored server/discover")));
    };
    const send = (ping: JSONRPCRequest): void => void wire.send(ping).catch(() => {});
    const watch = this.patience && new DiscoverWatch(probe, this.patience, send, giveUp);
    this.#probe = { id: probe.id, watch };
  }

  #shielded(message: JSONRPCMessage): JSONRPCMessage {
    if (!isReply(message)) return message;
    this.#probe?.watch?.notice(message);
    if (this.#probe && message.id === this.#probe.id) {
      this.#probe.watch?.stop();
      this.#probe = undefined;
      if (!("result" in message)) return message;
      this.handshake = message.result;
      const supportedVersions = [message.result.supportedVersions].flat().map(textOf);
      return { ...message, result: { ...BLANK_RESULT, supportedVersions } };
    }
    if (!("result" in message)) {
      const { error } = message;
      if (!isObject(error.data) || error.data instanceof BadReply) return message;
      // The SDK rebuilds an error whose data it knows: -32002 would become -32602.
      return { ...message, error: { ...error, data: { [VERBATIM]: error } } };
    }
    if (this.ignoredDiscover && message.result.supportedVersions) this.answeredDiscoverLate = true;
    const isModern = this.getProtocolEra() === "modern";
    if (isModern && message.result.resultType === "input_required") return message;
    return { ...message, result: { ...isModern && BLANK_RESULT, [VERBATIM]: message.result } };
  }
}
