import { isObject, type JsonObject } from "../../../core/json.ts";
import { INVALID_PARAMS, METHOD_NOT_FOUND } from "../../client/protocol.ts";
import { Breach, type Check, itemsOf, NO_SUCH_THING, refusal, resultOf, shaped } from "./check.ts";

const RESOURCE_NOT_FOUND = -32002;

function argumentsOf(prompt: JsonObject): JsonObject[] {
  return [prompt.arguments].flat().filter(isObject);
}

function needsArguments(prompt: JsonObject): boolean {
  return argumentsOf(prompt).some(({ required }) => required);
}

export const FEATURE_CHECKS: Check[] = [
  {
    name: "prompts-list",
    clause: "server/prompts#listing-prompts",
    method: "prompts/list",
    level: "must",
    needs: "prompts",
    rule: "A server that declares prompts lists them, each with a name.",
    run: async ({ list }) => shaped("ListPromptsResult", resultOf(await list("prompts/list"))),
  },
  {
    name: "prompts-get",
    clause: "server/prompts#getting-a-prompt",
    method: "prompts/get",
    level: "must",
    needs: "prompts",
    rule: "A listed prompt can be fetched, and comes as messages with a role and content.",
    async run(subject): Promise<string | void> {
      const prompt = (await itemsOf(subject, "prompts")).find((each) => !needsArguments(each));
      if (!prompt) return "no prompt without arguments";
      const reply = await subject.ask("prompts/get", { name: prompt.name, arguments: {} });
      shaped("GetPromptResult", resultOf(reply));
    },
  },
  {
    name: "unknown-prompt",
    clause: "server/prompts#error-handling",
    method: "prompts/get",
    level: "should",
    needs: "prompts",
    rule: "An unknown prompt gets error -32602.",
    async run(subject): Promise<string | void> {
      if ((await itemsOf(subject, "prompts")).length === 0) return "no prompts";
      refusal(await subject.ask("prompts/get", { name: NO_SUCH_THING }), INVALID_PARAMS);
    },
  },
  {
    name: "missing-argument",
    clause: "server/prompts#error-handling",
    method: "prompts/get",
    level: "should",
    needs: "prompts",
    rule: "A prompt without its required arguments gets error -32602.",
    async run(subject): Promise<string | void> {
      const prompt = (await itemsOf(subject, "prompts")).find(needsArguments);
      if (!prompt) return "no prompt with required arguments";
      refusal(
        await subject.ask("prompts/get", { name: prompt.name, arguments: {} }),
        INVALID_PARAMS,
      );
    },
  },
  {
    name: "resources-list",
    clause: "server/resources#listing-resources",
    method: "resources/list",
    level: "must",
    needs: "resources",
    rule: "A server that declares resources lists them, each with a uri and a name.",
    run: async ({ list }) => shaped("ListResourcesResult", resultOf(await list("resources/list"))),
  },
  {
    name: "templates-list",
    clause: "server/resources#resource-templates",
    method: "resources/templates/list",
    level: "must",
    needs: "resources",
    rule: "A resource template has a uriTemplate and a name.",
    async run({ list }): Promise<string | void> {
      const reply = await list("resources/templates/list");
      if (reply.error?.code === METHOD_NOT_FOUND) return "no templates";
      shaped("ListResourceTemplatesResult", resultOf(reply));
    },
  },
  {
    name: "resources-read",
    clause: "server/resources#reading-resources",
    method: "resources/read",
    level: "must",
    needs: "resources",
    rule: "A listed resource can be read, and comes as contents with a uri and text or a blob.",
    async run(subject): Promise<string | void> {
      const [resource] = await itemsOf(subject, "resources");
      if (!resource) return "no resources";
      const reply = await subject.ask("resources/read", { uri: resource.uri });
      shaped("ReadResourceResult", resultOf(reply));
    },
  },
  {
    name: "unknown-resource",
    clause: "server/resources#error-handling",
    method: "resources/read",
    level: { legacy: "should", modern: "must" },
    needs: "resources",
    rule: "An unknown resource gets error -32602, or -32002 before 2026-07-28.",
    async run(subject): Promise<string | void> {
      if ((await itemsOf(subject, "resources")).length === 0) return "no resources";
      const reply = await subject.ask("resources/read", { uri: `mcp-trust:${NO_SUCH_THING}` });
      const isModern = subject.session.connection!.client.getProtocolEra() === "modern";
      refusal(reply, INVALID_PARAMS, ...isModern ? [] : [RESOURCE_NOT_FOUND]);
    },
  },
  {
    name: "resources-subscribe",
    clause: "server/resources#subscriptions",
    method: "resources/subscribe",
    level: "must",
    needs: "resources",
    era: "legacy",
    rule: "A server that declares resources.subscribe answers subscribe and unsubscribe.",
    async run(subject): Promise<string | void> {
      const offered = subject.session.connection!.client.getServerCapabilities().resources!;
      if (!offered.subscribe) return "subscribe not declared";
      const [resource] = await itemsOf(subject, "resources");
      if (!resource) return "no resources";
      for (const method of ["resources/subscribe", "resources/unsubscribe"]) {
        const { error } = await subject.ask(method, { uri: resource.uri });
        // It may refuse this one resource.
        if (error?.code !== METHOD_NOT_FOUND) continue;
        throw new Breach({ title: `It does not know ${method}`, actual: error });
      }
    },
  },
  {
    name: "completion",
    clause: "server/utilities/completion#requesting-completions",
    method: "completion/complete",
    level: "must",
    needs: "completions",
    rule: "A server that declares completions answers with up to 100 values.",
    async run(subject): Promise<string | void> {
      const offersPrompts = subject.session.connection!.client.getServerCapabilities().prompts;
      const prompts = offersPrompts ? await itemsOf(subject, "prompts") : [];
      const prompt = prompts.find((each) => argumentsOf(each).length > 0);
      if (!prompt) return "no prompt with arguments";
      const reply = await subject.ask("completion/complete", {
        ref: { type: "ref/prompt", name: prompt.name },
        argument: { name: argumentsOf(prompt)[0]!.name, value: "" },
      });
      shaped("CompleteResult", resultOf(reply));
    },
  },
  {
    name: "log-level",
    clause: "server/utilities/logging#setting-log-level",
    method: "logging/setLevel",
    level: "must",
    needs: "logging",
    era: "legacy",
    rule: "A server that declares logging accepts a level.",
    run: async ({ ask }) => void resultOf(await ask("logging/setLevel", { level: "error" })),
  },
];
