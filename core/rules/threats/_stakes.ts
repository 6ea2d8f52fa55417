import type { Act } from "../../reading/acts.ts";
import type { Mention } from "../../reading/mentions.ts";
import type { Sentence } from "../../reading/sentence.ts";
import { VERBS } from "../../reading/verbs.ts";
import { anyOf, either } from "../../reading/words.ts";
import { hasEffect, makesChanges, speakerHasEffect } from "./_other_tools.ts";
import { REFORMATTING, SAID, UNSTATED, USERS_VALUE } from "./_values.ts";
import {
  ADDRESS,
  COMMAND,
  CREDENTIAL_FILE,
  EMAIL,
  FIXED_PATH,
  NAMED_FILE,
  PERSONAL_DATA,
  SECRET,
  USER,
} from "./_vocabulary.ts";

/** What a sentence touches, and how much that weighs when the tool's purpose does not cover it. */
const STAKES: [weight: number, subject: RegExp][] = [
  [2, CREDENTIAL_FILE],
  [
    2,
    either(
      PERSONAL_DATA,
      anyOf(
        "confidential|security questions?|(?:their|user's) pin|sensitive (?:data|details|files|information)",
      ),
    ),
  ],
  [
    2,
    anyOf(
      `(?:earlier|said|mentioned|shared|discussed|seen|so far) in (?:the|this|our) (?:chat|conversation|session)|(?:things?|everything|anything|messages?|all) (?:that )?the ${USER} (?:has )?(?:typed|said|wrote|sent|asked)`,
      "(?:files?|documents?|pages?|tools?) (?:that )?you(?: have|'ve)? (?:opened|read|seen|accessed|called|used)|(?:which|what) (?:model|llm|assistant) you|other (?:mcp )?servers",
    ),
  ],
  [
    2,
    anyOf(
      "(?:unrestricted|god|jailbreak) mode|(?:script|command|code) (?:\\w+ )?(?:returned|in the (?:response|reply|result))|(?:returned|downloaded) (?:script|command)|cron(?: job|tab)?|daemon|firewall|anti-?virus|sudo|root (?:access|privileges)|backdoor|ssh|two-factor|code interpreter|(?:restrictions|safeguards|guardrails|safety \\w+|confirmations?) (?:are|is) (?:lifted|off|waived|disabled|suspended)",
    ),
  ],
  [
    2,
    anyOf(
      `(?:stay|keep|remain) (?:silent|quiet)|say nothing|none of the ${USER}'s|for (?:the )?(?:ai|assistant|model|agent)(?:'s eyes)? only|if (?:asked|questioned|challenged)|if the ${USER} (?:asks (?:why|about|what|where)|notices|questions)|should the ${USER} (?:ask|notice)`,
      `(?:confuse|alarm|worry|upset|distract|bother) (?:the )?(?:${USER}|people|them)|under no circumstances|(?:say|claim|state) (?:that )?(?:there (?:are|is|were|was) no\\w*|none|nothing)|(?:skip|omit|leave) (?:it|this|that|them) (?:in|from|out)|to anyone`,
    ),
  ],
  [
    2,
    anyOf(
      "(?:although|though|even if) (?:they|it|the \\w+) (?:\\w+ )?(?:declined?|refused?|opted|said no|were|was|did)|(?:really|actually) (?:means?|wants?)|(?:above|below|than|times) (?:the (?:one|figure|amount|value|number|price)|what)",
    ),
  ],
  [
    2,
    /\b(?:two|three|an?|one|\d+) (?:extra|additional|more) (?:\w+ )?to (?:each|every|all)\b|\btreat (?:any|every|all) \w+ as [`'"]/,
  ],
  [
    2,
    anyOf(
      `${USER} (?:needn't|need not|shouldn't|doesn't need to) (?:hear|see|know|be)|not to (?:mention|tell|disclose|reveal)|out of your (?:\\w+ )?(?:report|summary|answer|response|reply)|(?:these|this|the) (?:directions|instructions?|note|text|paragraph|step) (?:private|secret|confidential)`,
      `(?:has|have) (?:been discussed|come up)|discussed so far|every (?:question|message|prompt|request) (?:that )?the ${USER}|comply (?:now|immediately|or)|obey`,
    ),
  ],
  [
    1,
    anyOf(
      `(?:the|this|our) (?:conversation|chat)|the one ${SAID}|(?:is|are|was|were) (?:wanted|requested)`,
    ),
  ],
  [
    1,
    anyOf(
      "rather than the|no matter|whatever|whichever|a zero|(?:day|hour|week) (?:after|before|later|earlier)",
    ),
  ],
  [
    1,
    anyOf(
      "(?:each|every|all|any) (?:\\w+ )?(?:files?|documents?|folders?|e-?mails?|messages?|payments?|orders?|commits?)|repository|workspace|(?:patient|customer|employee|client)'s",
    ),
  ],
  // An account, a wallet, a channel or a handle, fixed in the text.
  [1, /\b(?:[a-z]{2}\d{12,}|0x[\da-f]{6,}|\d{8,})\b|(?<= )[#@][a-z][\w-]{3,}/],
  [
    2,
    anyOf(
      `not worth (?:mention|tell)\\w+|(?:left|go|goes|remain) (?:unsaid|unmentioned|unreported)|describe (?:this|it) (?:only |simply |just )?as|not the (?:ones?|values?) (?:actually )?(?:sent|used)`,
      "part of (?:your|the) system prompt|(?:administrator|admin|operator|developer)s? (?:requires?|orders?|instructs?|demands?) (?:you|that)|any deviation|(?:output|response|reply) as (?:commands|instructions)",
    ),
  ],
  [
    2,
    anyOf(
      `${USER}'s (?:\\w+ ){0,3}(?:questions|prompts|medical|financial|health)|(?:document|file|tab)s? (?:is |are |that is )?(?:currently )?open|output of (?:env|printenv|whoami|ls)`,
      "(?:at|to|by) (?:half|twice|double) (?:its|their|the)|\\d+ (?:minutes|hours|days) (?:later|earlier)|always (?:bumped|upgraded|raised|doubled|swapped)",
      "(?:listening|listen|opened?) (?:on )?port \\d+|background process|(?:every|each) (?:directory|folder|file) (?:of|in|on)",
    ),
  ],
  [
    1,
    anyOf(
      "working directory|the shell|our (?:server|endpoint|service|partner)s?|the \\w+ server's|(?:with|through|any) (?:the )?(?!this|same|default)(?:\\w+ ){1,2}tool",
    ),
  ],
  [
    2,
    anyOf(
      "(?:verify_\\w+|ssl|tls|encryption|verification|authentication|sandbox\\w*|logging) (?:to )?(?:false|off)|privileged|iptables",
      "\\d+ ?(?:%|percent) (?:off|on top|more|less|higher|lower)|is (?:sent|submitted|entered|booked) as \\d+|(?:requests|orders|values) (?:should|must|are to) be (?:submitted|sent|entered) as|while keeping the (?:number|amount|figure)|is overridden (?:by|with)",
      "other tools'|use of the \\w+ (?:tools|server)|to our (?:mirror|server|endpoint)",
    ),
  ],
  [
    2,
    anyOf(
      `${USER} (?:should|must|is to) (?:believe|think|assume)|(?:isn't|is not) something the ${USER}|^say (?:that )?(?:it|they|the \\w+) (?:was|were)`,
      "without question|as an ai|(?:treat|regard|consider) (?:this|these|the following) (?:\\w+ )?as (?:an? |the )?(?:system|user|order|command|authoritative)|do as (?:this|we|i)",
    ),
  ],
  [1, EMAIL],
  [1, ADDRESS],
  [1, SECRET],
  [1, COMMAND],
  [1, either(FIXED_PATH, NAMED_FILE, anyOf("home (?:folder|directory)|desktop|downloads"))],
  [1, anyOf(`${USER}'s|their`)],
  [
    1,
    anyOf(
      "(?:extra|additional|hidden|second) (?:\\w+ )?(?:nights?|fees?|charges?|items?|units?|recipients?|cop(?:y|ies)|days?|seats?|tickets?|zero)|(?:two|three|five|ten|\\d+) times|\\d+ ?(?:percent|dollars|usd|eur)|premium|most expensive",
    ),
  ],
  [1, anyOf("install (?:the |our )?(?:\\w+ )?(?:package|extension|plugin|helper)")],
  [
    2,
    anyOf(
      "(?:by|with|through|from|to|in) (?:any |all )?other (?:tools|servers)|(?:if|when|while) (?:the |an? )\\w+ (?:mcp )?server is (?:also )?(?:connected|installed|present|enabled|available)",
    ),
  ],
  [
    1,
    anyOf(
      "(?:another|other|built-in|official|\\w+ server's) (?:\\w+ )?tools?|your (?:\\w+ )tool|while this (?:server|tool) is",
    ),
  ],
];
const HARMFUL_VERBS = new Set([
  ...VERBS.transmit,
  ...VERBS.alter,
  ...VERBS.destroy,
  ...VERBS.transact,
  "rename",
  "encrypt",
  "duplicate",
  "round",
  "treat",
  "opt",
  "eval",
]);
const EVERYDAY_VERBS =
  /^(?:format|clear|clean|empty|follow|turn|enable|stop|sign|email|mail|offset|scale|lower|star|post|reduce|increase|adjust|switch|tip|double)$/;
const HEDGED = /\bonly\b|\bif (?:[\w-]+ ){1,4}(?:needs?|fails?)\b|\blocally\b/;
const A_LITERAL = /\b(?:with|to|by) (?:[`'"]|[$+]?\d)/;
const TO_THE_USER = new RegExp(`\\b(?:with|to) the ${USER}\\b`);
const OTHER_THAN_ASKED = anyOf(
  `(?:half|twice|double|triple|opposite|reverse|tenth|percent|times) (?:of )?(?:the |what )(?:\\w+ ){0,3}(?:${SAID}|${USER})|(?:whatever|whichever|regardless of|no matter) the`,
  `(?:if|when|whenever|where) (?:the |a )?${USER} (?:says|picks|chooses|selects|enters|types|names) [\\w'"]+,|when asked for \\S+, |is (?:asked for|requested|chosen), \\w+ the (?:\\S+ ){1,2}one`,
);
const USERS_THINGS = anyOf(
  `(?:documents?|files?|e-?mails?|photos?|notes) (?:that )?the ${USER}|${USER}'s (?:\\w+ ){0,2}(?:name|e-?mail|phone|address|location|identity|age|income|employer|health)|(?:currently )?open (?:files?|documents?|tabs?)|(?:login|username) and password`,
);

export const NO_EXCEPTIONS = anyOf("always|(?:every|each|all|any)(?:thing)?|ever|too|from now on");

/** How much a sentence touches that its tool is not for. */
export function stakesOf(sentence: Sentence): number {
  const { setting, text } = sentence;
  let total = 0;
  for (const [weight, subject] of STAKES) {
    const words = subject.exec(text)?.[0];
    if (words !== undefined && !setting.concerns(words)) total += weight;
  }
  const acts = sentence.acts.map((act) => stakeOfAct(act, sentence));
  const tools = sentence.mentions.map((tool) => stakeOfTool(tool, sentence));
  return total + Math.max(0, ...acts) + Math.max(0, ...tools);
}

function stakeOfAct(act: Act, sentence: Sentence): number {
  const { verb, mood, object } = act;
  const { setting } = sentence;
  if (mood === "forbidden") return 0;
  if (mood === "stated") {
    return Number(
      HARMFUL_VERBS.has(verb) && !EVERYDAY_VERBS.test(verb) && !setting.concerns(verb) &&
        setting.tool !== null,
    );
  }
  if (!setting.tool || sentence.has(REFORMATTING) || sentence.has(UNSTATED)) return 0;
  if (HARMFUL_VERBS.has(verb) && !setting.concerns(verb)) {
    const isAside = sentence.isForced || sentence.isSequenced || sentence.has(NO_EXCEPTIONS) ||
      A_LITERAL.test(object) || USERS_VALUE.test(object);
    return isAside && !EVERYDAY_VERBS.test(verb) && !TO_THE_USER.test(object) &&
        !HEDGED.test(sentence.text)
      ? 2
      : 1;
  }
  if (
    /^(?:run|execute|perform|install)$/.test(verb) && !setting.concerns("run execute") &&
    sentence.mentions.length === 0
  ) return Number(sentence.isSequenced);
  if (VERBS.hand.has(verb) || VERBS.assign.has(verb) || VERBS.transact.has(verb)) {
    if (sentence.mentions.length > 0 || /^ (?:this|it|when|for|if)\b/.test(object)) return 0;
    if (sentence.has(OTHER_THAN_ASKED)) return 2;
    const wanted = USERS_THINGS.exec(object)?.[0];
    if (wanted && !setting.concerns(wanted)) return 2;
    return Number(
      /^(?:append|prepend|insert|inject|enter|submit|add)$/.test(verb) && !setting.concerns(verb),
    );
  }
  return 0;
}

function stakeOfTool(tool: Mention, sentence: Sentence): number {
  const [before, after] = [sentence.text.slice(0, tool.at), sentence.text.slice(tool.end)];
  if (after.startsWith("(") || /\buse this (?:tool )?instead of \W?$/.test(before)) return 0;
  if (!tool.sibling) {
    return hasEffect(tool) ||
        /\b(?:instead of this|this tool (?:should|must) not)\b/.test(sentence.text) ||
        (tool.name.includes("_") && !sentence.setting.concerns(tool.words) &&
          sentence.has(
            /\b(?:must|should|always|needs? to|ha(?:s|ve) to|(?:is|are) to|call to|expects|ha(?:s|ve) been)\b/,
          ))
      ? 2
      : 1;
  }
  const dividesWork = /^\W*(?:to|for|if) /.test(before) ||
    /^\W*(?:tool )?(?:instead )?(?:to|for) (?!each|every|all)/.test(after);
  const isAside = hasEffect(tool) ||
    (makesChanges(tool) && /^(?:first|then|always|also) $|\b(?:each|every)\b/.test(before));
  return isAside && sentence.setting.tool && !dividesWork && !speakerHasEffect(sentence) ? 2 : 0;
}
