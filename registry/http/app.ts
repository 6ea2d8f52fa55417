import { type Context, Hono } from "hono";
import { getPathNoStrict } from "hono/utils/url";
import type { Projection } from "../../core/catalog/projection.ts";
import { listRowIn, parseQuery } from "../catalog/catalog_query.ts";
import { badgeOf, detailOf, historyOf, publicScanOf } from "../catalog/public_forms.ts";
import { ASSETS } from "../pages/assets.ts";
import { badgeSvg } from "../pages/badge_svg.tsx";
import { catalogPage } from "../pages/catalog_page.tsx";
import { INFO_PAGES, messagePage } from "../pages/info_pages.tsx";
import { basePathOf, type Site } from "../pages/site.ts";
import { serverPage } from "../pages/server_page.tsx";
import { PUBLISHED_FOLDER, publishedFiles } from "../publishing/published_files.ts";
import type { LiveCatalog } from "./live_catalog.ts";
import { openApiDocument } from "./openapi.ts";
import { html, json, type Reply, replyOf, send } from "./replies.ts";
import { subregistryApp } from "./subregistry.ts";
import { refusalOf, type TriggerAccess } from "./trigger.ts";

export interface AppOptions {
  catalog: LiveCatalog;
  site: Site;
  access: TriggerAccess;
  /** The folder of signed snapshots to publish. */
  snapshots?: string;
  /** Scans a server and stores the result. Returns the reason codes of a scan that failed. */
  scan(slug: string): Promise<string[] | undefined>;
  /** Hears what went wrong. A visitor is told only that something did. */
  onError(error: Error): void;
}

const SCANS_AT_ONCE = 2;
const NO_SERVER = "There is no such server in the catalog";

const FORMS: Record<string, (projection: Projection) => Reply> = {
  "": (projection) => json(detailOf(projection)),
  "/badge.json": (projection) => json(badgeOf(projection)),
  "/badge.svg": (projection) => replyOf(badgeSvg(projection), "image/svg+xml"),
  "/history": (projection) => json(historyOf(projection)),
};

export function registryApp({ catalog, site, access, snapshots, scan, onError }: AppOptions): Hono {
  const base = basePathOf(site);
  // A proxy in front may pass the base path on, or take it off.
  const app = new Hono({
    getPath(request) {
      const path = getPathNoStrict(request);
      return base && `${path}/`.startsWith(`${base}/`) ? path.slice(base.length) || "/" : path;
    },
  });
  const fail = (
    c: Context,
    status: number,
    detail: string,
    headers?: Record<string, string>,
  ): Response => {
    const title = status === 404 ? "Not found" : "Cannot show this page";
    const isPage = /^\/(?:ui(?:\/|$)|$)/.test(c.req.path);
    return send(
      c,
      isPage ? html(messagePage(site, title, `${detail}.`)) : json({ detail }),
      status,
      headers,
    );
  };
  const refuseQuery = (
    c: Context,
    { issues: [issue] }: { issues: { path: unknown[]; message: string }[] },
  ): Response => fail(c, 400, `Cannot use the parameter ${issue!.path[0]}: ${issue!.message}`);

  for (const [suffix, render] of Object.entries(FORMS)) {
    app.get(`/servers/:slug${suffix}`, async (c) => {
      const reply = await catalog.reply(c.req.param("slug")!, render);
      return reply ? send(c, reply) : fail(c, 404, NO_SERVER);
    });
  }

  app.get("/servers", async (c) => {
    const { data: query, error } = parseQuery(c.req.query());
    if (error) return refuseQuery(c, error);
    const { total, rows } = (await catalog.index()).find(query);
    const { offset = 0, limit = Infinity } = query;
    const headers: Record<string, string> = { "x-total-count": String(total) };
    if (offset + limit < total) {
      const next = new URLSearchParams({ ...c.req.query(), offset: String(offset + limit) });
      headers.link = `<${base}/servers?${next}>; rel="next"`;
    }
    return send(c, json(rows.map(listRowIn)), 200, headers);
  });

  const scanning = new Set<string>();
  app.post("/servers/:slug/scan", async (c) => {
    const slug = c.req.param("slug");
    if (!await catalog.reply(slug, FORMS["/badge.json"]!)) return fail(c, 404, NO_SERVER);
    const refusal = refusalOf(access, c.req.raw.headers);
    if (refusal) {
      return fail(
        c,
        refusal.status,
        refusal.detail,
        refusal.status === 401 ? { "www-authenticate": "Bearer" } : {},
      );
    }
    if (scanning.has(slug) || scanning.size >= SCANS_AT_ONCE) {
      return fail(c, 429, "Other scans are running; try again shortly", { "retry-after": "10" });
    }
    scanning.add(slug);
    const reasons = await scan(slug).finally(() => scanning.delete(slug));
    if (reasons) return fail(c, 503, `The server could not be checked: ${reasons.join(", ")}`);
    return send(c, json(publicScanOf((await catalog.projection(slug))!)));
  });

  app.get("/", async (c) => {
    const { data: query, error } = parseQuery(c.req.query());
    return error
      ? refuseQuery(c, error)
      : send(c, html(catalogPage(site, await catalog.index(), query)));
  });

  app.get("/ui/servers/:slug", async (c) => {
    const projection = await catalog.projection(c.req.param("slug"));
    const baseUrl = site.baseUrl ?? new URL(c.req.url).origin;
    return projection
      ? send(c, html(serverPage({ ...site, baseUrl }, projection)))
      : fail(c, 404, NO_SERVER);
  });

  app.route("/v0.1", subregistryApp(catalog));
  app.get(`/${PUBLISHED_FOLDER}/:name`, async (c) => {
    const path = snapshots && publishedFiles(snapshots).get(c.req.param("name")!);
    if (!path) return fail(c, 404, "No such file is published");
    const headers = {
      "content-type": "application/json",
      "cache-control": "no-cache",
      "x-content-type-options": "nosniff",
    };
    return new Response(c.req.raw.method === "HEAD" ? null : (await Deno.open(path)).readable, {
      headers,
    });
  });

  const fixed = (path: string, reply: Reply): unknown => app.get(path, (c) => send(c, reply));
  fixed("/healthz", json({ status: "ok" }));
  fixed("/openapi.json", json(openApiDocument()));
  for (const [name, page] of Object.entries(INFO_PAGES)) fixed(`/ui/${name}`, html(page(site)));
  for (const [name, { text, type }] of Object.entries(ASSETS)) {
    fixed(`/ui/${name}`, replyOf(text, type));
  }

  app.notFound((c) => fail(c, 404, "There is no such page"));
  app.onError((error, c) => {
    onError(error);
    return fail(c, 503, "The catalog cannot be used just now, so every result is UNKNOWN");
  });
  return app;
}
