import { isObject, type JsonObject } from "../../../core/json.ts";
import { LIMITS } from "../../../core/limits.ts";
import type { Judge, Objection } from "./judge.ts";
import type { OwnRequests } from "./own_requests.ts";

/** The tools are listed before each call. Only a program calls faster than this, and shares lists. */
const RELIST = { burst: 10, everyMs: 250 };

/** Knows which tools may be called, from the host's lists and from lists of its own. */
export class ToolWatch {
  /** Whether the server has listed its tools since it started or announced a change. */
  isCurrent = false;
  readonly #seen = new Map<string, Objection>();
  #listing: Promise<void> | undefined;
  #budgetSpentUntil = 0;

  constructor(private readonly judge: Judge, private readonly requests: OwnRequests) {}

  /** Judges one page of a list. A name that is listed twice is hidden if either tool is. */
  keepOf(tools: unknown[]): boolean[] {
    const nameOf = (tool: unknown): string => String(isObject(tool) ? tool.name : "");
    const page = new Map<string, Objection>();
    for (const tool of tools) {
      const objection = this.judge.listed("tools", tool);
      page.set(nameOf(tool), page.get(nameOf(tool)) ?? objection);
    }
    for (const [name, objection] of page) {
      const hasRoom = this.#seen.size < LIMITS.listItems || this.#seen.has(name);
      if (hasRoom || this.judge.unlistedTool(name) !== null) this.#seen.set(name, objection);
    }
    return tools.map((tool) => !page.get(nameOf(tool)));
  }

  /** Null for a tool that neither the server's lists nor the pin know. */
  objectionTo(name: string): Objection | null {
    if (this.#seen.has(name)) return this.#seen.get(name);
    const objection = this.judge.unlistedTool(name);
    if (this.isCurrent || objection !== undefined) return objection;
    return "The server did not list its tools, so they could not be compared with the pin.";
  }

  /** The list that a call must wait for, if any, since a server need not announce a change. */
  beforeCall(meta: JsonObject | undefined): Promise<void> | undefined {
    if (this.#listing) return this.#listing;
    const now = performance.now();
    const spentUntil = Math.max(this.#budgetSpentUntil, now) + RELIST.everyMs;
    if (spentUntil - now <= RELIST.burst * RELIST.everyMs) this.#budgetSpentUntil = spentUntil;
    else if (this.isCurrent) return undefined;
    return this.#listing = this.#readPages(meta).finally(() => this.#listing = undefined);
  }

  async #readPages(meta: JsonObject | undefined): Promise<void> {
    const cursors = new Set<unknown>([undefined]);
    for (const cursor of cursors) {
      const page = await this.requests.ask("tools/list", { cursor }, meta);
      if (!Array.isArray(page?.tools) || cursors.size > LIMITS.listPages) return;
      this.keepOf(page.tools);
      cursors.add(page.nextCursor ?? undefined);
    }
    this.isCurrent = true;
  }
}
