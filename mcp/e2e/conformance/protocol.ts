import { isObject } from "../../../core/json.ts";
import { METHOD_NOT_FOUND, UNSUPPORTED_VERSION } from "../../client/protocol.ts";
import { REVISIONS } from "../revisions.ts";
import {
  Breach,
  type Check,
  JSON_RPC,
  NO_SUCH_THING,
  refusal,
  resultOf,
  shaped,
  SPECIFICATION,
} from "./check.ts";
import { META } from "./raw_http.ts";

export const PROTOCOL_CHECKS: Check[] = [
  {
    name: "handshake",
    clause: { legacy: "basic/lifecycle#initialization", modern: "server/discover#response" },
    method: "initialize",
    level: "must",
    rule: "A server states its capabilities and a published revision of the protocol.",
    run({ session }): void {
      const { client } = session.connection!;
      if (client.getProtocolEra() === "modern") return shaped("DiscoverResult", client.handshake);
      shaped("InitializeResult", client.handshake);
      const actual = client.handshake.protocolVersion;
      if (REVISIONS.includes(actual as never)) return;
      throw new Breach({ title: "It names an unknown revision", actual });
    },
  },
  {
    name: "server-info",
    clause: "server/discover#discoverresult",
    method: "server/discover",
    level: "should",
    era: "modern",
    rule: `A server gives its name and version in _meta, as ${META}serverInfo.`,
    run({ session }): void {
      const { _meta } = session.connection!.client.handshake;
      if (!isObject(_meta) || !_meta[`${META}serverInfo`]) {
        throw new Breach({ title: "It gives no name" });
      }
    },
  },
  {
    name: "discover-answered",
    clause: `${SPECIFICATION}/2026-07-28/basic/transports/stdio#backward-compatibility`,
    method: "server/discover",
    level: "should",
    rule: "A server that predates server/discover answers it with an error, or clients must wait.",
    run({ session, wire }): string | void {
      if (!wire.wasSent("server/discover")) return "never asked";
      if (session.starts > 1) throw new Breach({ title: "It exited when asked" });
      // A server that starts slowly is given up on too, but its answer comes in the end.
      if (session.connection!.client.ignoredDiscover && !wire.wasAnswered("server/discover")) {
        throw new Breach({ title: "It gave no reply" });
      }
    },
  },
  {
    name: "ping",
    clause: "basic/utilities/ping#behavior-requirements",
    method: "ping",
    level: "must",
    era: "legacy",
    rule: "A server answers ping with an empty result.",
    run: async ({ ask }) => shaped("EmptyResult", resultOf(await ask("ping"))),
  },
  {
    name: "unknown-method",
    clause: `${JSON_RPC}#error_object`,
    method: NO_SUCH_THING,
    level: "must",
    rule: "JSON-RPC answers an unknown method with error -32601.",
    run: async ({ ask }) => refusal(await ask(NO_SUCH_THING), METHOD_NOT_FOUND),
  },
  {
    name: "unknown-notification",
    clause: "basic#notifications",
    method: `notifications/${NO_SUCH_THING}`,
    level: "must",
    rule: "A notification gets no reply, and does not stop the server.",
    async run({ session, wire, timeoutMs, ask }): Promise<void> {
      const before = wire.strays;
      // Over HTTP a server may refuse it with a status.
      await session.send(`notifications/${NO_SUCH_THING}`, undefined, timeoutMs);
      await ask(session.cheapMethod);
      if (wire.strays > before) throw new Breach({ title: "It replied", actual: wire.lastStray });
    },
  },
  {
    name: "concurrent-requests",
    clause: `${JSON_RPC}#response_object`,
    method: "ping",
    level: "must",
    rule: "Each request gets its reply, even when several arrive together.",
    async run({ session, ask }): Promise<void> {
      await Promise.all(Array.from({ length: 8 }, () => ask(session.cheapMethod)));
    },
  },
  {
    name: "unsupported-revision",
    clause: "basic/versioning#protocol-version-negotiation",
    method: "server/discover",
    level: "must",
    era: "modern",
    rule:
      "A request in an unknown revision gets error -32022, which repeats it and lists the supported ones.",
    // Over stdio a server may settle the revision once for the whole process.
    transport: "HTTP",
    async run({ ask }): Promise<void> {
      const requested = "2999-01-01";
      const _meta = { [`${META}protocolVersion`]: requested };
      const reply = await ask("server/discover", { _meta });
      refusal(reply, UNSUPPORTED_VERSION);
      const { data } = reply.error!;
      if (isObject(data) && Array.isArray(data.supported) && data.requested === requested) return;
      throw new Breach({
        title: "The error lacks data.supported or data.requested",
        actual: reply.error,
      });
    },
  },
];
