import assert from "node:assert/strict";
import { join } from "node:path";
import { chromium } from "playwright-core";
import { findProgram } from "../../scanners/system/machine.ts";
import { cli, fixture, folderWith, serve, spawnCli } from "../support/cli.ts";
import { fillCatalog, listening, packageScanOf, serverOf } from "../support/registry.ts";

const TYPES: Record<string, string> = {
  html: "text/html",
  css: "text/css",
  js: "text/javascript",
  svg: "image/svg+xml",
};

Deno.test("a visitor searches, filters and opens a server", async (t) => {
  using folder = folderWith();
  const cwd = folder.path;
  const saved = (name: string) =>
    serverOf(name, {
      source: { kind: "binary", reference: `file:${fixture(`tools/${name}.json`)}` },
    });
  await fillCatalog(
    join(cwd, "mcp-trust.db"),
    [
      saved("shell"),
      saved("poisoned"),
      serverOf("idle", { name: "W".repeat(300) }),
      serverOf("notes", { source: { kind: "npm", reference: "@harbor/notes", env_keys: ["KEY"] } }),
    ],
    [1, 2].map((major) =>
      packageScanOf("notes", "@harbor/notes", `${major}.0.0`, {
        kinds: ["unclassified"],
        facts: major === 2 ? ["host new.example"] : [],
        scanned_at: new Date(Date.now() - (3 - major) * 86_400_000).toISOString(),
      })
    ),
  );
  await cli(["scan", "shell", "poisoned"], { cwd });
  await cli(["build-site"], { cwd });
  await cli(["build-site", "--out=site/team", "--base-url=https://pages.example/team"], { cwd });
  await using served = await listening(spawnCli(["serve", "--port=0"], { cwd }));
  await using built = serve(({ url }) => {
    const path = join(cwd, "site", new URL(url).pathname.replace(/\/$/, "/index.html"));
    return new Response(Deno.readFileSync(path), {
      headers: { "content-type": TYPES[path.split(".").at(-1)!]! },
    });
  });
  await using browser = await chromium.launch({ executablePath: findProgram("chromium") });

  const visits = [
    ["served, on a phone, without JavaScript", served.url, 375, false],
    ["served, on a desktop", served.url, 1280, true],
    ["static, on a phone", built.url, 375, true],
    ["static, under a path, on a desktop", `${built.url}/team/`, 1280, true],
  ] as const;
  for (const [name, url, width, javaScriptEnabled] of visits) {
    await t.step(name, async () => {
      const page = await browser.newPage({ viewport: { width, height: 800 }, javaScriptEnabled });
      const trouble: string[] = [];
      page.on("console", (message) => message.type() === "error" && trouble.push(message.text()));
      page.on("pageerror", (error) => trouble.push(error.message));
      page.on("request", (request) => request.url().startsWith(url) || trouble.push(request.url()));
      const listed = () => page.locator(".servers a").allTextContents();
      const fits = async () =>
        assert.equal(await page.evaluate("document.documentElement.scrollWidth"), width);
      const enter = async (leadsTo: RegExp) => {
        await Promise.all([page.waitForEvent("load"), page.keyboard.press("Enter")]);
        assert.match(page.url(), leadsTo);
      };

      await page.goto(url);
      assert.equal((await listed()).length, 4);
      await fits();
      await page.getByRole("searchbox").fill("about shell");
      await enter(/q=about/);
      assert.deepEqual(await listed(), ["shell"]);

      await page.getByRole("searchbox").fill("");
      await page.locator("select[name=verdict]").selectOption("block");
      await page.getByRole("button", { name: "Apply" }).focus();
      await enter(/verdict=block/);
      assert.deepEqual(await listed(), ["poisoned"]);

      await page.getByRole("link", { name: "poisoned" }).focus();
      await enter(/ui\/servers\/poisoned/);
      assert.match((await page.locator(".why").textContent())!, /do not connect it/);
      assert(await page.locator("blockquote").first().isVisible());
      await fits();

      const search = async (words: string) => {
        await page.getByRole("searchbox").fill(words);
        await enter(/q=/);
        return await listed();
      };
      const textOf = async (selector: string) => (await page.locator(selector).innerText());
      await page.goto(`${url}?sort=slug`);
      assert.deepEqual((await listed()).slice(1), ["notes", "poisoned", "shell"]);
      assert.deepEqual(await search("@harbor/notes@latest"), ["notes"]);
      assert.deepEqual(await search("https://far.example/mcp"), []);
      assert.match(await textOf(".empty"), /mcp-trust scan https:\/\/far\.example\/mcp/);
      assert.deepEqual(await search("npx -y @harbor/notes"), ["notes"]);
      await page.locator(".scale [data-grade=F]").click();
      await page.waitForURL(/grade=F/);
      assert.deepEqual(await listed(), []);
      await page.goBack();

      const isStatic = url.startsWith(built.url);
      if (isStatic) await page.getByRole("searchbox").fill("notes");
      await page.reload();
      assert.deepEqual(await listed(), ["notes"]);
      await page.getByRole("link", { name: "notes" }).click();
      await page.waitForURL(/servers\/notes/);
      assert.match(await textOf("#history"), /1\.0\.0 to 2\.0\.0\. Gained: host new\.example/);
      assert.doesNotMatch(await textOf("#history"), /Nothing changed/);
      assert.match(await textOf("#tools"), /unknown what these can do.*\s+note/);
      const launch = "--env KEY -- npx -y @harbor/notes@2.0.0";
      assert.equal(await textOf("#dispute pre"), `mcp-trust scan --verbose ${launch}`);
      assert.match(await textOf("#dispute"), /Publish your own result/);
      assert.equal(
        JSON.parse(await textOf("#guarded pre")).mcpServers.notes.args.join(" "),
        `run ${launch}`,
      );
      const base = url.includes("team") ? "https://pages.example/team" : url;
      assert((await textOf("#badge pre")).includes(`(${base}/servers/notes/badge.svg)`));
      await fits();
      await page.goBack();
      assert.deepEqual(await listed(), ["notes"]);

      await page.goto(`${url}?offset=900`);
      if (!isStatic) await page.getByRole("link", { name: "Go to the first page" }).click();
      await page.locator(".servers a").nth(3).waitFor();
      assert.deepEqual(trouble, []);
    });
  }
});
