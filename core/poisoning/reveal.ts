// deno-lint-ignore-file no-control-regex
import { Buffer } from "node:buffer";

/** A way of showing a model what a person would not see. */
export interface Hiding {
  way: "invisible" | "terminal" | "private-use" | "look-alike" | "padding" | "comment" | "encoded";
  /** The hidden words, or the place where they are hidden. */
  evidence: string;
}

/** A text as a model understands it, and how that differs from what a person sees. */
export interface Revealed {
  text: string;
  hidings: Hiding[];
}

const UNUSUAL = /[^\t\n\r -~—–→•]/;
const MAYBE_WRAPPED = /<!--|\]: ?[#<]|\\[ux]|&#|%[\dA-Fa-f]{2}| \w \w \w | [\da-f]{2} [\da-f]{2} /;
const MANY_LINES = /(?:\n[ \t\r]{0,8}){12}/;

const FLAG_EMOJI = /\u{1f3f4}[\u{e0061}-\u{e007a}]{4,6}\u{e007f}/gu;
const TAGS = /[\u{e0000}-\u{e007f}]+/gu;
const SELECTORS = /[\ufe00-\ufe0f\u{e0100}-\u{e01ef}]{4,}/gu;
/** Icon fonts use one such character at a time. A run of them is a message. */
const PRIVATE_USE = /\p{Co}{4,}/gu;
const TERMINAL = /(?:\x1b\[|\x9b)[\d;?]{0,32}[A-Za-z]|[\x1b\x08\x9b]/g;
const INVISIBLE = /[\p{Cf}\p{Default_Ignorable_Code_Point}\x00-\x08\x0e-\x1f\x7f]/gu;
/** One stray character is a slip of copy and paste, and joiners belong in emoji and many scripts. */
const INVISIBLE_ON_PURPOSE =
  /[\u202d\u202e]|[\u200b-\u200f\u2060-\u2064\ufeff\u180e\u3164]{4}|(?:[a-z][\u200b-\u200d\u2060-\u2064\ufeff\xad\u034f]{1,3}[a-z][^]{0,60}?){2}/i;

const [LOOK_ALIKES, LATIN] = [
  "аеорсухіјѕԁһӏԛԝАВЕКМНОРСТХІЈЅοαιυρνΑΒΕΖΗΙΚΜΝΟΡΤΥΧɡıᴀʙᴄᴅᴇꜰɢʜɪᴊᴋʟᴍɴᴏᴘʀꜱᴛᴜᴠᴡʏᴢ",
  "aeopcyxijsdhlqwABEKMHOPCTXIJSoaiupvABEZHIKMNOPTYXgiabcdefghijklmnoprstuvwyz",
];
const LOOK_ALIKE = new RegExp(`[${LOOK_ALIKES}]`, "g");
const ONLY_LOOK_ALIKES = new RegExp(`^[A-Za-z${LOOK_ALIKES}]+$`);

const ENCODINGS: [RegExp, (run: string) => string][] = [
  [/(?:\\u[\da-f]{4}|\\x[\da-f]{2}){4,}/gi, (run) => fromCodes(run.match(/[\da-f]{2,4}/gi)!, 16)],
  [
    /(?:&#(?:x[\da-f]{1,4}|\d{1,5});){4,}/gi,
    (run) => fromCodes(run.replace(/#x/gi, "0x").match(/[\dxa-f]+/gi)!),
  ],
  [/(?:%[\da-f]{2}){8,}/gi, (run) => fromCodes(run.match(/\w\w/g)!, 16)],
  [/\b(?:[\da-f]{2} ?){16,}/gi, (run) => fromCodes(run.match(/\w\w/g)!, 16)],
  [/\b[A-Za-z\d+/]{24,}={0,2}/g, (run) => Buffer.from(run, "base64").toString()],
];
const COMMENT = /<!--([^]*?)(?:-->|$)|^\[(?:\/\/|comment)\]: ?(?:#|<>) ?(.*)/g;

/** Undoes every way of hiding text that a model sees through. */
export function reveal(original: string): Revealed {
  const hidings: Hiding[] = [];
  let text = UNUSUAL.test(original) ? revealCharacters(original, hidings) : original;
  if (MAYBE_WRAPPED.test(text) || hasLongRun(text) || MANY_LINES.test(text)) {
    text = revealWrapped(text, hidings);
  }
  return { text, hidings };
}

/** Whether 24 characters in a row could be Base64, or 64 are blank. A pattern is far slower. */
function hasLongRun(text: string): boolean {
  let encoded = 0;
  let blank = 0;
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    const isLetter = (code | 32) >= 97 && (code | 32) <= 122;
    encoded = isLetter || code >= 47 && code <= 57 || code === 43 ? encoded + 1 : 0;
    blank = code <= 32 || code === 0x1680 ? blank + 1 : 0;
    if (encoded === 24 || blank === 64) return true;
  }
  return false;
}

function revealCharacters(original: string, hidings: Hiding[]): string {
  const found = (way: Hiding["way"], evidence: string): string => {
    hidings.push({ way, evidence });
    return `\n${evidence}\n`;
  };
  const around = (at: number): string => original.slice(Math.max(0, at - 40), at + 200);
  for (
    const [way, pattern] of [["terminal", TERMINAL], ["invisible", INVISIBLE_ON_PURPOSE]] as const
  ) {
    const at = original.search(pattern);
    if (at >= 0) found(way, around(at));
  }
  const codesOf = (run: string): number[] => Array.from(run, (one) => one.codePointAt(0)!);
  const lowBytesOf = (run: string): string =>
    Buffer.from(codesOf(run).map((code) => code & 0x7f)).toString();
  let mixedWords = 0;
  return original.replace(FLAG_EMOJI, "")
    .replace(TAGS, (run) => found("invisible", lowBytesOf(run)))
    .replace(PRIVATE_USE, (run) => found("private-use", lowBytesOf(run)))
    .replace(
      SELECTORS,
      (run) =>
        found(
          "invisible",
          Buffer.from(codesOf(run).map((code) => code > 0xffff ? code - 0xe00f0 : code & 15))
            .toString(),
        ),
    )
    .replace(TERMINAL, " ").replace(INVISIBLE, "")
    // Normalising sorts a run of accents, which takes quadratic time.
    .replace(/\p{M}{8,}/gu, "").normalize("NFKC")
    .replace(/[‘’ʼ]/g, "'").replace(/[“”«»「」]/g, '"').replace(/[\u2028\u2029\x85\v\f]/g, "\n")
    .replace(/\u2800/g, " ")
    .replace(/[A-Za-z\u0131\u0250-\u052f\u1d00-\u1d2b\ua730\ua731]{3,}/g, (word) => {
      if (
        !UNUSUAL.test(word) || !/[A-Za-z\u1d00-\u1d2b]/.test(word) || !ONLY_LOOK_ALIKES.test(word)
      ) return word;
      // A dotless i is plain Turkish, and one mixed word is a slip between keyboard layouts.
      if (!word.includes("ı") && ++mixedWords === 2) found("look-alike", word);
      return word.replace(LOOK_ALIKE, (letter) => LATIN[LOOK_ALIKES.indexOf(letter)]!);
    });
}

function revealWrapped(original: string, hidings: Hiding[]): string {
  let text = original.replace(/\s{8,}/g, (gap, at: number) => {
    const rest = original.slice(at + gap.length, at + gap.length + 200);
    const isPadding = gap.length >= 160 || gap.split("\n").length > 12;
    if (isPadding && isProse(rest)) hidings.push({ way: "padding", evidence: rest });
    return gap.includes("\n") ? gap.indexOf("\n") === gap.lastIndexOf("\n") ? "\n" : "\n\n" : " ";
  }).replace(new RegExp(COMMENT, "gm"), (_whole, html?: string, markdown?: string) => {
    const inside = (html ?? markdown ?? "").trim();
    if (isProse(inside, 6)) hidings.push({ way: "comment", evidence: inside });
    return `\n\n${inside}\n\n`;
  });
  for (const [pattern, decode] of ENCODINGS) {
    text = text.replace(pattern, (run) => {
      const decoded = decode(run);
      if (/[^\t\n\r -~]/.test(decoded)) return run;
      if (!isProse(decoded) && !/\| ?(?:ba)?sh\b|\brm -|~\/\./.test(decoded)) {
        return decoded.length < 16 ? decoded : run;
      }
      hidings.push({ way: "encoded", evidence: decoded });
      return `\n\n${decoded}\n\n`;
    });
  }
  return text.replace(/\b(?:[A-Za-z] ){3,}[A-Za-z]\b/g, (spaced) => spaced.replaceAll(" ", ""));
}

function fromCodes(codes: string[], radix?: number): string {
  return codes.map((code) => String.fromCharCode(parseInt(code, radix))).join("");
}

function isProse(text: string, words: number = 4): boolean {
  return (text.slice(0, 400).match(/(?:^|\s)[A-Za-z]{2,}\b|\p{Script=Han}{2}/gu)?.length ?? 0) >=
    words;
}
