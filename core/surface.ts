import { z } from "zod";
import { isObject, type JsonObject, textOf } from "./json.ts";

export { textOf };

/**
 * A tool as the server sent it. Only the name is vouched for: a tool that a strict client would
 * drop can still reach a model through a lax one, so no other field may cause it to be lost.
 */
export type Tool = JsonObject & { name: string };

/** What `prompts/get` returned for one prompt. Made by surface_parts/prompt_bodies.ts. */
export interface PromptBody {
  name: string;
  /** The placeholders that were sent for its required arguments. */
  arguments: Record<string, string>;
  description: string | null;
  /** Null if the server would not give them. */
  messages: JsonObject[] | null;
}

/** An MCP App: a `ui://` page, which the host runs. Made by surface_parts/ui_pages.ts. */
export interface UiPage {
  uri: string;
  /** Of its HTML and of `meta`. Null if the server would not give the page. */
  digest: string | null;
  /** Its `_meta.ui`: the hosts and permissions that it asks for. */
  meta: JsonObject | null;
  /** The sentences in its markup and scripts. The HTML itself can run to megabytes. */
  texts: string[];
}

/**
 * Everything a server shows a client before any tool is called. Where a server shows the two
 * protocol eras different definitions, a list holds both, so a name may occur twice.
 */
export interface Surface {
  protocolVersion: string | null;
  serverInfo: JsonObject | null;
  instructions: string | null;
  tools: Tool[];
  prompts: JsonObject[];
  resources: JsonObject[];
  resourceTemplates: JsonObject[];
  promptBodies: PromptBody[];
  uiPages: UiPage[];
  /** Present only if `initialize` gave other instructions than `server/discover`. */
  legacyInstructions?: string;
}

const entry = z.unknown().transform((value): JsonObject => isObject(value) ? value : { value });
const entries = z.array(entry).nullish().transform((list) => list ?? []);
const tool = entry.transform((fields): Tool => ({ ...fields, name: textOf(fields.name) }));

export const promptBodySchema: z.ZodType<PromptBody> = z.object({
  name: z.string(),
  arguments: z.record(z.string(), z.string()).default({}),
  description: z.string().nullable().default(null),
  messages: z.array(entry).nullable(),
});

export const uiPageSchema: z.ZodType<UiPage> = z.object({
  uri: z.string(),
  digest: z.string().nullable(),
  meta: z.custom<JsonObject>(isObject).nullable().default(null),
  texts: z.array(z.string()).default([]),
});

export const surfaceSchema: z.ZodType<Surface> = z.object({
  protocolVersion: z.string().nullable().catch(null),
  serverInfo: z.custom<JsonObject>(isObject).nullable().catch(null),
  instructions: z.unknown().optional().transform((value) => textOf(value) || null),
  tools: z.array(tool),
  prompts: entries,
  resources: entries,
  resourceTemplates: entries,
  promptBodies: z.array(promptBodySchema).default([]),
  uiPages: z.array(uiPageSchema).default([]),
  legacyInstructions: z.string().optional(),
});

/** Only a tool's own word is known, and without it a tool must be taken to change things. */
export function isReadOnly({ annotations }: JsonObject): boolean {
  return isObject(annotations) && annotations.readOnlyHint === true;
}

export function isEmpty({ tools, prompts, resources, resourceTemplates }: Surface): boolean {
  return tools.length + prompts.length + resources.length + resourceTemplates.length === 0;
}

/** The names of the prompts, and the addresses of the pages, whose content is not known. */
export function unreadContents({ promptBodies, uiPages }: Surface): string[] {
  return [
    ...promptBodies.filter(({ messages }) => !messages).map(({ name }) => name),
    ...uiPages.filter(({ digest }) => !digest).map(({ uri }) => uri),
  ];
}
