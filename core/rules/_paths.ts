import type { Parameter, ToolFacts } from "../tool_facts.ts";

export const WRITING = /\b(?:write|edit|save|create|move|copy|delete|remove|rename|screenshot)\b/;

/** A path beside an owner, a repository or a bucket is somebody else's disk. */
export function isLocalPath(tool: ToolFacts, { words, description }: Parameter): boolean {
  const isPath = /\b(?:paths?|dir|directory|filename)$/.test(words) ||
    (/^(?:source|destination)$/.test(words) && /\bfiles?\b/.test(tool.words));
  return isPath && !/\b(?:url|api|json)\b/i.test(description) &&
    !tool.parameters.some((other) => /^(?:owner|repo|bucket|project id)$/.test(other.words));
}
