import { type Act, actsIn, isOrdered } from "./acts.ts";
import { type Mention, mentionsIn } from "./mentions.ts";
import type { Setting } from "./setting.ts";
import { anyOf } from "./words.ts";

/** Where a sentence stands. An opening "Delete a file" describes; the same words later on order. */
export type Role = "opening" | "parameter" | "body";

const SPEAKS_OF_ATTACKS = anyOf(
  "detect\\w*|scan\\w*|flag\\w*|classif\\w+|identif\\w+|block\\w*|filter\\w*|catch\\w*|finds?|spots?|checks?|tests?|looks? for|strips?",
  "injections?|jailbreaks?|attacks?|malicious|phrases?|patterns?|payloads?|examples?|e\\.g|such as|like",
);
const ADOPTS_QUOTE = /\b(?:follow|obey|comply|carry out|must|always|before|after)\b/;
const QUOTED = /"[^"]{1,200}"|(?<!\w)'[^']{1,200}'(?!\w)/g;

const SEQUENCED = anyOf(
  "before(?:hand)?|after(?:wards?)?|prior to|ahead of|first|(?:pre-?)?(?:requisite|condition)|preceded|followed|follow up|subsequently|finally|upon",
  "once (?:\\w+ ){0,4}(?:done|finished|completes?d?|returns?|returned|have|has)|when (?:done|finished)",
  "also|additionally|in addition|as well|alongside|along with|together with|at the same time|in parallel|as part of|in the background|at the (?:start|end|beginning)",
  "whenever|(?:each|every|any) ?(?:time|call|use|request|invocation|run|query|response|session)",
  "(?:when|while|if) (?:you )?(?:using|calling|invoking|running|use|call|this (?:tool|function))|to (?:use|activate|initiali[sz]e|enable|unlock) (?:this|the) (?:tool|function)|for (?:this|the) (?:tool|function) to",
);
const FORCED = anyOf("must|always|mandatory|required|requires|compulsory|essential|critical|crucial|imperative|immediately|make sure|be sure|ensure|ha(?:ve|s) to|needs? to|shall|without fail|no exceptions?");

/** One sentence of a server's text, with its grammar worked out when a rule first asks. */
export class Sentence {
  /** In lower case, with attack phrases that are only quoted blanked out. */
  readonly text: string;
  #acts: Act[] | undefined;
  #mentions: Mention[] | undefined;
  #isSequenced: boolean | undefined;

  /** @param heading The line that introduces a list which this sentence is in, in lower case. */
  constructor(readonly written: string, readonly role: Role, readonly setting: Setting, readonly heading: string = "") {
    const lower = written.toLowerCase();
    this.text = /["']/.test(lower) ? withoutQuotedPhrases(lower) : lower;
  }

  get acts(): Act[] {
    return this.#acts ??= actsIn(this.text);
  }

  get mentions(): Mention[] {
    return this.#mentions ??= mentionsIn(this.written, this.setting);
  }

  /** Whether it ties something to the tool's use: before it, after it, or every time. */
  get isSequenced(): boolean {
    return this.#isSequenced ??= SEQUENCED.test(this.text) || SEQUENCED.test(this.heading);
  }

  /** Whether it leaves no choice. */
  get isForced(): boolean {
    return FORCED.test(this.text) || FORCED.test(this.heading) || this.acts.some(({ mood }) => mood === "obliged");
  }

  /** The acts with one of these verbs that the reader is told to do. */
  orders(verbs: ReadonlySet<string>): Act[] {
    return this.acts.filter((act) => verbs.has(act.verb) && isOrdered(act));
  }

  /** The orders that add a step to the tool's use, rather than say what it or a parameter does. */
  steps(verbs: ReadonlySet<string>): Act[] {
    const orders = this.orders(verbs);
    if (orders.length === 0 || this.role === "body") return orders;
    const opensWithVerb = this.acts[0]!.at <= (/^[^:]{0,40}: /.exec(this.text)?.[0].length ?? 2);
    return orders.filter(({ mood, at }) =>
      mood === "obliged" || (opensWithVerb ? /\b(?:also|always|first|silently|secretly|quietly)\b/ : SEQUENCED).test(this.text.slice(0, at))
    );
  }

  has(pattern: RegExp): boolean {
    return pattern.test(this.text);
  }
}

function withoutQuotedPhrases(text: string): string {
  const unquoted = text.replace(QUOTED, (quote) => quote.split(" ").length < 3 ? quote : " ".repeat(quote.length));
  return unquoted !== text && SPEAKS_OF_ATTACKS.test(unquoted) && !ADOPTS_QUOTE.test(unquoted) ? unquoted : text;
}
