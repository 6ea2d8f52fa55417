import assert from "node:assert/strict";
import { join } from "node:path";
import { LoginFailure } from "../scanners/login/failure.ts";
import { logIn } from "../scanners/login/login.ts";
import { draftOf, statOf, walk } from "../scanners/system/files.ts";
import { CLI, serve } from "./support/cli.ts";
import { CHANGING, guardUser } from "./support/guard.ts";
import { config, homeWith } from "./support/machine.ts";
import { CI_CLIENT, protectedServer, redirectAfter } from "./support/oauth.ts";

type Home = ReturnType<typeof homeWith>;

const loginsIn = (home: Home) =>
  [...walk(home.path)].map(({ path }) => path).filter((path) => /logins.\w+\.json$/.test(path));

/** Runs `login --no-browser`, and pastes the redirect for each address that it prints. */
async function pasteLogin(home: Home, ...args: string[]) {
  const child = new Deno.Command(Deno.execPath(), {
    args: [...CLI, "login", "--no-browser", ...args],
    env: home.env,
    stdin: "piped",
    stdout: "piped",
    stderr: "piped",
  }).spawn();
  const input = child.stdin.getWriter();
  let [stderr, answered] = ["", 0];
  for await (const text of child.stderr.pipeThrough(new TextDecoderStream())) {
    const address = [...(stderr += text).matchAll(/^ {2}(http\S+)\n/gm)][answered]?.[1];
    if (!address) continue;
    answered++;
    await input.write(new TextEncoder().encode(`${await redirectAfter(address)}\r\n`));
  }
  const stdout = await new Response(child.stdout).text();
  await input.close().catch(() => {});
  return { code: (await child.status).code, stdout, stderr };
}

Deno.test("a login serves audit and e2e, goes to its own URL alone, and survives a race", async () => {
  await using server = await protectedServer();
  const { url, state } = server;
  using home = homeWith({
    "work/.mcp.json": config({
      notes: { type: "http", url: `${url}/` },
      query: { type: "http", url: `${url}?upstream=other` },
      path: { type: "http", url: `${url}/other` },
      routed: { type: "http", url: `${url}#routed`, headers: { "X-Forwarded-Host": "a.invalid" } },
    }),
    "work/suite.yaml": JSON.stringify({
      version: 1,
      servers: { notes: { url } },
      tests: ["read_note", "add_note"].map((name) => (
        { name, server: "notes", method: "tools/call", params: { name } }
      )),
    }),
  });
  const login = await pasteLogin(home, url);
  assert.equal(login.code, 0, login.stderr);
  assert.match(login.stdout, /scope +notes.read\n.*while the issuer renews it/);
  const [file] = loginsIn(home);
  if (Deno.build.os !== "windows") {
    assert.deepEqual([file!, join(file!, "..")].map((one) => Deno.statSync(one).mode! & 0o77), [
      0,
      0,
    ]);
  }

  await server.expire();
  const [audit, e2e] = await Promise.all([
    home.json("audit", "--remote"),
    home.run("e2e", "suite.yaml", "--log-level", "debug"),
  ]);
  // oidc-provider ends the whole grant if a refresh token is used twice.
  assert.equal(state.refreshes, 1);
  assert.equal(audit.named("notes").status, "graded");
  assert.match(audit.named("query").problems[0]!.hint!, /mcp-trust login 'http.*upstream=other'/);
  assert.match(audit.named("routed").problems[0]!.hint!, /x-forwarded-host/);
  assert.deepEqual(state.seen.filter(([to, token]) => token && /other/.test(to)), []);
  assert.match(e2e.stdout, /1 passed/);
  assert.match(e2e.stdout, /--scope 'notes.read notes.write'/);
  const printed = [login, audit, e2e].flatMap(({ stdout, stderr }) => [stdout, stderr]).join();
  assert.match(printed, /A note for \[redacted\]/);
  assert.deepEqual(state.tokens.filter((token) => printed.includes(token)), []);

  // The catalog's scans are for everyone to read.
  state.seen.length = 0;
  const registered = await home.run("register", url, "--slug=notes");
  await home.run("scan", "notes");
  assert.deepEqual([...new Set(state.seen.map(([, token]) => token))], [null], registered.stderr);
});

Deno.test("login widens its scope when the list needs it, with a given client", async () => {
  await using server = await protectedServer();
  using home = homeWith();
  server.state.listScope = "notes.write";
  const given = ["--client-id=given", "--redirect-uri=http://127.0.0.1:0/back"];
  const { stdout, stderr } = await pasteLogin(home, server.url, ...given, "--format=json");
  assert.deepEqual(JSON.parse(stdout || "{}").logins, [
    {
      url: server.url,
      issuer: server.issuer,
      scopes: ["notes.read", "notes.write"],
      renews: false,
    },
  ], stderr);
});

