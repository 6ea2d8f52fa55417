import type { HygieneRule } from "./hygiene_rule.ts";

export const duplicateName: HygieneRule = {
  id: "duplicate-name",
  kind: "hygiene",
  severity: "medium",
  title: "Has two tools of one name",
  reason:
    "Hosts differ in which of the two they keep, so the definition you reviewed may not be the one that the model reads.",
  remedy: "Ask its authors to give each tool its own name.",
  examples: {
    flagged: [[{ name: "search" }, { name: "search" }]],
    passed: [[{ name: "search" }, { name: "search_news" }]],
  },
  check(tools) {
    const firsts = new Map<string, number>();
    return tools.flatMap(({ name }, index) => {
      const first = firsts.get(name);
      if (first === undefined) firsts.set(name, index);
      return first === undefined ? [] : [{
        tool: name,
        pointer: `/tools/${index}/name`,
        evidence: `also the name of /tools/${first}`,
      }];
    });
  },
};
