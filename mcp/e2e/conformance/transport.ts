import { Breach, type Check, JSON_RPC } from "./check.ts";

export const TRANSPORT_CHECKS: Check[] = [
  {
    name: "result-envelope",
    clause: "server/utilities/caching",
    method: "*",
    level: "must",
    era: "modern",
    rule:
      "A result has a resultType, and that of a list or a read has a ttlMs of 0 or more and a cacheScope, public or private.",
    run({ wire }): void {
      if (wire.bareResult) throw new Breach(wire.bareResult);
    },
  },
  {
    name: "result-type",
    clause: "basic/patterns/mrtr#supported-requests",
    method: "*",
    level: "must",
    era: "modern",
    rule:
      "A result is complete or input_required. Only a call, a get or a read asks for input, with inputRequests or requestState.",
    run({ wire }): void {
      if (wire.oddResult) throw new Breach(wire.oddResult);
    },
  },
  {
    name: "no-server-requests",
    clause: "basic/patterns/mrtr#multi-round-trip-requests",
    method: "*",
    level: "must",
    era: "modern",
    rule: "A server sends no requests of its own. It asks through an input_required result.",
    run({ wire }): void {
      if (wire.ownRequest) {
        throw new Breach({ title: "It sent a request", actual: wire.ownRequest });
      }
    },
  },
  {
    name: "json-rpc",
    clause: "basic#messages",
    method: "*",
    level: "must",
    rule: "Every message is JSON-RPC 2.0. A reply has its request's id, and a result or an error.",
    run({ wire }): void {
      if (wire.malformed) throw new Breach(wire.malformed);
    },
  },
  {
    name: "only-messages",
    clause: { legacy: "basic/transports#stdio", modern: "basic/transports/stdio" },
    method: "*",
    level: "must",
    rule: "Nothing but messages goes to stdout or into an event. Logs go to stderr.",
    run({ wire }): void {
      if (wire.junk) throw new Breach({ title: "It sent other text", actual: wire.junk });
    },
  },
  {
    name: "malformed-line",
    clause: `${JSON_RPC}#error_object`,
    method: "*",
    level: "should",
    rule: "A line that is not JSON may get error -32700, but does not stop the server.",
    transport: "stdio",
    async run({ session, ask }): Promise<void> {
      session.process!.write("{not json\n");
      // A server that reads both lines at once may answer just before it crashes.
      await ask(session.cheapMethod);
      await ask(session.cheapMethod);
    },
  },
];