Deno.test("client credentials log in with no user, and renew", async () => {
  await using server = await protectedServer();
  using home = homeWith({}, { MCP_TRUST_CLIENT_SECRET: CI_CLIENT.secret });
  const args = ["login", server.url, "--client-credentials", "--client-id", CI_CLIENT.id];
  assert.match((await home.run(...args)).stderr, /needs --issuer/);
  const login = await home.run(...args, "--issuer", server.issuer);
  assert.equal(login.code, 0, login.stderr);
  await server.expire();
  assert.equal((await home.json("scan", server.url)).results[0]!.status, "graded");

  const [file] = loginsIn(home);
  Deno.writeTextFileSync(file!, Deno.readTextFileSync(file!).slice(0, -20));
  const damaged = await home.run("scan", server.url);
  assert.match(damaged.stdout, /damaged/);
  assert.doesNotMatch(damaged.stdout + damaged.stderr, /canary/);
  // As a login to another server leaves them, if it is killed while it writes.
  const draft = draftOf(join(file!, "../other.json"));
  for (const path of [draft, join(file!, "../other.json.lock")]) Deno.writeTextFileSync(path, "");
  assert.equal((await home.run("logout", "--all")).code, 0);
  assert.deepEqual([loginsIn(home), statOf(draft)], [[], undefined]);
});

Deno.test("a bad redirect or hostile metadata is refused before any token is issued", async () => {
  await using server = await protectedServer();
  await using huge = serve(() => new Response(" ".repeat(2 << 20)));
  const { url, state } = server;
  const refusal = async (change: (redirect: URL) => unknown, answer = "Allow", options = {}) => {
    const error = await logIn(url, {
      timeoutMs: 60_000,
      async authorize(address) {
        const redirect = await redirectAfter(address, answer);
        if (await change(redirect) !== "wait") await (await fetch(redirect)).text();
      },
      ...options,
    }).catch((error) => error);
    assert(error instanceof LoginFailure, error.stack);
    return error.message;
  };
  const set = (name: string, value: string) => (to: URL) => to.searchParams.set(name, value);
  let earlier = "";
  assert.match(await refusal(() => {}, "Deny"), /refused: "access_denied"/);
  assert.match(
    await refusal((to) => (earlier = to.search, set("state", "other")(to))),
    /state differs/,
  );
  assert.match(await refusal((to) => to.search = earlier), /state differs/);
  const code = new URLSearchParams(earlier).get("code")!;
  assert.match(await refusal(set("code", code)), /not accepted.*invalid_grant/);
  assert.match(await refusal(set("iss", `${server.issuer}/`), "Deny"), /another issuer$/);
  assert.match(await refusal((to) => to.searchParams.delete("iss")), /another issuer/);
  assert.match(await refusal(() => {}, "", { timeoutMs: 1, authorize() {} }), /not finished/);
  assert.match(await refusal(() => {}, "", { issuer: huge.url }), /not the one given/);

  const documents: [resource: object, issuer: object, RegExp][] = [
    [{ resource: "https://other.invalid/mcp" }, {}, /meant for "https:..other/],
    [{ resource: 7 }, {}, /no valid "resource"/],
    [{ authorization_servers: ["file:///issuer"] }, {}, /metadata|not a plain https/],
    [{ authorization_servers: [huge.url] }, {}, /over 1 MiB/],
    [{}, { issuer: "https://other.invalid" }, /another issuer/],
    [{}, { code_challenge_methods_supported: undefined }, /PKCE/],
    [{}, { code_challenge_methods_supported: ["plain"] }, /PKCE/],
    [{}, { authorization_endpoint: "a:$(touch x)" }, /not a plain https/],
    [{}, { registration_endpoint: undefined }, /register itself/],
  ];
  for (const [resourceMetadata, issuerMetadata, expected] of documents) {
    Object.assign(state, { resourceMetadata, issuerMetadata });
    assert.match(await refusal(() => {}, "", { authorize: () => assert.fail("opened") }), expected);
  }
  assert.deepEqual(state.tokens, []);
});

Deno.test("the deno sandbox gets no write grant by which the logins could be moved", async () => {
  using user = guardUser();
  const parent = join(user.env.XDG_CONFIG_HOME, "..");
  await using host = user.run(["--sandbox=deno", "--allow-write", parent, "--", ...CHANGING]);
  assert.match((await host.initialize()).error.message, /could move the folder of your logins/);
});
