/** The version in deno.json, which `deno pack` leaves out of a package. A test keeps them equal. */
export const VERSION = "0.1.0";
