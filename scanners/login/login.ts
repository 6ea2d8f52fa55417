/**
 * Signs in to a remote server by MCP's authorization flow, and keeps the tokens.
 *
 * `logIn` finds the issuer (discovery.ts), chooses scopes (scopes.ts), waits for the browser
 * (redirect.ts), gets tokens (tokens.ts) and keeps them (store.ts) under the server's URL
 * (endpoint.ts). address_guard.ts judges each URL on the way. Other commands use only access.ts.
 *
 * @module
 */
import { registerClient, startAuthorization } from "@modelcontextprotocol/client";
import { InputError } from "../../core/errors.ts";
import { LIMITS } from "../../core/limits.ts";
import { formatDuration } from "../../core/text/duration.ts";
import { connectRemote } from "../../mcp/client/connection.ts";
import { settlesWithin } from "../system/signals.ts";
import { LoginAccess } from "./access.ts";
import { guardedFetch, isSecure, requireAllowed } from "./address_guard.ts";
import { discover, type Discovered, OPERATOR_HINT } from "./discovery.ts";
import { loginFileOf, shownEndpoint } from "./endpoint.ts";
import { failing, LoginFailure, quoted } from "./failure.ts";
import { type LoginSummary, summaryOf } from "./logins.ts";
import { codeIn, listenForRedirect, type RedirectListener } from "./redirect.ts";
import { leastScopes, scopesIn, widerScopes, withRefresh } from "./scopes.ts";
import { lockLogin, type Login, type Registration, writeLogin } from "./store.ts";
import { redeem, renew } from "./tokens.ts";

const MOST_ROUNDS = 3;
const CLIENT_HINT = "Register a client with the issuer, and give --client-id and --redirect-uri.";

export interface LoginOptions {
  /** Exactly these scopes, in place of the least that lists tools. */
  scope?: string;
  issuer?: string;
  clientId?: string;
  clientSecret?: string;
  /** Log in as the client itself, with no user. */
  clientCredentials?: boolean;
  redirectUri?: string;
  /** How long the user has in the browser. */
  timeoutMs: number;
  /** Sends the user to the issuer. */
  authorize(url: URL, scopes: string[]): void;
  /** Lines that the user types, for a browser that cannot reach this machine. */
  pasted?: AsyncIterable<string>;
}

/** Nothing is stored unless the server accepts the token. Throws a `LoginFailure` otherwise. */
export async function logIn(url: string, options: LoginOptions): Promise<LoginSummary> {
  const server = secureUrl(url, "the server's URL");
  if (options.issuer) secureUrl(options.issuer, "--issuer");
  const challenge = await challengeTo(url);
  const found = await discover(server, challenge?.resourceMetadataUrl, options.issuer);
  await using listener = options.clientCredentials
    ? undefined
    : listenForRedirect(options.redirectUri, options.pasted);

  const isChosen = options.scope !== undefined;
  let scopes = isChosen ? scopesIn(options.scope) : leastScopes(challenge?.scope, found.scopes);
  for (let round = 1;; round++) {
    const login = listener ? await askUser(url, found, scopes, listener, options) : await renew(
      registrationOf(url, found, scopes, "client_credentials", givenClient(options)!),
      "Check --client-id, --scope and MCP_TRUST_CLIENT_SECRET.",
    );
    const refused = await challengeTo(url, login);
    if (!refused) {
      using _alone = await lockLogin(loginFileOf(url));
      writeLogin(loginFileOf(url), login);
      return summaryOf(login);
    }
    const wider = widerScopes(scopes, refused.scope, found.scopes);
    if (!wider || isChosen || round === MOST_ROUNDS) {
      throw new LoginFailure(
        "The server does not list its tools for the token that its issuer gave",
        wider && refused.scope
          ? `It asks for the scope ${quoted(refused.scope)}. Add that to --scope.`
          : "Check that your account may use it, or name other scopes with --scope.",
      );
    }
    scopes = wider;
  }
}

export function secureUrl(text: string, what: string): URL {
  const url = URL.parse(text);
  if (url && isSecure(url) && !url.username && !url.password) return url;
  // It is not quoted, since it may hold a key.
  throw new InputError(
    `Cannot use ${what}: a login needs https://, or http:// on this machine, and no password in it`,
    "Give one such as https://mcp.example.com/mcp.",
  );
}

