// Lists and ends the logins that are stored.
import { InputError } from "../../core/errors.ts";
import { removeTree } from "../system/files.ts";
import { hasLogin, loginFileOf, shownEndpoint } from "./endpoint.ts";
import { scopesIn } from "./scopes.ts";
import { lockLogin, type Login, loginFiles, readLogin, removeLoginDrafts } from "./store.ts";
import { isRenewable, revoke } from "./tokens.ts";

/** What may be shown of a login. */
export interface LoginSummary {
  url: string;
  issuer: string;
  scopes: string[];
  /** False if it ends when its access token does. */
  renews: boolean;
}

export function summaryOf(login: Login): LoginSummary {
  const { url, issuer: { issuer }, scope } = login;
  return { url, issuer, scopes: scopesIn(scope), renews: isRenewable(login) };
}

export function listLogins(): LoginSummary[] {
  return loginFiles().flatMap((file) => readLogin(file) ?? []).map(summaryOf)
    .sort((a, b) => a.url < b.url ? -1 : 1);
}

/** Deletes the login of one server, or all. It goes even if it is damaged or cannot be revoked. */
export async function logOut(url?: string): Promise<{ url: string; revoked: boolean }[]> {
  await removeLoginDrafts();
  if (url !== undefined && !hasLogin(url)) {
    throw new InputError("There is no login for that URL", "See `mcp-trust login --list`.");
  }
  return await Promise.all((url ? [loginFileOf(url)] : loginFiles()).map(async (file) => {
    using _alone = await lockLogin(file);
    const login = await Promise.try(readLogin, file).catch(() => undefined);
    removeTree(file);
    const revoked = login !== undefined && await revoke(login);
    return { url: login?.url ?? (url ? shownEndpoint(url) : file), revoked };
  }));
}
