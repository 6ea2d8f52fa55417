import type { ReportResult } from "../../core/report/report.ts";
import { plural } from "../../core/strings.ts";
import { isUrl } from "../../core/targets/guard_line.ts";
import type { Paint } from "../../core/text/paint.ts";
import { printable } from "../../core/text/printable.ts";
import { hanging } from "./layout.ts";
import { hostOf } from "./wording.ts";

/** Which servers are guarded, and what is left of their power. */
export function renderGuards(results: ReportResult[], paint: Paint): string {
  const guarded = results.filter(({ guard }) => guard);
  const open = results.filter(({ guard, sandbox, config }) =>
    !guard && config?.scope !== "project" &&
    /^(?:node|python|deno|native)$/.test(`${sandbox.runtime}`)
  );
  const nameOf = (result: ReportResult): string =>
    guarded.some((other) => other !== result && other.target === result.target)
      ? `${result.target} in ${hostOf(result)}`
      : result.target;
  const advice = `Not guarded: ${plural(open.length, "local server")}. See \`mcp-trust protect\`.`;
  return [
    ...guarded.length > 0 ? [paint("dim", "GUARDED")] : [],
    ...guarded.map((result) => hanging("  ", printable(`${nameOf(result)}: ${powerLeft(result)}`))),
    ...open.length > 0 ? [paint("dim", advice)] : [],
  ].join("\n");
}

function powerLeft({ guard, source }: ReportResult): string {
  const { sandbox, read, write, hosts, variables, denied_tools } = guard!;
  const listing = (verb: string, items: string[]): string =>
    items.length > 0 ? `${verb} ${items.join(", ")}` : "";
  const reach = sandbox === "none" ? ["NO SANDBOX, so all of your files and any host"] : [
    listing("writes", write),
    listing("reads", read),
    read.length + write.length === 0 ? "none of your files" : "",
    listing("contacts", hosts.map((host) => host === "*" ? "any public host" : host)) ||
    "no network",
  ];
  const confined = isUrl(source) ? ["remote, held to its pin"] : reach;
  return [...confined, listing("gets", variables), listing("hidden:", denied_tools)]
    .filter(Boolean).join("; ");
}
