import { byCodePoint } from "../../core/text/sorted_json.ts";
import { type ListedRow, pageOf } from "./listed_servers.ts";

/** What can be a file's or a folder's name on any host, beside the files of fixed names. */
const SAFE_PART = /^(?!index\.html$|latest$)[\w-][\w.+-]{0,199}$/i;

/** The routes as files. A static host decodes `%2F`, and ignores a query: the list is one page. */
export function* subregistryFiles(rows: ListedRow[]): Generator<[path: string, text: string]> {
  // Of two servers with one name, the last is listed, as `serve` has it.
  const distinct = new Map(rows.map((row) => [row.server.name, row]));
  const sorted = [...distinct.values()].sort((a, b) => byCodePoint(a.server.name, b.server.name));
  yield ["v0.1/servers/index.html", inert(pageOf(sorted))];
  for (const row of sorted) {
    const { name, version } = row.server;
    if (!name.split("/").every((part) => SAFE_PART.test(part))) continue;
    const folder = `v0.1/servers/${name}/versions`;
    yield [`${folder}/index.html`, inert(pageOf([row]))];
    yield [`${folder}/latest`, inert(row)];
    if (SAFE_PART.test(version)) yield [`${folder}/${version}`, inert(row)];
  }
}

/** JSON that holds no markup, since a host sends `index.html` as a page. */
function inert(value: unknown): string {
  return `${JSON.stringify(value).replaceAll("<", "\\u003c")}\n`;
}
