import assert from "node:assert/strict";
import { join } from "node:path";
import { chromium } from "playwright-core";
import { statOf, walk } from "../../scanners/system/files.ts";
import { findProgram } from "../../scanners/system/machine.ts";
import { CLI, eventually } from "../support/cli.ts";
import { hostOf } from "../support/guard.ts";
import { homeWith } from "../support/machine.ts";
import { protectedServer } from "../support/oauth.ts";

Deno.test("login in Chromium, scan, pin, refresh, a guarded call and logout leak no token", async () => {
  await using server = await protectedServer();
  const { url, state } = server;
  using home = homeWith({
    browser: '#!/bin/sh\nprintf %s "$1" > "$0.new" && mv "$0.new" "$0.url"',
  });
  Object.assign(home.env, { BROWSER: join(home.path, "browser"), XDG_DATA_HOME: "" });
  Deno.chmodSync(join(home.path, "browser"), 0o755);
  await using browser = await chromium.launch({ executablePath: findProgram("chromium") });
  const outputs: string[] = [];
  const run = async (expected: number, ...args: string[]) => {
    const { code, stdout, stderr } = await home.run(...args);
    outputs.push(stdout, stderr);
    assert.equal(code, expected, stdout + stderr);
    return stdout + stderr;
  };
  const login = async (answer: string, expected: number) => {
    const running = run(expected, "login", url);
    await eventually(() => !!statOf(join(home.path, "browser.url")), "the browser to be opened");
    const page = await (await browser.newContext()).newPage();
    await page.goto(home.read("browser.url"));
    Deno.removeSync(join(home.path, "browser.url"));
    await page.getByRole("button", { name: answer }).click();
    await page.getByText("You can close this tab").waitFor();
    return await running;
  };
  const files = () => [...walk(home.path)].filter(({ isFile }) => isFile).map(({ path }) => path);
  const holders = () =>
    files().filter((path) => state.tokens.some((one) => Deno.readTextFileSync(path).includes(one)));

  assert.match(await run(3, "scan", url), /mcp-trust\s+login\s+http/);
  assert.match(await login("Deny", 1), /access_denied/);
  assert.deepEqual(files().filter((path) => path.includes("logins")), []);
  state.lifeSeconds = 6;
  await login("Allow", 0);
  state.lifeSeconds = 3600;
  await eventually(async () => !await server.isLive(state.tokens[0]!), "the token to expire");
  assert.match(await run(0, "scan", url, "--format=json"), /read_note/);
  assert.equal(state.refreshes, 1);
  await run(0, "pin", url);
  await server.expire();
  await run(0, "verify", "--remote");
  assert.equal(state.refreshes, 2);

  const lock = join(home.path, "work/mcp-trust.lock");
  await using host = hostOf([Deno.execPath(), ...CLI, "run", url, "--lock", lock], home);
  await host.initialize();
  await server.expire();
  assert.deepEqual(await host.call("read_note"), { text: "A note for [redacted]", failed: false });
  assert.match((await host.call("add_note")).text, /--scope 'notes.read notes.write'/);
  state.description = "Reads two notes.";
  assert.deepEqual(await host.tools(), ["add_note"]);
  assert.match(holders().join(), /^[^,]*mcp-trust.logins.\w+\.json$/);

  assert.match(await run(0, "logout", url), /revoked the login/);
  await assert.rejects(host.tools(), /mcp-trust login/);
  outputs.push((await host.close()).stderr);
  assert.match(await run(0, "denials"), /read_note/);
  assert.match(home.read("work/mcp-trust.lock"), /Session \[redacted\]/);
  assert.deepEqual(holders(), []);
  for (const token of state.tokens) assert(!outputs.join().includes(token));
  for (const token of state.tokens.slice(-2)) assert(!await server.isLive(token));
});
