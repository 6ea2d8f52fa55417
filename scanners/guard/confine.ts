// Starts a cleared server with its grants and its private home, and watches what it is refused.
import { join } from "node:path";
import { SANDBOXES } from "../sandboxes/choose.ts";
import { layeredSandbox } from "../sandboxes/bwrap.ts";
import { hostGrantsOf } from "../sandboxes/network/host_grants.ts";
import { seenAt, viewsOf } from "../sandboxes/views.ts";
import { createWorkspace } from "../sandboxes/workspace.ts";
import { isWithin, statOf } from "../system/files.ts";
import { holdFolder } from "../system/folder_lock.ts";
import { absolutePath } from "../system/machine.ts";
import type { DenialLog } from "./denial_log.ts";
import { privateHomeOf } from "./folders.ts";
import type { Guarded } from "./guarded.ts";
import { startLocal } from "./local_link.ts";
import { pathIn } from "./named_paths.ts";
import { realPathOf } from "./protected_paths.ts";
import { errorTextOf, hostDenial, pathDenial, refusedHosts, refusedPaths } from "./refusals.ts";
import type { Cleared } from "./remembered.ts";
import type { ServerLink } from "./session.ts";
import { writeAccessOf } from "./write_access.ts";

const LOG_READ_MS = 500;

export interface ConfinedServer extends Disposable {
  link: ServerLink;
  /** Looks in one of the server's errors for what the sandbox refused. */
  onFailure(line: string): void;
  restorePaths(text: string): string;
}

export async function startConfined(
  { target, grants, own }: Guarded,
  { code, sandbox: mode, identity }: Cleared,
  denials: DenialLog,
  log: (text: string) => void,
): Promise<ConfinedServer> {
  using resources = new DisposableStack();
  const sandbox = [...Object.values(SANDBOXES), layeredSandbox].find((one) => one.mode === mode)!;
  const isBare = mode === "none";
  const scratch = resources.use(createWorkspace());
  for (const folder of code.installed) resources.use(holdFolder(folder));
  const home = realPathOf(privateHomeOf(identity));
  Deno.mkdirSync(home, { recursive: true, mode: 0o700 });

  const granted = [...grants.read, ...grants.write];
  const isGranted = (path: string): boolean => granted.some((grant) => isWithin(path, grant));
  const writes = writeAccessOf(
    grants.write,
    own,
    sandbox,
    (what, note) => denials.add({ kind: "write", what, note }),
  );
  // What is granted is shown as it is, and not as a copy.
  const shown = viewsOf({ ...code, cwd: undefined }, [...granted, home], sandbox, scratch)
    .filter(({ source, target }) => source === target || !isGranted(target));
  const views = writes.open(shown, code.installed, [home]);
  const reach = {
    readable: views.map(({ target }) => target),
    writable: [...grants.write, home, scratch.root],
    installed: code.installed,
    own,
    protectedPaths: writes.protectedPaths,
  };

  // A path that was not granted gets no stand-in, in which the server's data would be lost.
  const hostCwd = realPathOf(absolutePath(code.cwd ?? target.source.cwd ?? Deno.cwd()));
  const place = (word: string): string => {
    const named = code.program.runtime === "image" ? undefined : pathIn(word, hostCwd);
    if (!named) return word;
    const { before, path, written } = named;
    const seen = isBare || isGranted(path) ? path : seenAt(path, views, sandbox);
    if (seen) return before + seen;
    const denial = written.startsWith("~") && !statOf(path)
      ? undefined
      : pathDenial(path, false, reach);
    if (denial) denials.add({ ...denial, note: denial.note ?? "Its launch names this path." });
    return before + written.replace(/^~/, home);
  };
  const env = Object.fromEntries(
    Object.entries({ ...target.env, ...code.env }).flatMap(([name, value]) =>
      value === null ? [] : [[name, /^(?:PYTHON)?PATH$/.test(name) ? value : place(value)]]
    ),
  );
  const args = code.args.map(place);
  // Never a throwaway folder, for the same reason. Local code starts among its own files.
  const ownFolder = code.local && seenAt(hostCwd, views, sandbox);
  const cwd = isBare || isGranted(hostCwd) ? hostCwd : ownFolder ?? home;

  const attempts = isBare ? undefined : join(scratch.root, "attempts.log");
  if (attempts) Deno.writeTextFileSync(attempts, "");
  const { close, ...command } = await sandbox.confine({
    program: code.program,
    args,
    env,
    workspace: { ...scratch, home, cwd },
    views,
    allowNet: grants.hosts,
    log: attempts,
    inUse: {
      unwritable: writes.unwritable,
      onRefusedHost: (host) => denials.add(hostDenial(host)),
    },
  });
  if (close) resources.defer(close);
  const watch = resources.use(writes.watch());

  const hosts = hostGrantsOf(grants.hosts, [...args, ...Object.values(env)]);
  const readAttempts = async (): Promise<void> => {
    const refused = attempts ? await refusedHosts(attempts, hosts).catch(() => []) : [];
    refused.forEach((denial) => denials.add(denial));
  };
  const readErrors = (text: string): void =>
    (isBare ? [] : refusedPaths(text, cwd, reach)).forEach((denial) => denials.add(denial));
  const { pid, ...link } = startLocal({ cwd, ...command, scratch: scratch.root }, (line) => {
    log(line);
    readErrors(line);
  });
  // A container's processes do not descend from its client, so its sleep cannot be told.
  if (mode !== "docker") watch?.follow(pid);
  resources.adopt(setInterval(readAttempts, LOG_READ_MS), clearInterval);

  const spellings = [[home, "~"], [scratch.root, "/sandbox"]]
    .concat(code.installed.map((folder) => [folder, "/installed"]));
  const cleanUp = resources.move();
  return {
    link: {
      ...link,
      // The user's change just before a call must not be taken for the server's.
      ready: () => watch ? watch.settled().then(link.ready) : link.ready(),
      ended: link.ended.finally(readAttempts),
    },
    onFailure(line) {
      readErrors(errorTextOf(line));
      readAttempts();
    },
    restorePaths: (text) =>
      spellings.reduce((done, [ours, theirs]) => done.replaceAll(ours!, theirs!), text),
    [Symbol.dispose]: () => cleanUp.dispose(),
  };
}
