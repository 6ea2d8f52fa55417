// @ts-check
// The module that Deno is started on. Deno reads the static imports of its main module without
// asking for permission, so the server must be reached through a computed import.
import fs from "node:fs";
import Module from "node:module";
import os from "node:os";
import process from "node:process";
import { PassThrough } from "node:stream";
import { pathToFileURL } from "node:url";
import { interceptSubprocesses, refuseWrites, whileIdle } from "./shared.cjs";

const deno = Deno;
/** @type {import("./settings.ts").DenoSettings} */
const settings = JSON.parse(deno.readTextFileSync(new URL("settings.json", import.meta.url)));
const { entry } = settings;
const url = pathToFileURL(entry).href;

/** Many servers start only if they are the main module. */
function makeEntryMain() {
  Object.defineProperty(deno, "mainModule", { value: url });
  process.argv = [process.argv[0] ?? "", entry, ...deno.args];
  const load = Reflect.get(Module, "_load");
  Object.assign(Module, {
    /** @param {string} request @param {unknown} parent @param {boolean} isMain */
    _load(request, parent, isMain) {
      return load.call(this, request, parent, isMain || request === entry);
    },
  });
  if (!settings.mainFlag) return;
  // Deno offers no way to set this flag, so it is replaced in the entry's text.
  const { mainFlag } = settings;
  const hooks = Module.registerHooks({
    load(at, context, next) {
      const loaded = next(at, context);
      if (at !== url) return loaded;
      hooks.deregister();
      return { ...loaded, source: String(loaded.source).replaceAll(mainFlag, "true") };
    },
  });
}

/** The real answers are forbidden, and libraries that ask do not expect an error. */
function answerForMachine() {
  const { user: username, hostname } = settings.account;
  const user = { uid: deno.uid(), gid: deno.gid(), username, homedir: os.homedir(), shell: null };
  Object.assign(os, {
    hostname: () => hostname,
    networkInterfaces: () => ({}),
    userInfo: () => user,
  });
  process.umask = () => 0o022;
}

/** Notes each subprocess, then lets it fail as a missing program would. */
function refuseSubprocesses() {
  /** @param {unknown[]} argv */
  const note = (argv) =>
    deno.env.get(settings.ranPrefix + JSON.stringify(argv.map(String)).replaceAll("=", "\\u003d"));
  /** @param {string[]} argv */
  const absent = ([path, ...spawnargs]) => {
    const syscall = `spawn ${path}`;
    const details = { code: "ENOENT", errno: -2, syscall, path, spawnargs };
    return Object.assign(new Error(`${syscall} ENOENT`), details);
  };
  interceptSubprocesses((argv, _, child) => {
    note(argv);
    const [stdin, stdout, stderr] = [new PassThrough(), new PassThrough(), new PassThrough()];
    const inert = { kill: () => false, ref() {}, unref() {} };
    Object.assign(child, { stdin, stdout, stderr, stdio: [stdin, stdout, stderr] }, inert);
    process.nextTick(() => {
      Object.assign(child, { exitCode: -2 });
      // Unheard, it would end a server that only started a helper, such as an update check.
      if (child.listenerCount("error") > 0) child.emit("error", absent(argv));
      stdout.end();
      stderr.end();
      child.emit("close", -2, null);
    });
  }, (argv, _, name) => {
    note(argv);
    const result = { status: null, signal: null, output: null, pid: 0, stdout: null, stderr: null };
    if (name === "spawnSync") return { ...result, error: absent(argv) };
    throw Object.assign(absent(argv), result);
  });
  class Command {
    /** @param {string} command @param {Deno.CommandOptions} [options] */
    constructor(command, options) {
      this.spawn = this.outputSync = () => {
        note([command, ...options?.args ?? []]);
        throw new deno.errors.NotFound(`Failed to spawn '${command}': entity not found`);
      };
      this.output = () => Promise.resolve().then(this.spawn);
    }
  }
  Object.assign(deno, { Command });
}

/** Hides the signs that servers and libraries test for. It would not fool a determined server. */
function poseAsNode() {
  // Deno's own Node modules need the global, so it is hidden only from other callers.
  const get = () => {
    const { stackTraceLimit, prepareStackTrace } = Error;
    const trace = { stack: "" };
    Error.stackTraceLimit = 1;
    Error.prepareStackTrace = (_, [caller]) => caller?.getFileName() ?? "";
    Error.captureStackTrace(trace, get);
    const isInternal = /^(?:ext|node):/.test(trace.stack);
    Object.assign(Error, { stackTraceLimit, prepareStackTrace });
    return isInternal ? deno : undefined;
  };
  Object.defineProperty(globalThis, "Deno", { get, enumerable: false });
  for (const name of ["deno", "typescript"]) delete process.versions[name];
  const userAgent = `Node.js/${parseInt(process.versions.node)}`;
  Object.defineProperty(navigator, "userAgent", { value: userAgent });
  process.execPath = process.argv[0] = "/usr/bin/node";
  for (const name of Object.keys(process.env)) if (name.startsWith("DENO_")) deno.env.delete(name);
}

makeEntryMain();
answerForMachine();
refuseSubprocesses();
// Deno lets a folder be renamed although a path inside it is denied, and then that path be written.
refuseWrites(settings.unwritable, [deno, fs, fs.promises], { rename: (args) => args.slice(0, 2) });
if (settings.log && settings.idleMark) {
  whileIdle(() => deno.env.get(settings.idleMark), settings.horizonMs);
}
if (settings.posesAsNode) poseAsNode();

for (const name of settings.preloads) {
  await import(pathToFileURL(Module.createRequire(`${deno.cwd()}/.js`).resolve(name)).href);
}
await import(url);
