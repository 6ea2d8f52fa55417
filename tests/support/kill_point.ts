// Preloaded into the CLI. Counts its changes to files and databases, and sends the process SIGKILL
// at the one numbered KILL_AT. A write is left half done.
import { writeSync } from "node:fs";
import { DatabaseSync, StatementSync } from "node:sqlite";

const killAt = Number(Deno.env.get("KILL_AT"));
let changes = 0;

function count(owner: object, name: string) {
  const original = Reflect.get(owner, name);
  Reflect.set(owner, name, function (this: unknown, ...args: string[]) {
    if (++changes === killAt) {
      if (name.startsWith("write")) {
        original.call(this, args[0], args[1].slice(0, args[1].length / 2), args[2]);
      }
      Deno.kill(Deno.pid, "SIGKILL");
    }
    return original.apply(this, args);
  });
}

for (const name of ["writeFile", "writeTextFile", "rename", "link", "remove", "chmod"]) {
  count(Deno, `${name}Sync`);
}
count(Deno, "rename");
// What another program writes, as git does, lies between two starts.
count(Deno.Command.prototype, "spawn");
count(DatabaseSync.prototype, "exec");
count(StatementSync.prototype, "run");
addEventListener("unload", () => writeSync(2, `changes: ${changes}`));
