import { join } from "node:path";
import { linesOf } from "../../scanners/guard/relay/lines.ts";
import { CLI, cli, fixture, folderWith } from "./cli.ts";

export const CHANGING = ["node", fixture("servers/changing/server.js")];

/** A user with a lock, private homes and denials of their own. */
export function guardUser(more: Record<string, string> = {}) {
  const folder = folderWith();
  const env = {
    XDG_CONFIG_HOME: join(folder.path, "config"),
    APPDATA: join(folder.path, "config"),
    XDG_DATA_HOME: join(folder.path, "data"),
    ...more,
  };
  return {
    env,
    lock: join(env.XDG_CONFIG_HOME, "mcp-trust/mcp-trust.lock"),
    run: (args: string[], extra = {}) =>
      hostOf([Deno.execPath(), ...CLI, "run", ...args], { env: { ...env, ...extra } }),
    cli: (args: string[]) => cli(args, { env }),
    denials: async () =>
      JSON.parse((await cli(["denials", "--format=json"], { env })).stdout).denials,
    [Symbol.dispose]: () => folder[Symbol.dispose](),
  };
}

/** The least of a host: it starts a command, and asks one thing at a time. */
export function hostOf([program, ...args]: string[], options: Deno.CommandOptions = {}) {
  const pipes = { stdin: "piped", stdout: "piped", stderr: "piped" } as const;
  const child = new Deno.Command(program!, { args, ...options, ...pipes }).spawn();
  const stderr = new Response(child.stderr).text();
  const input = child.stdin.getWriter();
  const lines = linesOf(child.stdout, Infinity);
  const send = (message: object) =>
    input.write(new TextEncoder().encode(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`));
  let id = 0;
  const ask = async (method: string, params?: object) => {
    await send({ id: ++id, method, params });
    while (true) {
      const { done, value } = await lines.next();
      if (done) throw new Error(`It ended without answering ${method}: ${await stderr}`);
      const message = JSON.parse(value!);
      if (message.id === id && !message.method) return message;
    }
  };
  const call = async (name: string, args: object = {}) => {
    const { result, error } = await ask("tools/call", { name, arguments: args });
    return { text: result?.content[0].text ?? error.message, failed: !result || !!result.isError };
  };
  const close = async () => {
    await input.close().catch(() => {});
    for await (const _ of lines);
    return { code: (await child.status).code, stderr: await stderr };
  };
  return {
    child,
    ask,
    call,
    close,
    async initialize() {
      const clientInfo = { name: "claude-code", version: "1" };
      const opening = { protocolVersion: "2025-06-18", capabilities: {}, clientInfo };
      const answer = await ask("initialize", opening);
      if (answer.result) await send({ method: "notifications/initialized" });
      return answer;
    },
    async tools(): Promise<string[]> {
      const { result, error } = await ask("tools/list");
      if (error) throw new Error(error.message);
      return result.tools.map(({ name }: { name: string }) => name);
    },
    attempt: (what: string, ...given: unknown[]) => call("attempt", { what, given }),
    [Symbol.asyncDispose]: async () => void await close(),
  };
}
