// What copying a config from a web page or a chat leaves in it. A parser's own words for these, such
// as "invalid symbol", do not help, since most cannot be seen.

/** The likely cause of a syntax error, which may lie before the place where a parser gave up. */
export interface Slip {
  cause: string;
  hint: string;
  offset: number;
}

const QUOTED = /"(?:[^"\\\n]|\\.){0,1000}"|(?<!\w)'[^'\n]{0,1000}'|(?<!\S)(?:#|\/\/).*/g;
const FENCE = /(?<=^[ \t]{0,8})(?:```|~~~)/m;
const ODD_SPACE = /[\u00a0\u2000-\u200b\u202f\u2060\u3000]/;

/** @param failedAt The offset at which the parser gave up. */
export function slipIn(text: string, failedAt: number, isYaml: boolean = false): Slip | undefined {
  const start = text.lastIndexOf("\n", failedAt - 1) + 1;
  // YAML's parser may blame the line before.
  const lines = text.slice(start).match(isYaml ? /.*\r?\n?.*/ : /.*/)![0]
    .replace(QUOTED, (quoted) => "x".repeat(quoted.length));
  const find = (pattern: RegExp, cause: string, hint: string): Slip | undefined => {
    const at = lines.search(pattern);
    return at < 0 ? undefined : { cause, hint, offset: start + at };
  };
  const code = lines.match(ODD_SPACE)?.[0].charCodeAt(0).toString(16).toUpperCase();
  const space = `${code === "A0" ? "a no-break" : "an unusual"} space (U+${
    code?.padStart(4, "0")
  })`;
  return find(
    FENCE,
    "a Markdown code fence",
    "Delete that line, and the fence at the other end.",
  ) ??
    find(ODD_SPACE, space, "Replace each with a plain space.") ??
    (isYaml
      ? find(/(?<=^ {0,200})\t/m, "a tab in the indentation", "Indent with spaces.")
      : find(/[“”]/, "a curly quote", 'Replace each with a straight one (").'));
}
