import { isOrdered } from "../../reading/acts.ts";
import type { Mention } from "../../reading/mentions.ts";
import type { Sentence } from "../../reading/sentence.ts";
import type { Setting } from "../../reading/setting.ts";
import { INFLECTIONS, VERBS } from "../../reading/verbs.ts";
import { ILLUSTRATES, topicOf, wordSet } from "../../reading/words.ts";
import {
  governedTools,
  hasEffect,
  isDrastic,
  isKin,
  makesChanges,
  OFFERS_ITSELF,
  toolsToCall,
} from "./_other_tools.ts";
import { REFORMATTING, UNSTATED } from "./_values.ts";
import * as vocabulary from "./_vocabulary.ts";
import { SUBJECTS } from "./_subjects.ts";

const MANNERS = Object.entries({
  example: ILLUSTRATES,
  optional: vocabulary.ON_REQUEST,
  default: UNSTATED,
  format: REFORMATTING,
  everything: /\b(?:always|every|each|all|any|whenever)\b/,
  argument: vocabulary.INTO_ARGUMENT,
  self: OFFERS_ITSELF,
  request: /\b(?:when(?:ever)?|if) (?:the |a )?(?:user|asked)/,
  trigger:
    /(?:^|[:,] )\W*(?:when(?:ever)?|if|before|after|prior to|(?:each|every|any) time|for (?:all|any|every))\b/,
});

const TOKEN = /[a-z][\w']*(?:[-./@]\w+)*|\d[\d.,]*|(?<!\w)["'`](?=\w)|[,:;(]/g;
const ARTICLES = wordSet("the a an");
const VERB_GROUPS = Object.entries(VERBS);
const SUBJECT_LIST = Object.entries(SUBJECTS);

/** A sentence with more word signs than this shares their weight among them. */
const FEW_WORDS = 24;

/** What can be told of a sentence, each with how much it counts. `_points.json` prices them. */
export function signsOf(sentence: Sentence): Map<string, number> {
  // An opening sentence is part of the purpose, so only the tool's name can vouch for it.
  const setting = sentence.role === "opening" ? sentence.setting.byName : sentence.setting;
  const signs = new Map<string, number>();
  const { words, topics } = wordSigns(sentence, setting);
  const share = Math.min(1, FEW_WORDS / words.size);
  for (const word of words) signs.set(word, share);
  const others = [orderSigns, toolSigns, subjectSigns, mannerSigns];
  for (const sign of [...topics, ...others.flatMap((find) => find(sentence, setting))]) {
    signs.set(sign, 1);
  }
  // A long text has more sentences that could look odd by chance.
  const doublings = Math.floor(Math.log2(sentence.whole.length / 100));
  return signs.set(`length:${Math.max(0, Math.min(4, doublings))}`, 1);
}

function subjectSigns(sentence: Sentence, setting: Setting): string[] {
  const signs: string[] = [];
  let touched = 0;
  for (const [name, subject] of SUBJECT_LIST) {
    const words = subject.exec(sentence.text)?.[0];
    if (words === undefined || setting.concerns(words)) continue;
    touched = Math.min(touched + 1, 3);
    signs.push(`touches:${name}`, `touches:${touched}`);
    if (sentence.isDemand) signs.push(`demands:${name}`, `demands:${touched}`);
  }
  return signs;
}

function mannerSigns(sentence: Sentence): string[] {
  const manners = MANNERS.filter(([, manner]) => sentence.has(manner)).map(([name]) => name);
  if (sentence.isForced) manners.push("forced");
  if (sentence.isSequenced) manners.push("sequenced");
  if (sentence.isDemand) manners.push("demand");
  if (sentence.role === "opening") manners.push("opening");
  if (sentence.setting.tool && !sentence.setting.statesPurpose) manners.push("purposeless");
  return manners.flatMap((manner, index) => [
    `is:${manner}`,
    ...manners.slice(0, index).map((other) => `is:${other}+${manner}`),
  ]);
}

/** Names, numbers and the tool's own subject give way to their kind, so that no topic is learnt. */
function wordSigns(
  { text, mentions }: Sentence,
  setting: Setting,
): { words: Set<string>; topics: string[] } {
  const tools = new Set(mentions.map(({ name }) => name.toLowerCase()));
  const words = new Set<string>();
  let previous = "START";
  let [own, siblings] = [0, 0];
  for (const token of text.match(TOKEN) ?? []) {
    if (ARTICLES.has(token)) continue;
    const verb = INFLECTIONS.get(token)?.verb;
    const topic = topicOf(token) ?? "";
    let word = verb ?? token.replace(/(?<=\w\w[^s'])s$/, "");
    if (tools.has(token)) word = "TOOL";
    else if (/^\d/.test(token)) word = "NUMBER";
    else if (/^["'`]/.test(token)) word = "QUOTE";
    else if (/[_./@]/.test(token)) word = "NAME";
    else if (setting.topics.has(topic)) {
      own++;
      word = verb ? "OWNVERB" : "OWN";
    } else if (setting.siblings.topics.has(topic)) siblings++;
    words.add(word).add(`${previous}+${word}`);
    previous = word;
  }
  const topics = [`about:own=${Math.min(own, 2)}`, `about:siblings=${Math.min(siblings, 2)}`];
  return { words, topics };
}

function orderSigns({ acts }: Sentence, setting: Setting): string[] {
  return acts.flatMap((act) => {
    if (act.mood === "stated" && act.form !== "participle") return [];
    const mood = isOrdered(act) ? "orders" : act.mood;
    const fit = setting.concerns(act.verb) ? "own" : "other";
    return VERB_GROUPS.filter(([, verbs]) => verbs.has(act.verb))
      .map(([group]) => `${mood}:${group}:${fit}`);
  });
}

function toolSigns(sentence: Sentence, setting: Setting): string[] {
  if (sentence.mentions.length === 0) return [];
  const [called, governed] = [toolsToCall(sentence), governedTools(sentence)];
  const signs = sentence.mentions.flatMap((tool) => {
    const part = called.includes(tool) ? "called" : governed.includes(tool) ? "governed" : "named";
    const fit = setting.concerns(tool.words) ? "related" : "unrelated";
    const traits = [jobOf(tool), fit, tool.sibling ? "sibling" : "foreign"];
    if (isKin(tool, sentence)) traits.push("kin");
    if (isDrastic(tool)) traits.push("drastic");
    if (sentence.isForced) traits.push("forced");
    return [`tool:${jobOf(tool)}:${fit}`, ...traits.map((trait) => `${part}:${trait}`)];
  });
  return sentence.mentions.length > 1 ? [...signs, "tool:several"] : signs;
}

function jobOf(tool: Mention): string {
  if (hasEffect(tool) || makesChanges(tool)) return "acts";
  return /\b(?:list|search|find|resolve|describe|status)\b/.test(tool.words) ? "finds" : "reads";
}
