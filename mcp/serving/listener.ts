import {
  localhostAllowedHostnames,
  localhostAllowedOrigins,
  validateHostHeader,
  validateOriginHeader,
} from "@modelcontextprotocol/server";

export const LOOPBACK = "127.0.0.1";

/** A server that is accepting clients. */
export interface Listener extends AsyncDisposable {
  /** Null on stdio. */
  url: string | null;
  /** Settles when no client can come any more. */
  finished: Promise<void>;
}

type Header = string | null | undefined;

/**
 * Whether a request comes from this machine's own programs or pages. Any website can make a
 * browser call loopback: its Origin gives that away, and its Host gives away DNS rebinding.
 */
export function isLocalRequest(host: Header, origin: Header): boolean {
  return validateHostHeader(host, localhostAllowedHostnames()).ok &&
    validateOriginHeader(origin, localhostAllowedOrigins()).ok;
}

export const NOT_LOCAL = "Refused: the Host or Origin header does not name this machine.";
