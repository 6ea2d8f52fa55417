/**
 * The module that Deno is started on. Deno reads the static imports of its main module without
 * asking for permission, so the server must be reached through a computed import.
 */
export function denoBootstrap(entry: string): string {
  return `
import Module from "node:module";
import process from "node:process";
import { pathToFileURL } from "node:url";

const entry = ${JSON.stringify(entry)};
const url = pathToFileURL(entry).href;

// Many servers start only if they are the main module.
Object.defineProperty(Deno, "mainModule", { value: url });
process.argv = [process.argv[0], entry, ...Deno.args];
const load = Module._load;
Module._load = function (request, parent, isMain) {
  return load.call(this, request, parent, isMain || request === entry);
};

await import(url);
`;
}
