import assert from "node:assert/strict";
import { parseDocument, type Syntax } from "./located_document.ts";

Deno.test("what pasting leaves in a config is named, with its place", async () => {
  const cases: [Syntax, string, string][] = [
    ["json", '```json\n{"a": 1}\n```\n', "f:1:1: a Markdown code fence"],
    ["json", '{"a": 1}\r\n```\r\n', "f:2:1: a Markdown code fence"],
    ["json", '{\n  "a":\u00a01\n}', "f:2:7: a no-break space (U+00A0)"],
    ["json", '{\n\u200b"a": 1\n}', "f:2:1: an unusual space (U+200B)"],
    ["json", "{\n  “a”: 1\n}", "f:2:3: a curly quote"],
    ["json", '{\n\t"a": "“\u00a0”" "b": 1 // \u00a0\n}', "f:2:13: comma expected"],
    ["toml", "```toml\n[a]\n```\n", "f:1:1: a Markdown code fence"],
    ["toml", "[a]\nb\u00a0= 1\n", "f:2:2: a no-break space (U+00A0)"],
    ["yaml", "```yaml\na:\n  b: 1\n```\n", "f:1:1: a Markdown code fence"],
    ["yaml", "a:\n\tb: 1\n", "f:2:1: a tab in the indentation"],
    ["yaml", "a:\n  b:\n\t\t- c\n", "f:3:1: a tab in the indentation"],
    ["yaml", "a:\n\u00a0\u00a0b: 1\n", "f:2:1: a no-break space (U+00A0)"],
    ["yaml", "a:\u00a01\nb: 2\n", "f:1:3: a no-break space (U+00A0)"],
  ];
  for (const [syntax, text, words] of cases) {
    const message = `Cannot read ${syntax.toUpperCase()} at ${words}`;
    await assert.rejects(parseDocument(text, "f", syntax), { message });
  }
});
