/**
 * A module that may give up the read permission first runs `await import(".../read_ahead.ts")`.
 *
 * Without that permission Deno loads only the code that it has read already. From source it has
 * read all of it, so this does nothing. In a bundle it has read only what has run, and
 * tasks/bundle.ts points that import at a list of all that the module can come to load.
 *
 * @module
 */
export {};
