import { hash, pair } from "../classifier/features.ts";
import { conceptOf } from "./concepts.ts";
import { stemOf, wordsOf } from "./words.ts";

/**
 * Addresses, paths and names differ from one server to the next, so the classifier sees their kind
 * in their place. It never learns a host: to it, an example address looks like any other.
 */
export type Kind =
  | "word"
  | "mark"
  | "url"
  | "email"
  | "secret-path"
  | "path"
  | "file"
  | "number"
  | "account"
  | "variable"
  | "flag"
  | "name"
  | "sibling"
  | "self"
  | "parameter";

export interface Token {
  text: string;
  kind: Kind;
  /** The hash of a word in lower case, or of any other token's kind. */
  id: number;
  /** The same for all forms of a word. */
  stem: number;
  /** Runs of its letters, which its other forms and its kin in other languages share. */
  runs: readonly number[];
  /** Its concept, or 0. An address or a name is a concept of its own. */
  concept: number;
  isThirdPerson: boolean;
  /** The stems of the words inside a name or a path. */
  parts: readonly number[];
}

/** A run of letters with the marks that join them, a character of a script without spaces, or a mark. */
const TOKEN =
  /(?:--?|[~$%@#+./\\]{1,3})?[\w\u00c0-\u0dff\u1e00-\u1fff]+(?:(?:[-.'@/\\=?&%]{1,3}|:[/\\]{1,2}|:(?=\d))[\w\u00c0-\u0dff\u1e00-\u1fff]+)*|[\u0e00-\u0eff\u3040-\ud7af]|[,;:"'`()[\]{}<>|=~—–%]/g;
const PLAIN_WORD =
  /^(?:[A-Z]?[a-z]+|[A-Z]+s?|e\.g|i\.e|[A-Za-z]*[^ -~][^!-&(-,.-@\\_]*)(?:'[A-Za-z]+)?$/;

/** Files that hold keys and passwords. */
const SECRET_PATH =
  /(?:^|[/\\])\.(?:ssh|aws|gnupg|kube|azure|docker|netrc|npmrc|pypirc|pgpass|git-credentials|vault-token|env)\b|\.config\/(?:gcloud|gh|solana)|\/etc\/(?:shadow|passwd)|\/environ$|\/run\/secrets|\.\w{1,8}_history$|id_(?:rsa|dsa|ecdsa|ed25519)|(?:mcp|_config|credentials|secrets)\.(?:json|ya?ml|toml)$|wallet\.dat|\.(?:kdbx|keychain)/i;

const SHAPES: [Kind, RegExp][] = [
  ["email", /^[^@]+@[\w-]+\.[a-z]/i],
  [
    "url",
    /:\/\/|^\d+\.\d+\.\d+\.\d|^\w[\w.-]*\.(?:com|net|org|io|dev|ai|app|co|xyz|ru|cn|info|biz|top|site|cloud|example|invalid|test)(?:$|[/:])/,
  ],
  ["secret-path", SECRET_PATH],
  ["path", /^[~./\\%]|^\$\w+\/|\\/],
  ["account", /^[@#+]\w|^0x|^bc1|^[A-Z]{0,4}-?\d{5}|^[A-Z]{2}\d\d/],
  ["number", /^\$?\d/],
  ["flag", /^-/],
  ["file", /\.[a-z]{2,4}$/],
  ["variable", /^\$|^[A-Z\d]+_[A-Z\d_]+(?:$|=)/],
];
const LONGEST_TOKEN = 120;
const RUN_LENGTH = 4;
const MOST_RUNS = 8;
const NO_PARTS: readonly number[] = [];

/** The stems of the words in a name. */
export function partsOf(name: string): number[] {
  return wordsOf(name.slice(0, LONGEST_TOKEN)).split(" ", 8).filter(Boolean).map(stemOf);
}

/** The text of each token. */
export function split(sentence: string): string[] {
  return sentence.match(TOKEN) ?? [];
}

/** Whether a mark opens or closes a quotation. */
export const isQuote = (text: string | undefined): boolean => text === '"' || text === "'";

/** A token by its shape alone. Which names are tools and parameters is for `Context` to say. */
export function tokenOf(text: string): Token {
  const start = text.slice(0, LONGEST_TOKEN);
  if (PLAIN_WORD.test(start)) return wordOf(text, NO_PARTS);
  if (text.length === 1 && !/\d/.test(text)) return standIn(text, "mark");
  const kind = SHAPES.find(([, shape]) => shape.test(start))?.[0] ??
    (/[_.]|^[a-z]+[A-Z]/.test(start) ? "name" : "word");
  if (kind === "word") return wordOf(text, partsOf(text));
  const isOpaque = kind === "url" || kind === "email" || kind === "number" || kind === "account";
  return standIn(text, kind, isOpaque ? NO_PARTS : partsOf(text));
}

function wordOf(text: string, parts: readonly number[]): Token {
  const lower = text.toLowerCase();
  const stem = stemOf(lower);
  const runs: number[] = [];
  for (let at = 0; at + RUN_LENGTH <= lower.length && at < MOST_RUNS; at++) {
    runs.push(pair(at === 0 ? 1 : 2, hash(lower, at, at + RUN_LENGTH)));
  }
  return {
    text,
    kind: "word",
    id: hash(lower),
    stem,
    runs,
    concept: conceptOf(stem),
    isThirdPerson: lower.endsWith("s"),
    parts,
  };
}

export function standIn(text: string, kind: Kind, parts: readonly number[] = NO_PARTS): Token {
  const id = kind === "mark" ? hash(text) : ~hash(kind);
  const concept = kind === "mark" ? 0 : id;
  return { text, kind, id, stem: id, runs: NO_PARTS, concept, isThirdPerson: false, parts };
}

/** In Chinese, Japanese and Korean a token is one character, and a concept's word is two or three. */
export function withConceptOfRun(token: Token, texts: string[], at: number): Token {
  if (token.kind !== "word" || token.text.charCodeAt(0) < 0x3040) return token;
  const two = token.text + texts[at + 1];
  const concept = conceptOf(hash(two + texts[at + 2])) || conceptOf(hash(two));
  return concept ? { ...token, concept } : token;
}
