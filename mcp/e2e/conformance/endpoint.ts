// What an HTTP endpoint owes to a client other than ours: each check opens a session of its own.
import type { JsonObject } from "../../../core/json.ts";
import { OWN_CLIENT } from "../../client/host_identity.ts";
import { Breach, type Check, type Subject } from "./check.ts";
import { type HeaderChanges, post, REQUEST_ID, send } from "./raw_http.ts";

const FOREIGN_ORIGIN = { origin: "http://mcp-trust.invalid" };
const SESSION_ID = "mcp-session-id";

/** The status and headers of the answer to a legacy request. */
async function headOf(
  subject: Subject,
  headers: HeaderChanges,
  request: JsonObject | "GET" | "DELETE",
): Promise<Response> {
  const message = typeof request === "string" ? request : { jsonrpc: "2.0", ...request };
  const response = await send(subject, headers, message);
  await response.body?.cancel().catch(() => {});
  return response;
}

/** How a legacy client begins: with `initialize`, or over SSE with a GET. */
function opening({ session }: Subject): JsonObject | "GET" {
  const { client } = session.connection!;
  if (!client.transport?.hasPerRequestStream) return "GET";
  const protocolVersion = client.getNegotiatedProtocolVersion();
  const params = { protocolVersion, capabilities: {}, clientInfo: OWN_CLIENT };
  return { id: REQUEST_ID, method: "initialize", params };
}

export const ENDPOINT_CHECKS: Check[] = [
  {
    name: "foreign-origin",
    clause: {
      legacy: "basic/transports#security-warning",
      modern: "basic/transports/streamable-http#security-%26-endpoint",
    },
    method: "*",
    level: "should",
    rule:
      "A request from another site's Origin gets HTTP 403, or any web page can call the server.",
    transport: "HTTP",
    async run(subject): Promise<void> {
      // The request is otherwise right, so that nothing else can be the cause of a refusal.
      const { status } = subject.session.connection!.client.getProtocolEra() === "modern"
        ? await post(subject, "server/discover", {}, FOREIGN_ORIGIN)
        : await headOf(subject, FOREIGN_ORIGIN, opening(subject));
      if (status !== 403) throw new Breach({ title: `It answered HTTP ${status}` });
    },
  },
  {
    name: "ended-session",
    clause: "basic/transports#session-management",
    method: "ping",
    level: "must",
    era: "legacy",
    rule: "A request in a session that has ended gets HTTP 404, on which a client starts anew.",
    transport: "HTTP",
    async run(subject): Promise<string | void> {
      const first = opening(subject);
      const id = first !== "GET" && (await headOf(subject, {}, first)).headers.get(SESSION_ID);
      if (!id) return "no sessions";
      const revision = subject.session.connection!.client.getNegotiatedProtocolVersion()!;
      const headers = { [SESSION_ID]: id, "mcp-protocol-version": revision };
      await headOf(subject, headers, { method: "notifications/initialized" });
      if (!(await headOf(subject, headers, "DELETE")).ok) return "a client cannot end a session";
      const { status } = await headOf(subject, headers, { id: 1, method: "ping" });
      if (status !== 404) throw new Breach({ title: `It answered HTTP ${status}` });
    },
  },
];
