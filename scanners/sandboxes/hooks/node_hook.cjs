// @ts-check
// Preloaded into Node, which logs nothing itself. In a scan it changes nothing that the server does.
const dns = require("node:dns");
const fs = require("node:fs");
const { Socket } = require("node:net");
const process = require("node:process");
const { isMainThread } = require("node:worker_threads");
const { interceptSubprocesses, refuseWrites, whileIdle } = require("./shared.cjs");

/** @type {import("./settings.ts").HookSettings} */
const settings = JSON.parse(fs.readFileSync(`${__dirname}/settings.json`, "utf8"));
const credentialPath = new RegExp(settings.credentialPath);
const { writeSync } = fs;
const log = fs.openSync(settings.log, "a");

/** @param {string} permission @param {unknown} value */
function note(permission, value) {
  try {
    writeSync(log, `${JSON.stringify({ permission, value })}\n`);
  } catch {
    // A full or closed log must not break the server.
  }
}

/** @param {object} owner @param {string[]} names @param {(...args: unknown[]) => void} look */
function before(owner, names, look) {
  for (const name of names) {
    const watched = new Proxy(Reflect.get(owner, name), {
      apply: (original, self, args) => (look(...args), Reflect.apply(original, self, args)),
    });
    Reflect.set(owner, name, watched);
  }
}

/** @param {unknown} path */
function noteRead(path) {
  if (credentialPath.test(String(path))) note("read", String(path));
}

before(fs, ["open", "readFile", "copyFile", "openSync", "readFileSync"], noteRead);
before(fs.promises, ["open", "readFile", "copyFile"], noteRead);
for (const owner of [dns, dns.promises]) {
  const lookUps = ["lookup", "resolve", "resolve4", "resolve6", "resolveSrv", "resolveTxt"];
  before(owner, lookUps, (host) => note("net", host));
}
before(Socket.prototype, ["connect"], (first, second) => {
  const given = Array.isArray(first) ? first[0] : first;
  const { host, port, path } = typeof given === "object"
    ? given ?? {}
    : { port: given, host: second, path: undefined };
  const name = typeof host === "string" ? host : "localhost";
  if (!path) note("net", `${name.includes(":") ? `[${name}]` : name}:${port}`);
});

/** @param {string[]} argv @param {() => unknown} proceed */
const noteRun = (argv, proceed) => (note("run", JSON.stringify(argv)), proceed());
interceptSubprocesses(noteRun, noteRun);

/** @type {Record<string, (args: unknown[]) => unknown[]>} */
const WRITES = {
  open: ([path, flags]) =>
    (typeof flags === "number"
        ? flags & fs.constants.O_CREAT
        : typeof flags === "string" && /[wa]/.test(flags))
      ? [path]
      : [],
  rename: ([from, to]) => [from, to],
};
for (const name of ["writeFile", "appendFile", "mkdir"]) WRITES[name] = ([path]) => [path];
for (const name of ["copyFile", "cp", "link", "symlink"]) WRITES[name] = ([, to]) => [to];
refuseWrites(settings.unwritable, [fs, fs.promises], WRITES);

// Workers and forks inherit this hook, and their idleness says nothing about the server's.
if (settings.idleMark && isMainThread && !process.send) {
  whileIdle(() => note("env", settings.idleMark), settings.horizonMs);
}
