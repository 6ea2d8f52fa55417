// @ts-check
// What the hooks for Node and for Deno have in common.
const children = require("node:child_process");
const fs = require("node:fs");
const { syncBuiltinESMExports } = require("node:module");
const { basename, dirname, join, resolve, sep } = require("node:path");
const process = require("node:process");
const { setInterval } = require("node:timers");
const { fileURLToPath } = require("node:url");

const HEARTBEAT_MS = 15;
const STANDARD_STREAMS = 3;

/**
 * Puts a function in front of every way to start a subprocess.
 *
 * @param {(argv: string[], proceed: () => unknown, child: children.ChildProcess) => unknown} onSpawn
 * @param {(argv: string[], proceed: () => unknown, name: string) => unknown} onSync
 */
exports.interceptSubprocesses = (onSpawn, onSync) => {
  const prototype = children.ChildProcess.prototype;
  const spawn = Reflect.get(prototype, "spawn");
  Object.assign(prototype, {
    /** @this {children.ChildProcess} @param {{ file: string, args?: string[] }} options */
    spawn(options) {
      const argv = [options.file, ...(options.args ?? []).slice(1)].map(String);
      return onSpawn(argv, () => spawn.call(this, options), this);
    },
  });
  for (const name of ["spawnSync", "execFileSync", "execSync"]) {
    const original = Reflect.get(children, name);
    /** @param {string} command @param {({ shell?: unknown } | undefined)[]} rest */
    const intercepted = (command, ...rest) => {
      const words = [command, ...Array.isArray(rest[0]) ? rest[0] : []].map(String);
      const inShell = name === "execSync" || rest.some((options) => options?.shell);
      const argv = inShell ? ["/bin/sh", "-c", words.join(" ")] : words;
      return onSync(argv, () => original(command, ...rest), name);
    };
    Reflect.set(children, name, intercepted);
  }
  syncBuiltinESMExports();
};

/**
 * Refuses changes to protected paths that the sandbox cannot refuse itself. It runs in the server's
 * process, so it stops a tool that is told to make one, and not a server that sets out to.
 *
 * @param {string[]} unwritable
 * @param {object[]} owners The modules whose functions are replaced.
 * @param {Record<string, (args: unknown[]) => unknown[]>} writes The paths that each function changes.
 */
exports.refuseWrites = (unwritable, owners, writes) => {
  // Some disks ignore letter case.
  const folded = (/** @type {string} */ path) => (path + sep).toLowerCase();
  const starts = unwritable.map(folded);
  /** @param {unknown} given @param {boolean} isMoved Moving a folder moves what it holds. */
  const isRefused = (given, isMoved) => {
    if (typeof given === "number") return false;
    const path = folded(
      realPathOf(resolve(given instanceof URL ? fileURLToPath(given) : `${given}`)),
    );
    return starts.some((one) => path.startsWith(one) || (isMoved && one.startsWith(path)));
  };
  for (const owner of starts.length > 0 ? owners : []) {
    for (const [call, pathsIn] of Object.entries(writes)) {
      for (const name of [call, `${call}Sync`].filter((name) => name in owner)) {
        const guarded = new Proxy(Reflect.get(owner, name), {
          apply(original, self, args) {
            const path = pathsIn(args).find((one) => isRefused(one, call === "rename"));
            if (path === undefined) return Reflect.apply(original, self, args);
            const message = `EROFS: mcp-trust protects this path, ${call} '${path}'`;
            const error = Object.assign(new Error(message), { code: "EROFS" });
            if (name !== call) throw error;
            const callback = args.at(-1);
            if (typeof callback !== "function") return Promise.reject(error);
            queueMicrotask(() => callback(error));
          },
        });
        Reflect.set(owner, name, guarded);
      }
    }
  }
  syncBuiltinESMExports();
};

/** With the links followed in as much of it as exists. @param {string} path @returns {string} */
function realPathOf(path) {
  try {
    return fs.realpathSync.native(path);
  } catch {
    return dirname(path) === path ? path : join(realPathOf(dirname(path)), basename(path));
  }
}

/**
 * Calls `report` again and again while the process waits for nothing but its standard input.
 *
 * @param {() => void} report
 * @param {number} horizonMs An unreferenced timer longer than this is not waited for.
 */
exports.whileIdle = (report, horizonMs) => {
  /** The runtime does not list these as active, yet they fire. @type {Set<object>} */
  const unreferenced = new Set();
  const heartbeat = setInterval(() => {
    for (const timer of unreferenced) {
      if (Reflect.get(timer, "_destroyed")) unreferenced.delete(timer);
    }
    const active = process.getActiveResourcesInfo?.() ?? ["unknown"];
    const onlyStreams = active.length <= STANDARD_STREAMS &&
      active.every((kind) => kind === "PipeWrap");
    if (onlyStreams && unreferenced.size === 0) report();
  }, HEARTBEAT_MS).unref();

  const prototype = Object.getPrototypeOf(heartbeat);
  const { unref } = prototype;
  prototype.unref = function () {
    if (this._idleTimeout <= horizonMs) unreferenced.add(this);
    return unref.call(this);
  };
};
