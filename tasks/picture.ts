// Draws docs/tour.svg from what scan, audit and protect print for the reference servers.
// It needs the package registries, uv, bubblewrap and util-linux's `script`, for a terminal.
import { dirname, join } from "node:path";
import { quote } from "shell-quote";
import { writeAtomically } from "../scanners/system/files.ts";
import { homeFolder } from "../scanners/system/machine.ts";
import { createScratch } from "../scanners/system/scratch.ts";
import { bundleInto } from "./bundle.ts";

const FILESYSTEM = "@modelcontextprotocol/server-filesystem";
const CONFIGS = {
  ".claude.json": {
    notes: { command: "npx", args: ["-y", FILESYSTEM, "~/notes"] },
    fetch: { command: "uvx", args: ["mcp-server-fetch"] },
  },
  ".cursor/mcp.json": { time: { command: "uvx", args: ["mcp-server-time"] } },
};
/** Each command, and the paragraphs of its output that are shown. */
const STEPS: [args: string[], shown: RegExp][] = [
  [["scan", `npm:${FILESYSTEM}`, "--arg", "/tmp"], /^Grade /],
  [["audit"], /^SERVER |hygiene\[leak-path\]/],
  [["protect"], /^~|^Nothing was changed/],
];

// deno-lint-ignore no-control-regex
const COLOUR = /\x1b\[(\d+)m/g;
const STYLES: Record<string, string> = {
  1: 'font-weight="bold" fill="#fff"',
  2: 'fill="#8b949e"',
  31: 'fill="#ff7b72"',
  32: 'fill="#7ee787"',
  33: 'fill="#e3b341"',
  35: 'fill="#d2a8ff"',
  36: 'fill="#79c0ff"',
};
const [WIDTH, MARGIN, LINE_HEIGHT] = [720, 20, 19];

async function printedBy(program: string, args: string[], home: string): Promise<string> {
  const env = Object.fromEntries(
    Object.entries(Deno.env.toObject()).filter(([name]) => !/^(?:NO_COLOR$|XDG_)/.test(name)),
  );
  const line = quote([Deno.execPath(), "run", "-A", "--no-config", program, ...args]);
  const { success, stdout } = await new Deno.Command("script", {
    args: ["--quiet", "--return", "--command", `${line} 2>/dev/null`, "/dev/null"],
    env: { NPM_CONFIG_USERCONFIG: join(homeFolder(), ".npmrc"), ...env, HOME: home },
    clearEnv: true,
    cwd: home,
  }).output();
  const text = new TextDecoder().decode(stdout).replaceAll("\r", "").trim();
  if (!success) throw new Error(`${args[0]} failed:\n${text}`);
  return text;
}

/** The chosen paragraphs, with a mark wherever others are left out. */
function excerptOf(text: string, shown: RegExp): string {
  const gap = "\x1b[2m…\x1b[0m";
  const kept = text.split("\n\n").map((one) => shown.test(one.replace(COLOUR, "")) ? one : gap);
  return kept.filter((one, at) => one !== gap || kept[at - 1] !== gap)
    .reduce((all, one, at, parts) =>
      all + ([one, parts[at - 1]].includes(gap) ? "\n" : "\n\n") + one
    );
}

function svgOf(text: string): string {
  let open: string[] = [];
  const spanOf = (part: string, at: number): string => {
    if (at % 2 === 0) return part && `<tspan ${STYLES[open.at(-1)!] ?? ""}>${part}</tspan>`;
    open = part === "0" ? [] : [...open, part];
    return "";
  };
  const lines = text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").split("\n").map((line, at) =>
    `<text x="${MARGIN}" y="${MARGIN + (at + 0.75) * LINE_HEIGHT}" xml:space="preserve">${
      line.split(COLOUR).map(spanOf).join("")
    }</text>`
  );
  const height = 2 * MARGIN + lines.length * LINE_HEIGHT;
  return `<svg xmlns="http://www.w3.org/2000/svg" width="${WIDTH}" height="${height}" viewBox="0 0 ${WIDTH} ${height}" font-family="ui-monospace, Menlo, Consolas, 'DejaVu Sans Mono', monospace" font-size="14" fill="#d0d7de">
<rect width="100%" height="100%" rx="8" fill="#0d1117"/>
${lines.join("\n")}
</svg>
`;
}

using built = createScratch();
using home = createScratch();
await bundleInto(built.path);
Deno.mkdirSync(join(home.path, "notes"));
for (const [name, mcpServers] of Object.entries(CONFIGS)) {
  writeAtomically(join(home.path, name), JSON.stringify({ mcpServers }, null, 2));
}
const screens: string[] = [];
for (const [args, shown] of STEPS) {
  const printed = excerptOf(await printedBy(join(built.path, "mod.js"), args, home.path), shown);
  if (printed.includes(home.path)) throw new Error(`${args[0]} names this machine's paths`);
  screens.push(`\x1b[32m$\x1b[0m \x1b[1mmcp-trust ${args.join(" ")}\x1b[0m\n${printed}`);
}
writeAtomically(join(dirname(import.meta.dirname!), "docs/tour.svg"), svgOf(screens.join("\n\n")));
