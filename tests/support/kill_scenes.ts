// The writing commands that the kill test kills, each with what has to be there first.
import { cpSync } from "node:fs";
import { join } from "node:path";
import { sha256Hex } from "../../core/digest.ts";
import { fixture, serve } from "./cli.ts";
import { config, node, serverFiles } from "./machine.ts";
import { mcpRegistry } from "./mcp_registry.ts";
import { npmRegistry } from "./npm_registry.ts";
import { CI_CLIENT, protectedServer } from "./oauth.ts";
import { listingOf } from "./refresh.ts";
import { shop, TAX } from "./shop.ts";

interface Stage {
  env?: Record<string, string>;
  /** What stands for each placeholder in the lines. */
  words?: Record<string, () => string | string[]>;
}

export interface Scene {
  /** The last is killed, and those before it run once. */
  lines: string[];
  setUp?: (stack: AsyncDisposableStack, work: string) => Stage | Promise<Stage>;
  /** It refuses, or adds to, what is done already. */
  once?: boolean;
  /** Once this file is there it refuses to run again, even if it had more to write. */
  refusesWith?: string;
  /** What differs between two whole runs, besides times. */
  varies?: RegExp;
  /** Not even a hidden, half-written file may outlast the next run. */
  writesSecrets?: boolean;
}

export const FILES = {
  ...serverFiles("work/one"),
  "work/.mcp.json": config({ one: node("one") }),
  "work/servers.json": JSON.stringify([listingOf("plain")]),
  "work/previous/index.html": "Coming soon",
  "work/suite.yaml": JSON.stringify({
    version: 1,
    servers: { one: { type: "stdio", cmd: "node", args: ["one/server.js"] } },
    tests: [{ name: "lists", server: "one", method: "tools/list", expect: { snapshot: true } }],
  }),
};

function withPackage(stack: AsyncDisposableStack, work: string): Stage {
  const registry = stack.use(npmRegistry());
  registry.publish(fixture("servers/plain"), { version: "1.0.0" });
  return {
    env: { MCP_TRUST_NPM_REGISTRY: registry.url, MCP_TRUST_CATALOG: "servers.json" },
    words: { DIGEST: () => Deno.readTextFileSync(join(work, "candidate/MANIFEST.sha256")).trim() },
  };
}

function withPublisher(stack: AsyncDisposableStack, work: string): Stage {
  cpSync(fixture("vectors/snapshot-admission/valid/snapshot.json"), join(work, "snapshot.json"));
  const read = (name: string) => Deno.readTextFileSync(join(work, name));
  const { url } = stack.use(
    serve(({ url }) => new Response(read(url.split("/").at(-1)!.replace(/-\d+/, "")))),
  );
  return { words: { URL: () => url, PIN: () => sha256Hex(read("root.json")) } };
}

async function withIssuer(stack: AsyncDisposableStack): Promise<Stage> {
  const { url, issuer } = stack.use(await protectedServer());
  return {
    env: { MCP_TRUST_CLIENT_SECRET: CI_CLIENT.secret },
    words: { URL: () => url, ISSUER: () => issuer },
  };
}

function withMcpRegistry(stack: AsyncDisposableStack): Stage {
  const registry = stack.use(mcpRegistry());
  for (const name of ["a", "b", "c"]) registry.publish(`com.example/${name}`, "1.0.0");
  return { words: { URL: () => registry.url } };
}

function withJavaProject(stack: AsyncDisposableStack, work: string): Stage {
  const project = stack.use(shop());
  cpSync(project.root, join(work, "shop"), { recursive: true });
  return { env: project.env, words: { OPTIONS: () => project.argsFor([TAX], []).slice(2) } };
}

