// How a command reaches a remote server: with the user's login, if there is one for that very URL.
import { computeScopeUnion, extractWWWAuthenticateParams } from "@modelcontextprotocol/client";
import { CouldNotCheck, InputError } from "../../core/errors.ts";
import type { RemoteSource } from "../../core/targets/target.ts";
import { redactor } from "../../core/text/secrets.ts";
import { type Access, addressOf } from "../../mcp/client/remote_transport.ts";
import { hasLogin, loginCommand, loginFileOf } from "./endpoint.ts";
import { LoginFailure } from "./failure.ts";
import { lockLogin, type Login, readLogin, writeLogin } from "./store.ts";
import { isRenewable, renew } from "./tokens.ts";

/** A front end may pass a request, and its token, to the host or path that these name. */
const ROUTING_HEADER = /^(?:host|forwarded|x-(?:host|forwarded-.*|(?:original|rewrite)-.*))$/;
const FOR_A_KEY = " If it takes an API key, give that with --header to `scan`, `pin` or `run`.";
/** Hiding a shorter token would garble messages. */
const SHORTEST_HIDDEN = 12;

/** @param anonymous Leave the user's login unused, as a scan for a public catalog must. */
export function accessTo(remote: RemoteSource, anonymous: boolean = false): Access {
  const names = [...addressOf(remote).headers.keys()];
  const obstacle = names.find((name) => name === "authorization" || ROUTING_HEADER.test(name));
  const advice = anonymous
    ? "A catalog lists only what a server shows to everyone."
    : obstacle === "authorization"
    ? `Check the Authorization header, or leave it out and run \`${loginCommand(remote.url)}\`.`
    : obstacle && `No login is used beside the header ${obstacle}, which could send it elsewhere.`;
  return new LoginAccess(remote.url, advice ? undefined : "stored", advice);
}

export class LoginAccess implements Access {
  refusal?: CouldNotCheck;
  /** What the last 401 or 403 said. */
  challenge?: ReturnType<typeof extractWWWAuthenticateParams>;
  readonly #tokens = new Set<string>();
  #redact = redactor([]);
  #renewing?: Promise<Login>;

  constructor(
    private readonly url: string,
    /** One that is not stored yet, the one that is, or none. */
    private readonly login: Login | "stored" | undefined,
    /** What to do about a refusal, where logging in would not help. */
    private readonly advice?: string,
  ) {}

  redact(text: string): string {
    return this.#redact(text);
  }

  async fetch(url: string | URL, init?: RequestInit): Promise<Response> {
    try {
      return await this.#fetch(url, init);
    } catch (error) {
      if (error instanceof CouldNotCheck) this.refusal = error;
      if (!(error instanceof InputError)) throw error;
      throw this.refusal = new LoginFailure(error.message, error.hint!);
    }
  }

  async #fetch(url: string | URL, init?: RequestInit): Promise<Response> {
    // Read for each request, so that a guard that runs for days follows `login` and `logout`.
    let login = this.login !== "stored"
      ? this.login
      : hasLogin(this.url)
      ? readLogin(loginFileOf(this.url))
      : undefined;
    if (new URL(url).origin !== new URL(this.url).origin) login = undefined;
    const mayRenew = this.login === "stored" && login && isRenewable(login);
    const isDue = mayRenew && Date.parse(login!.renew_at ?? "") <= Date.now();
    if (isDue) login = await this.#renewed(login!);
    let response = await this.#send(url, init, login);
    if (response.status === 401 && mayRenew && !isDue) {
      await response.body?.cancel();
      response = await this.#send(url, init, login = await this.#renewed(login!));
    }
    if (response.status === 401 || response.status === 403) this.#noteRefusal(response, login);
    return response;
  }

  #send(url: string | URL, init: RequestInit | undefined, login?: Login): Promise<Response> {
    if (!login) return fetch(url, init);
    const token = login.access_token;
    if (token.length >= SHORTEST_HIDDEN && !this.#tokens.has(token)) {
      this.#tokens.add(token).add(token.replaceAll("/", "\\/"));
      this.#redact = redactor([...this.#tokens]);
    }
    const headers = new Headers(init?.headers);
    headers.set("authorization", `Bearer ${token}`);
    return fetch(url, { ...init, headers, redirect: "manual" });
  }

  /** A refresh token may be good only once, so whoever comes second takes the first one's result. */
  #renewed(stale: Login): Promise<Login> {
    return this.#renewing ??= (async () => {
      const file = loginFileOf(this.url);
      using _alone = await lockLogin(file);
      const hint = `Run \`${loginCommand(this.url)}\`.`;
      const stored = readLogin(file);
      if (!stored) throw new LoginFailure("You have logged out of it", hint);
      if (stored.access_token !== stale.access_token) return stored;
      const renewed = await renew(stored, hint);
      writeLogin(file, renewed);
      return renewed;
    })().finally(() => this.#renewing = undefined);
  }

  #noteRefusal(response: Response, login?: Login): void {
    const { error, scope } = this.challenge = extractWWWAuthenticateParams(response);
    const answer = `It answered HTTP ${response.status}`;
    // The scope is the server's text, and goes into a command that the user may paste.
    const wanted = login && error === "insufficient_scope" &&
      /^[\w:./ -]{1,300}$/.test(scope ?? "");
    const options = wanted ? ["--scope", computeScopeUnion(login.scope, scope)!] : [];
    this.refusal = new LoginFailure(
      wanted ? `${answer}: your login lacks a scope` : login ? `${answer} to your login` : answer,
      this.advice ?? `Run \`${loginCommand(this.url, ...options)}\`.${login ? "" : FOR_A_KEY}`,
    );
  }
}
