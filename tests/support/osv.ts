import { serve } from "./cli.ts";

/** An invented record. `events` alternate between `introduced` and `fixed`. */
export const record = (
  id: string,
  ecosystem: string,
  name: string,
  events: string[],
  more = {},
) => ({
  id,
  modified: "2020-01-01T00:00:00Z",
  summary: `Invented flaw in ${name}`,
  affected: [{
    package: { ecosystem, name },
    ranges: [{
      type: "ECOSYSTEM",
      events: events.map((version, index) => ({ [index % 2 ? "fixed" : "introduced"]: version })),
    }],
  }],
  ...more,
});

export const JETTY_FLAW = record(
  "GHSA-test-jetty",
  "Maven",
  "org.eclipse.jetty:jetty-server",
  ["0", "9.3.26.v20190403", "9.4.0", "9.4.16.v20190411"],
  { aliases: ["CVE-0000-0001"], database_specific: { severity: "MODERATE" } },
);

export const dumpFiles = (...records: { id: string }[]) =>
  Object.fromEntries(records.map((one) => [`${one.id}.json`, JSON.stringify(one)]));

interface Query {
  package: { ecosystem: string; name: string };
  version?: string;
  page_token?: string;
}

/**
 * The OSV API as documented, at its most awkward: a hit is only an id, a page holds one hit, the
 * first page of several holds only a token, and the first request is turned away.
 */
export function osvService(records: { id: string }[], idsFor: (query: Query) => string[]) {
  const batches: Query[][] = [];
  let requests = 0;
  const answer = (query: Query) => {
    const ids = idsFor(query);
    const page = query.page_token ? Number(query.page_token) : ids.length > 1 ? -1 : 0;
    return {
      vulns: ids[page] && [{ id: ids[page], modified: "2020-01-01T00:00:00Z" }],
      next_page_token: page + 1 < ids.length ? String(page + 1) : undefined,
    };
  };
  const server = serve(async (request) => {
    if (requests++ === 0) return new Response("", { status: 503 });
    const path = new URL(request.url).pathname;
    if (request.method === "POST" && path === "/v1/querybatch") {
      const { queries } = await request.json() as { queries: Query[] };
      batches.push(queries);
      const isValid = queries.length <= 1000 &&
        queries.every((one) =>
          /^(?:Maven|npm|PyPI)$/.test(one.package.ecosystem) && one.package.name
        );
      return isValid
        ? Response.json({ results: queries.map(answer) })
        : Response.json({ code: 3, message: "invalid query" }, { status: 400 });
    }
    const found = records.find(({ id }) => path === `/v1/vulns/${id}`);
    return Response.json(found ?? { code: 5, message: "not found" }, { status: found ? 200 : 404 });
  });
  return { ...server, batches };
}