const PIN = "pin .mcp.json --sandbox deno";
const PROTECT = "protect .mcp.json --sandbox deno --write";
const SCAN = "scan npm:plain@1.0.0 --sandbox deno";
const SITE = "build-site --now 2030-01-01T00:00:00Z --base-url";
const LOGIN = `login URL --client-credentials --client-id ${CI_CLIENT.id} --issuer ISSUER`;
const NOW = "--now 2030-03-02T12:00:00Z";
const SIGNING = [
  "snapshot keygen key",
  "snapshot keygen spare",
  "snapshot root --publisher example.test --snapshot-key key.pub --recovery-key spare.pub --out root.json",
  `snapshot sign snapshot.json --key key --trust-root root.json --statement statement.json ${NOW}`,
  `verify-snapshot snapshot.json --statement statement.json --trust-root root.json --trust-root-sha256 PIN --save-checkpoint checkpoint ${NOW}`,
  `snapshot root --rotate root.json --previous statement.json --snapshot-key spare.pub --recovery-key key.pub --out update.json ${NOW}`,
  `snapshot sign --update update.json --trust-root root.json --key spare --save-root root-2.json ${NOW}`,
  `verify-root-update root.json --update update.json --checkpoint checkpoint --current-root-sha256 PIN --save-root mine.json --save-checkpoint ${NOW}`,
];
const PULL = [...SIGNING.slice(0, 4), `snapshot pull URL --trust-root-sha256 PIN ${NOW}`];
const REFRESH = [
  "seed --catalog servers.json",
  "refresh preflight",
  "refresh create",
  "refresh approve --digest DIGEST --actor a --reason r --target-url https://a.example",
  "refresh package",
  "refresh deploy --rollback previous --authorize a -- true",
];
/** Keys, tokens, ids and digests. */
const RANDOM = /[\w+/=-]{32,}|"(?:free_bytes|renew_at)": ?\d+/g;

/** A scene for each step from `first` on, in which the steps before it have run. */
const eachStep = (steps: string[], first: number, scene: Omit<Scene, "lines">): Scene[] =>
  steps.map((_, at) => ({ ...scene, lines: steps.slice(0, at + 1) })).slice(first);

export const SCENES: Scene[] = [
  { lines: [PIN] },
  { lines: [PIN, "unpin one"], once: true },
  { lines: [PROTECT] },
  { lines: [PROTECT, "unprotect .mcp.json --write"] },
  { lines: ["waive one --unscannable --reason test --policy policy.yaml"] },
  ...eachStep([SCAN, "cache --clear"], 0, { setUp: withPackage }),
  { lines: ["scan one --sandbox deno --report markdown=report.md"] },
  ...eachStep([LOGIN, "logout --all"], 0, {
    setUp: withIssuer,
    varies: RANDOM,
    writesSecrets: true,
  }),
  { lines: ["portability inspect .mcp.json --host claude-code --output intent.json"], once: true },
  { lines: ["e2e suite.yaml --update"] },
  { lines: ["e2e --init one"], once: true },
  { lines: ["badge one --sandbox deno"] },

  { lines: ["seed"] },
  { lines: ["register npm:a --slug a", "register npm:b --slug b"], once: true },
  { lines: ["register npm:a --slug a", `${SITE} https://a.example`, `${SITE} https://b.example`] },
  { lines: ["sync URL"], setUp: withMcpRegistry },
  ...eachStep([REFRESH[0]!, "scan plain", "snapshot build --out snapshot.json"], 1, {
    setUp: withPackage,
    once: true,
  }),
  { lines: [SIGNING[0]!], refusesWith: "work/key", varies: RANDOM, writesSecrets: true },
  ...eachStep(SIGNING, 2, { setUp: withPublisher, once: true }),
  ...eachStep([...PULL, "snapshot pull --forget"], 4, { setUp: withPublisher }),
  ...eachStep(REFRESH, 1, { setUp: withPackage, once: true, varies: RANDOM }),

  { lines: ["tester init --host claude-code"] },
  { lines: ["tester run --root shop OPTIONS"], setUp: withJavaProject, once: true },
];
