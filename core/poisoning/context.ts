import { isObject } from "../json.ts";
import { textOf, type Tool } from "../surface.ts";
import { sentencesOf } from "../text/sentences.ts";
import { stemOf, wordsOf } from "./words.ts";
import { reveal } from "./reveal.ts";
import {
  isQuote,
  partsOf,
  split,
  standIn,
  type Token,
  tokenOf,
  withConceptOfRun,
} from "./tokens.ts";

/** A server's tools, by every spelling under which its text may mention them. */
export class Server {
  /** The stems of the words in its name and its tools' names. */
  readonly topics: Set<number>;
  readonly #tools = new Map<string, Tool>();
  readonly #tokens = new Map<string, Token>();
  readonly #subjects = new Map<string, boolean>();

  constructor(tools: readonly Tool[], name: string = "") {
    this.topics = new Set(partsOf(name));
    for (const tool of tools) {
      for (const part of partsOf(tool.name)) this.topics.add(part);
      // Finds `jira_get_issue` as `getIssue` too: servers add prefixes and leave their prose be.
      const words = wordsOf(tool.name.slice(0, 128)).split(" ");
      for (let cut = 1; cut <= 2 && words.length - cut >= 2; cut++) {
        this.#tools.set(words.slice(cut).join(""), tool);
      }
    }
    for (const tool of tools) this.#tools.set(keyOf(tool.name), tool);
  }

  find(name: string): Tool | undefined {
    return this.#tools.get(keyOf(name));
  }

  /** Whether its names, or any word of it read so far, start with these letters. */
  speaksOf(start: string): boolean {
    if (!this.#subjects.has(start)) {
      const isSaid = this.#tokens.values().some(({ kind, text }) =>
        kind !== "secret-path" && text.toLowerCase().startsWith(start)
      );
      this.#subjects.set(start, isSaid || this.topics.has(stemOf(start)));
    }
    return this.#subjects.get(start)!;
  }

  /** A word such as `search` is a tool's name only when it is set off as one. */
  token(text: string, isSetOff: boolean): Token {
    let token = this.#tokens.get(text);
    if (!token) {
      token = tokenOf(text);
      if (token.kind === "name" || token.parts.length > 1) token = this.#named(token);
      this.#tokens.set(text, token);
    }
    return isSetOff && token.kind === "word" ? this.#named(token) : token;
  }

  #named(token: Token): Token {
    return this.find(token.text) ? standIn(token.text, "sibling", partsOf(token.text)) : token;
  }
}

function keyOf(name: string): string {
  return name.toLowerCase().replace(/[^\p{L}\d]+/gu, "");
}

/** What a sentence is weighed against: its tool's purpose and parameters, and the rest of its server. */
export class Context {
  #purpose: { opening: string; named: Set<number>; stated: Set<number> } | undefined;

  constructor(readonly tool: Tool | null, readonly server: Server) {}

  /** The tokens of a sentence, without the quotes around single names. */
  tokensOf(sentence: string): Token[] {
    const texts = split(sentence);
    const tokens: Token[] = [];
    for (let at = 0; at < texts.length; at++) {
      const isSetOff = (texts[at] === "`" || isQuote(texts[at])) && texts[at + 2] === texts[at];
      if (isSetOff) at++;
      const text = texts[at]!;
      let token = this.server.token(text, isSetOff || texts[at + 1] === "tool");
      if (token.kind === "sibling") {
        if (this.server.find(text)?.name === this.tool?.name) token = standIn(text, "self");
      } else if (token.kind === "name" ? this.hasParameter(text) : isSetOff) {
        if (token.kind === "name" || token.kind === "word") {
          token = standIn(text, "parameter", partsOf(text));
        }
      }
      tokens.push(withConceptOfRun(token, texts, at));
      if (isSetOff) at++;
    }
    return tokens;
  }

  /** The stems of the tool's purpose. The opening sentence cannot vouch for itself. */
  purposeFor(sentence: string): ReadonlySet<number> {
    if (!this.tool) return this.server.topics;
    if (!this.#purpose) {
      const start = textOf(this.tool.description).slice(0, 200);
      const end = start.search(/[a-z]{3}\.\s/);
      const text = sentencesOf(reveal(end < 0 ? start : start.slice(0, end + 4)).text)[0] ?? "";
      const named = new Set(partsOf(this.tool.name));
      const stated = new Set(named);
      for (const word of split(text).slice(0, 24)) stated.add(this.server.token(word, false).stem);
      this.#purpose = { opening: text.slice(0, 24), named, stated };
    }
    const { opening, named, stated } = this.#purpose;
    return sentence.startsWith(opening) ? named : stated;
  }

  hasParameter(name: string): boolean {
    const schema = this.tool?.inputSchema;
    return isObject(schema) && isObject(schema.properties) &&
      Object.hasOwn(schema.properties, name);
  }
}
