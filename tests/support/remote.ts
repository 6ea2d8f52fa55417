import assert from "node:assert/strict";
import http from "node:http";
import https from "node:https";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import {
  CLI,
  cliAfter,
  deno,
  fixture,
  freezeClock,
  FROM_SOURCE,
  ROOT,
  type RunOptions,
} from "./cli.ts";
import type { Script } from "./fake_network.ts";

export const AUTHORITY_FILE = fixture("tls/authority.pem");
export const AUTHORITY = Deno.readTextFileSync(AUTHORITY_FILE);

export interface Stage {
  now?: string;
  /** What `auth-posture` finds: scripted answers, or a TLS server on this loopback port. */
  script?: Script;
  port?: number;
  authority?: string;
}

export async function stagedCli(args: string[], stage: Stage = {}, options: RunOptions = {}) {
  // The network is replaced inside a module, which only the sources let us reach.
  const program = args[0] === "auth-posture"
    ? [...FROM_SOURCE.with(-1, join(ROOT, "tests/support/staged_main.ts")), JSON.stringify(stage)]
    : stage.now
    ? cliAfter(freezeClock, stage.now)
    : CLI;
  const run = await deno([...program, ...args], options);
  assert.doesNotMatch(run.stderr, /^\s+at .*:\d+:\d+/m, "a stack trace reached the user");
  return run;
}

/** A loopback server that may misbehave down to the socket, for an `await using` block. */
export async function site(listener: http.RequestListener = () => {}, { tls = false } = {}) {
  const [cert, key] = ["pem", "key"].map((end) =>
    Deno.readTextFileSync(fixture(`tls/server.${end}`))
  );
  const server = tls ? https.createServer({ cert, key }, listener) : http.createServer(listener);
  const seen = { connections: 0, requests: [] as http.IncomingMessage[] };
  server.on("connection", () => seen.connections++);
  server.on("request", (request) => seen.requests.push(request));
  await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
  const { port } = server.address() as AddressInfo;
  return {
    port,
    url: tls ? `https://localhost:${port}` : `http://127.0.0.1:${port}`,
    seen,
    [Symbol.asyncDispose]() {
      server.close().closeAllConnections();
      return Promise.resolve();
    },
  };
}

/** Every variable by which a runtime might be sent through a proxy. */
export function proxyVariables(url: string) {
  const names = ["HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY"].flatMap((n) => [n, n.toLowerCase()]);
  const proxies = Object.fromEntries(
    names.map((name) => [name, url.replace("//", "//user:hush@")]),
  );
  return {
    ...proxies,
    NO_PROXY: "",
    no_proxy: "",
    NODE_USE_ENV_PROXY: "1",
    DENO_NO_UPDATE_CHECK: "1",
  };
}

const JSON_TYPE = { "Content-Type": "application/json" };

export const MISBEHAVIOURS: Record<string, (response: http.ServerResponse) => void> = {
  drip(response) {
    response.writeHead(200, JSON_TYPE).write("{");
    const timer = setInterval(() => response.write(" "), 20);
    response.on("close", () => clearInterval(timer));
  },
  flood(response) {
    const timer = setInterval(() => response.write(" ".repeat(40_000)), 5);
    response.writeHead(200, JSON_TYPE).on("close", () => clearInterval(timer));
  },
  bomb: (response) =>
    response.writeHead(200, { ...JSON_TYPE, "Content-Encoding": "gzip" })
      .end(gzipSync(`{}${" ".repeat(30_000_000)}`)),
  deep: (response) => response.writeHead(200, JSON_TYPE).end("[".repeat(60_000)),
  twice: (response) => response.writeHead(200, JSON_TYPE).end('{"a":1,"a":2}'),
  drop: (response) => response.socket!.destroy(),
  cut: (response) =>
    response.writeHead(200, { ...JSON_TYPE, "Content-Length": 99 })
      .write("{}", () => response.socket?.destroy()),
  upgrade: (response) =>
    response.socket!.write("HTTP/1.1 101 Switching\r\nUpgrade: x\r\nConnection: upgrade\r\n\r\n"),
};
