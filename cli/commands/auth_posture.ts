import { sortedJson } from "../../core/text/sorted_json.ts";
import {
  bindFromManifest,
  observeAuthorization,
} from "../../scanners/auth_posture/auth_posture.ts";
import { type Binding, bindToUrl } from "../../scanners/auth_posture/binding.ts";
import { postureOf } from "../../scanners/auth_posture/posture.ts";
import { SYSTEM_NETWORK } from "../../scanners/auth_posture/public_get.ts";
import { renderPosture } from "../render/auth_posture_text.ts";
import { type CommandDefinition, EXIT, oneOf, usageError } from "../runtime/command.ts";
import { keepOnly } from "../runtime/permissions.ts";
import { stdout } from "../runtime/terminal.ts";

interface Flags {
  manifest?: string;
  wwwAuthenticate?: string;
  timeoutSeconds: string;
  pretty?: boolean;
  format: "json" | "text";
}

const authPosture: CommandDefinition<Flags> = {
  examples: [
    "auth-posture https://mcp.example.com/mcp --format text",
    "auth-posture com-example-notes-1-0-0 --manifest manifest.json --pretty",
    `auth-posture https://mcp.example.com/mcp --www-authenticate 'Bearer scope="notes.read"'`,
  ],

  define(command) {
    command.argument("<server>", "an https:// endpoint, or a stable id in the manifest")
      .option("--manifest <file>", "what `mcp-trust candidates` printed")
      .option("--www-authenticate <value>", "that header of the endpoint's 401 response")
      .option("--timeout-seconds <seconds>", "for each request, from 0.1 to 10", "5")
      .option("--pretty", "indent the result")
      .addOption(oneOf("--format <format>", "text says what to fix", ["json", "text"]));
  },

  async run({ operands: [server], flags }) {
    keepOnly("read", "net");
    const seconds = Number(flags.timeoutSeconds);
    if (!(seconds >= 0.1 && seconds <= 10)) {
      throw usageError("--timeout-seconds takes a number from 0.1 to 10", "auth-posture");
    }
    const binding = bindingOf(server!, flags.manifest);
    await import("../runtime/read_ahead.ts");
    keepOnly("net");
    const now = new Date();
    const seen = await observeAuthorization(binding, {
      challenge: flags.wwwAuthenticate,
      timeoutMs: seconds * 1000,
      network: SYSTEM_NETWORK,
      clock: () => new Date(),
    });
    const posture = postureOf(binding, seen, now);
    stdout.print(
      flags.format === "text"
        ? renderPosture(posture, seen, stdout.paint)
        : sortedJson(posture, { pretty: flags.pretty, ascii: true }),
    );
    return posture.state === "metadata-ready" ? EXIT.passed : EXIT.failed;
  },
};
export default authPosture;

function bindingOf(server: string, manifest: string | undefined): Binding {
  const isUrl = server.includes("://");
  if (isUrl === (manifest !== undefined)) {
    throw usageError("Give either an https:// URL, or a stable id and --manifest", "auth-posture");
  }
  return manifest === undefined ? bindToUrl(server.trim()) : bindFromManifest(server, manifest);
}
