// One file for each login, which only the user can read.
import { join } from "node:path";
import { z } from "zod";
import { InputError } from "../../core/errors.ts";
import { causeOf, readText, statOf, writeAtomically } from "../system/files.ts";
import { loginsFolder } from "../system/logins_folder.ts";
import { IS_WINDOWS } from "../system/machine.ts";
import { removeDraftsOf } from "../system/plain_file.ts";

const loginSchema = z.object({
  format_version: z.literal(1),
  /** For display. The file's name is what ties it to an endpoint. */
  url: z.url(),
  resource: z.string(),
  /** As it was at sign-in, so that the server cannot redirect a refresh later. */
  issuer: z.object({
    issuer: z.string(),
    authorization_endpoint: z.string(),
    response_types_supported: z.array(z.string()),
    token_endpoint: z.string(),
    token_endpoint_auth_methods_supported: z.array(z.string()).optional(),
    revocation_endpoint: z.string().optional(),
  }),
  /** The URLs that the user typed, whose hosts may have a private address. */
  named_origins: z.array(z.url()),
  grant: z.enum(["authorization_code", "client_credentials"]),
  client: z.object({
    client_id: z.string(),
    client_secret: z.string().optional(),
    token_endpoint_auth_method: z.string().optional(),
  }),
  scope: z.string().optional(),
  access_token: z.string(),
  refresh_token: z.string().optional(),
  /** When to stop using the access token, a little before it expires. */
  renew_at: z.iso.datetime().optional(),
});

export type Login = z.infer<typeof loginSchema>;
/** All that a token request takes. */
export type Registration = Omit<Login, "access_token" | "refresh_token" | "renew_at">;

export function readLogin(file: string): Login | undefined {
  if (!statOf(file)) return undefined;
  const text = readText(file);
  try {
    return loginSchema.parse(JSON.parse(text));
  } catch {
    // A parser's message would quote the tokens.
    throw new InputError(
      `Cannot read the login "${file}": it is damaged, or from a later release`,
      "Run `mcp-trust login URL` again, or delete the file.",
    );
  }
}

/** Call it only while holding `lockLogin`. */
export function writeLogin(file: string, login: Login): void {
  writeAtomically(file, `${JSON.stringify(loginSchema.parse(login), null, 2)}\n`, 0o600);
}

export function loginFiles(): string[] {
  return filesLike(/^\w+\.json$/);
}

/** A `login` that was killed can leave its tokens in a draft, with no login beside it. */
export async function removeLoginDrafts(): Promise<void> {
  for (const lock of filesLike(/^\w+\.json\.lock$/)) {
    using _alone = await lockLogin(lock.slice(0, -".lock".length));
  }
}

function filesLike(pattern: RegExp): string[] {
  const folder = loginsFolder();
  return (statOf(folder) ? [...Deno.readDirSync(folder)] : [])
    .filter(({ name }) => pattern.test(name)).map(({ name }) => join(folder, name));
}

/**
 * Waits until nobody else is changing this login. Unlike `lockBeside` it does not block, since it is
 * held across a request while other servers are being scanned.
 */
export async function lockLogin(file: string): Promise<Disposable> {
  try {
    Deno.mkdirSync(loginsFolder(), { recursive: true });
    if (!IS_WINDOWS) Deno.chmodSync(loginsFolder(), 0o700);
    const holder = Deno.openSync(`${file}.lock`, { write: true, create: true, mode: 0o600 });
    await holder.lock(true);
    removeDraftsOf(file);
    return holder;
  } catch (error) {
    throw new InputError(`Cannot write "${file}": ${causeOf(error)}`, "Check its folder.");
  }
}
