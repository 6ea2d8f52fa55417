// What 2026-07-28 asks of requests that stand alone: their errors, subscriptions and input.
import { isObject, type JsonObject } from "../../../core/json.ts";
import { INVALID_PARAMS, METHOD_NOT_FOUND, UNSUPPORTED_VERSION } from "../../client/protocol.ts";
import { Breach, type Check, itemsOf, MODERN_HTTP, NO_SUCH_THING } from "./check.ts";
import { errorCodeOf, META, post, REQUEST_ID, requireRefusal } from "./raw_http.ts";

const MISSING_CAPABILITY = -32021;
const MOST_ASKED = 5;

export const REQUEST_CHECKS: Check[] = [
  {
    ...MODERN_HTTP,
    name: "required-meta",
    clause: "basic#meta",
    method: "server/discover",
    rule:
      "A request with no protocolVersion or clientCapabilities in _meta gets 400 and error -32602.",
    async run(subject): Promise<void> {
      for (const field of ["protocolVersion", "clientCapabilities"]) {
        const reply = await post(subject, "server/discover", {
          _meta: { [META + field]: undefined },
        });
        requireRefusal(`With no ${field}`, reply, 400, INVALID_PARAMS);
      }
    },
  },
  {
    ...MODERN_HTTP,
    name: "error-status",
    clause: "basic/transports/streamable-http#protocol-version-header",
    method: NO_SUCH_THING,
    rule: "Error -32601 comes with HTTP 404, and -32022 with 400. Clients tell the era by them.",
    async run(subject): Promise<void> {
      const revision = "2999-01-01";
      const unknown = await post(subject, NO_SUCH_THING);
      const future = await post(subject, "server/discover", {
        _meta: { [`${META}protocolVersion`]: revision },
      }, { "mcp-protocol-version": revision });
      // A wrong code has a check of its own.
      if (errorCodeOf(unknown) === METHOD_NOT_FOUND) {
        requireRefusal("To an unknown method", unknown, 404, METHOD_NOT_FOUND);
      }
      if (errorCodeOf(future) === UNSUPPORTED_VERSION) {
        requireRefusal("To an unknown revision", future, 400, UNSUPPORTED_VERSION);
      }
    },
  },
  {
    ...MODERN_HTTP,
    name: "subscription",
    clause: "basic/patterns/subscriptions#acknowledgment",
    method: "subscriptions/listen",
    rule:
      "A subscription opens with an acknowledgment that has its id, and no more than was asked.",
    async run(subject): Promise<string | void> {
      const offered = subject.session.connection!.client.getServerCapabilities();
      const list = (["tools", "prompts", "resources"] as const).find((one) =>
        offered[one]?.listChanged
      );
      if (!list) return "no list changes";
      const notifications: JsonObject = { [`${list}ListChanged`]: true };
      const { message } = await post(
        subject,
        "subscriptions/listen",
        { notifications },
        {},
        () => true,
      );
      const breach = (title: string): Breach => new Breach({ title, actual: message });
      if (message?.method !== "notifications/subscriptions/acknowledged") {
        throw breach("Its first message is no acknowledgment");
      }
      const { _meta, notifications: agreed } = isObject(message.params)
        ? message.params
        : {} as JsonObject;
      if (!isObject(_meta) || _meta[`${META}subscriptionId`] !== REQUEST_ID) {
        throw breach("The acknowledgment lacks the request's id");
      }
      const isUnasked = ([kind, value]: [string, unknown]): boolean =>
        value === true && !notifications[kind];
      if (!isObject(agreed) || Object.entries(agreed).some(isUnasked)) {
        throw breach("The acknowledgment names other notifications than were asked for");
      }
    },
  },
  {
    ...MODERN_HTTP,
    name: "undeclared-input",
    clause: "basic#meta",
    method: "prompts/get",
    rule:
      "A client is asked only for input that it declared. Otherwise it gets 400 and error -32021.",
    async run(subject): Promise<string | void> {
      const offered = subject.session.connection!.client.getServerCapabilities();
      const prompts = offered.prompts ? await itemsOf(subject, "prompts") : [];
      const resources = offered.resources ? await itemsOf(subject, "resources") : [];
      const requests = [
        ...prompts.slice(0, MOST_ASKED).map(({ name }) => ["prompts/get", { name }] as const),
        ...resources.slice(0, MOST_ASKED).map(({ uri }) => ["resources/read", { uri }] as const),
      ];
      for (const [method, params] of requests) {
        const reply = await post(subject, method, params);
        if (errorCodeOf(reply) === MISSING_CAPABILITY) {
          return requireRefusal("To a client with no capabilities", reply, 400, MISSING_CAPABILITY);
        }
        const { result } = reply.message ?? {};
        if (!isObject(result) || Object.keys(result.inputRequests ?? {}).length === 0) continue;
        throw new Breach({ title: "It asked a client with no capabilities", actual: result });
      }
      return "no prompt or resource asks for input";
    },
  },
];