/** Asks for the tools, and returns the server's challenge if it refuses. */
async function challengeTo(url: string, login?: Login): Promise<LoginAccess["challenge"]> {
  const access = new LoginAccess(url, login);
  const timeoutMs = LIMITS.connectMs;
  const signal = AbortSignal.timeout(timeoutMs);
  try {
    await using connection = await connectRemote(
      { kind: "remote", url, headers: {} },
      { signal, timeoutMs, access, outputBytes: LIMITS.outputBytes },
    );
    await connection.request("tools/list", undefined, signal);
  } catch {
    // Any other failure is for a scan to report: it says nothing of the token.
    return access.challenge;
  }
}

async function askUser(
  url: string,
  found: Discovered,
  least: string[],
  listener: RedirectListener,
  options: LoginOptions,
): Promise<Login> {
  const { issuer: metadata, resource, namedOrigins } = found;
  // The SDK goes on when the list is absent, and the specification says to stop.
  if (!metadata.code_challenge_methods_supported?.includes("S256")) {
    throw new LoginFailure("The issuer does not say that it supports PKCE (S256)", OPERATOR_HINT);
  }
  for (const endpoint of [metadata.authorization_endpoint, metadata.token_endpoint]) {
    await requireAllowed(new URL(endpoint), namedOrigins);
  }
  const scopes = withRefresh(least, metadata.scopes_supported);
  const client = givenClient(options) ?? await register(found, scopes, listener.uri);
  const registration = registrationOf(url, found, scopes, "authorization_code", client);
  const state = crypto.randomUUID();
  const { authorizationUrl, codeVerifier } = await startAuthorization(metadata.issuer, {
    metadata,
    clientInformation: client,
    redirectUrl: listener.uri,
    scope: registration.scope,
    state,
    resource,
  }).catch(failing("Cannot start the sign-in", OPERATOR_HINT));

  const redirect = listener.next();
  options.authorize(authorizationUrl, scopes);
  if (!await settlesWithin(redirect.catch(() => {}), options.timeoutMs)) {
    throw new LoginFailure(
      `The sign-in was not finished in ${formatDuration(options.timeoutMs)}`,
      "Log in again. If the browser is on another machine, add --no-browser.",
    );
  }
  const code = codeIn(await redirect, state, metadata);
  return await redeem(registration, { ...code, codeVerifier, redirectUri: listener.uri });
}

function givenClient({ clientId, clientSecret }: LoginOptions): Login["client"] | undefined {
  return clientId ? { client_id: clientId, client_secret: clientSecret } : undefined;
}

async function register(
  { issuer: metadata, namedOrigins }: Discovered,
  scopes: string[],
  redirectUri: string,
): Promise<Login["client"]> {
  if (!metadata.registration_endpoint) {
    throw new LoginFailure("The issuer does not let a client register itself", CLIENT_HINT);
  }
  const refreshes = metadata.grant_types_supported?.includes("refresh_token") ?? true;
  const isPublic = metadata.token_endpoint_auth_methods_supported?.includes("none") ?? true;
  return await registerClient(metadata.issuer, {
    metadata,
    clientMetadata: {
      client_name: "mcp-trust",
      application_type: "native",
      redirect_uris: [redirectUri],
      grant_types: ["authorization_code", ...refreshes ? ["refresh_token"] : []],
      response_types: ["code"],
      token_endpoint_auth_method: isPublic ? "none" : undefined,
    },
    scope: scopes.join(" ") || undefined,
    fetchFn: guardedFetch(namedOrigins),
  }).catch(failing("Cannot register with the issuer", CLIENT_HINT));
}

function registrationOf(
  url: string,
  { resource, issuer, namedOrigins }: Discovered,
  scopes: string[],
  grant: Login["grant"],
  client: Login["client"],
): Registration {
  return {
    format_version: 1,
    url: shownEndpoint(url),
    resource,
    issuer,
    named_origins: namedOrigins,
    grant,
    client,
    scope: scopes.join(" ") || undefined,
  };
}
