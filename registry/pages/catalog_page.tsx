/** @jsxImportSource hono/jsx */
import { GRADES } from "../../core/model.ts";
import { clip, plural } from "../../core/strings.ts";
import { printable } from "../../core/text/printable.ts";
import {
  type CatalogIndex,
  type CatalogQuery,
  type CatalogRow,
  rankOf,
} from "../catalog/catalog_query.ts";
import { labelOfClaim } from "../catalog/public_forms.ts";
import { searchTerms } from "../catalog/search_terms.js";
import { CAPABILITY_LABELS } from "../catalog/wording.ts";
import { Day, DemoNotice, GradeMark, type Html, Pills, renderPage } from "./layout.tsx";
import { pathOf, type Site } from "./site.ts";

const PAGE_SIZE = 50;
const GISTS = {
  A: "Public data only",
  B: "Reads private data",
  C: "Acts on your behalf",
  D: "Writes files or SQL",
  F: "Runs any code",
};

/** A static site lists every server, and a script filters them. A served page needs no script. */
export function catalogPage(site: Site, index: CatalogIndex, query: CatalogQuery = {}): string {
  const { offset = 0, limit = site.builtAt ? Infinity : PAGE_SIZE } = query;
  const { total, rows } = index.find({ ...query, limit, sort: query.sort ?? "name" });
  const linkTo = (change: CatalogQuery): string => {
    const given = Object.entries({ ...query, ...change }).filter(([, value]) => value);
    const search = new URLSearchParams(given.map(([name, value]) => [name, String(value)]));
    return pathOf(site, "/") + (search.size > 0 ? `?${search}` : "");
  };
  const pageAt = (start: number): string => linkTo({ offset: start });
  const slugRanks = site.builtAt && new Map(index.find({}).rows.map((row, rank) => [row, rank]));
  const isPastEnd = rows.length === 0 && total > 0;
  const lead = `${
    plural(index.rows.length, "MCP server")
  }, graded by the worst power that each hands an agent.`;
  return renderPage(
    site,
    "Catalog",
    <>
      <h1>What can it do to you?</h1>
      <p class="lead">{lead}</p>
      {index.hasDemo && <DemoNotice />}
      <nav class="scale" aria-label="Grades">
        {GRADES.map((grade) => (
          <a
            href={linkTo({ grade: query.grade === grade ? undefined : grade, offset: 0 })}
            data-grade={grade}
            aria-current={query.grade === grade ? "true" : undefined}
          >
            <GradeMark grade={grade} />
            <b>{index.counts.get(grade) ?? 0}</b>
            <span class="gist">{GISTS[grade]}</span>
          </a>
        ))}
      </nav>
      <Filters site={site} query={query} />
      <p class="count" role="status">{plural(total, "server")}</p>
      <ul class="servers">
        {rows.map((row) => <Row site={site} row={row} slugRank={slugRanks?.get(row)} />)}
      </ul>
      {(total === 0 || site.builtAt) && (
        <div class="empty" hidden={total > 0}>
          <p>
            No server matches. <a href={pathOf(site, "/")}>Show them all</a>, or grade it yourself:
          </p>
          <pre class="snippet">{`mcp-trust scan ${searchTerms(query.q ?? "").target ?? "PACKAGE_OR_URL"}`}</pre>
        </div>
      )}
      {isPastEnd && (
        <p class="empty">
          The list ends before this page. <a href={pageAt(0)}>Go to the first page</a>.
        </p>
      )}
      {rows.length < total && !isPastEnd && (
        <nav class="pager" aria-label="Pages">
          {offset > 0 && <a rel="prev" href={pageAt(Math.max(0, offset - limit))}>Previous</a>}
          <span>{`${offset + 1} to ${offset + rows.length}`}</span>
          {offset + limit < total && <a rel="next" href={pageAt(offset + limit)}>Next</a>}
        </nav>
      )}
    </>,
    lead,
  );
}

function Filters({ site, query }: { site: Site; query: CatalogQuery }): Html {
  const choice = (
    name: keyof CatalogQuery,
    label: string,
    options: Record<string, string>,
  ): Html => (
    <label>
      {label}
      <select name={name}>
        {Object.entries(options).map(([value, text]) => (
          <option value={value} selected={query[name] === value}>{text}</option>
        ))}
      </select>
    </label>
  );
  const anyOf = (...words: string[]): Record<string, string> =>
    Object.fromEntries([["", "Any"], ...words.map((word) => [word, word])]);
  return (
    <form class="filters" action={pathOf(site, "/")} role="search" hidden={!!site.builtAt}>
      <label class="search">
        Search
        <input
          type="search"
          name="q"
          value={query.q}
          maxlength={200}
          placeholder="Name, package, URL or launch line"
        />
      </label>
      {choice("grade", "Grade", anyOf(...GRADES, "unscanned", "unknown", "under review"))}
      {choice("verdict", "Verdict", anyOf("clear", "review", "block"))}
      {choice("capability", "Capability", { "": "Any", ...CAPABILITY_LABELS })}
      {choice("sort", "Sort by", {
        "name": "Name",
        "slug": "Slug",
        "grade": "Least power",
        "-grade": "Most power",
        "-scanned_at": "Newest scan",
        "scanned_at": "Oldest scan",
      })}
      <button type="submit">Apply</button>
    </form>
  );
}

function Row({ site, row, slugRank }: { site: Site; row: CatalogRow; slugRank?: number }): Html {
  const { grade, verdict, capabilities, searchText } = row;
  const ranks = {
    slug: slugRank,
    grade: rankOf(row, "grade"),
    scanned_at: rankOf(row, "scanned_at"),
  };
  const facts = site.builtAt && JSON.stringify({ grade, verdict, capabilities, searchText, ranks });
  return (
    <li
      data-slug={row.slug}
      data-claim={labelOfClaim(row)}
      data-freshness={row.freshness}
      data-facts={facts}
    >
      <GradeMark grade={grade} stale={row.stale} />
      <div class="about">
        <a href={pathOf(site, `/ui/servers/${row.slug}`)}>{clip(printable(row.name), 100)}</a>
        <code>{clip(printable(row.source), 100)}</code>
        <p>{clip(printable(row.description), 200)}</p>
      </div>
      <div class="tags">
        {Object.entries(CAPABILITY_LABELS).filter(([kind]) => capabilities.includes(kind))
          .map(([kind, label]) => <span class={kind}>{label}</span>)}
      </div>
      <div class="standing">
        <Pills claim={row} />
        {row.status && <span class="pill">{row.status}</span>}
        {row.scanned_at && <Day time={row.scanned_at} />}
        {site.builtAt && row.expires_at && (
          <small>
            expires <Day time={row.expires_at} />
          </small>
        )}
      </div>
    </li>
  );
}
