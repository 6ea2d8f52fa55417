/**
 * The guard: what a host starts in place of a server's launch line.
 *
 * A start reads the grants (grants.ts) and gets the pin and the code (clearance.ts, which apart.ts
 * runs and remembered.ts spares). It confines the server (confine.ts) or reaches a remote one
 * (remote_link.ts), and relays its messages (session.ts, relay/) under the pin (pin_judge.ts). What
 * is refused goes to denial_log.ts. protect/ writes the hosts' configs.
 *
 * Every start of a host waits for this file, so only what a pinned server needs is imported here.
 *
 * @module
 */
import { resolve } from "node:path";
import { digestOf } from "../../core/digest.ts";
import type { GuardFlags } from "../../core/targets/guard_line.ts";
import { redactorFor } from "../../core/targets/target.ts";
import { printable } from "../../core/text/printable.ts";
import { redactTokens } from "../../core/text/secrets.ts";
import { answer, fromApart, isApart, Refusal } from "./apart.ts";
import type { ConfinedServer } from "./confine.ts";
import { adviceOn, DenialLog } from "./denial_log.ts";
import { type Guarded, guardedOf } from "./guarded.ts";
import { type Cleared, recall } from "./remembered.ts";
import { refuseHost, serveHost } from "./session.ts";

type Approved = Pick<Cleared, "pin" | "hidden">;

/**
 * Guards one server over this process's stdio, and returns the exit code.
 *
 * @param print Writes a line to stderr.
 */
export async function runGuard(
  line: string[],
  flags: GuardFlags,
  print: (line: string) => void,
): Promise<number> {
  let serve: () => Promise<number>;
  using resources = new DisposableStack();
  try {
    serve = await start(line, flags, print, resources);
  } catch (error) {
    const { message, exitCode } = Refusal.of(error);
    const cause = printable(redactTokens(message));
    print(`mcp-trust: ${cause}`);
    await refuseHost(cause);
    return exitCode;
  }
  return await serve();
}

async function start(
  line: string[],
  flags: GuardFlags,
  print: (line: string) => void,
  resources: DisposableStack,
): Promise<() => Promise<number>> {
  const hostEnv = Deno.env.toObject();
  const guarded = guardedOf(line, flags);
  const { grants, lock } = guarded;
  let { target } = guarded;
  let redact = redactorFor(target);
  const log = (text: string): void => print(printable(redactTokens(redact(text))));
  const say = (text: string): void => log(`mcp-trust: ${text}`);
  const { source } = target;
  if (isApart()) {
    const { approve, clear } = await import("./clearance.ts");
    const approveRemote = async (): Promise<Approved> => {
      const { pin, hidden } = await approve(guarded, say);
      return { pin, hidden };
    };
    return () => answer(() => source.kind === "remote" ? approveRemote() : clear(guarded, say));
  }
  const cleared = source.kind === "remote"
    ? { ...await fromApart<Approved>(hostEnv, print), remote: source }
    : await recallWhileLoading(guarded) ?? await fromApart<Cleared>(hostEnv, print);
  if ("code" in cleared && cleared.code.envFiles?.length) {
    // The secrets in those files are hidden like any other.
    target = { ...target, env: { ...target.env, ...cleared.code.env } };
    redact = redactorFor(target);
  }

  const pinned = new Set(cleared.pin.surface?.tools.map(({ name }) => name));
  for (const name of flags.denyTool?.filter((name) => !pinned.has(name)) ?? []) {
    say(`--deny-tool ${name} names no tool that the scan found. Check its spelling`);
  }

  const denials = new DenialLog(
    flags.name ?? cleared.pin.name,
    `${resolve(lock)} ${cleared.pin.name}`,
    digestOf([
      grants.read,
      grants.write,
      grants.hosts,
      flags.denyTool,
      Object.keys(grants.env),
      cleared.pin,
      cleared.hidden,
    ]),
    redact,
    (denial) => log(`mcp-trust: Refused ${denial.kind} ${denial.what}  ${adviceOn(denial)}`),
  );
  const server: Pick<ConfinedServer, "link"> & Partial<ConfinedServer> = "remote" in cleared
    ? { link: new (await import("./remote_link.ts")).RemoteLink(cleared.remote) }
    : resources.use(
      await (await import("./confine.ts")).startConfined(guarded, cleared, denials, log),
    );
  // Loaded while the server starts.
  const { judgeOf } = await import("./pin_judge.ts");
  const judge = judgeOf({ ...guarded, target }, cleared, denials, server.restorePaths);
  return async () => {
    const granted = [...grants.read, ...grants.write];
    const onRootCut = "remote" in cleared ? undefined : (path: string): void =>
      denials.add({
        kind: "read",
        what: path,
        flag: ["--mount", path],
        note: "The host offers it as a root.",
      });
    const { link, onFailure } = server;
    const code = await serveHost(link, { judge, granted, onFailure, onRootCut, log });
    await judge.recorded();
    return code;
  };
}

/** Another process looks at the stored files, which leaves this one time to load the sandboxes. */
async function recallWhileLoading(guarded: Guarded): Promise<Cleared | undefined> {
  return (await Promise.all([recall(guarded), import("./confine.ts")]))[0];
}
