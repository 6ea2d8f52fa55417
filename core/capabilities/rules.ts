import type { JsonObject } from "../json.ts";
import type { CapabilityKind } from "../model.ts";
import type { Rule } from "../rule.ts";

/** What a finding says of a capability. The classifier decides which tools have it. */
export interface CapabilityRule extends Rule {
  kind: "capability";
  capability: CapabilityKind;
}

/** An example: a tool that takes these strings. */
export function taking(name: string, description: string, ...parameters: string[]): JsonObject {
  const properties = Object.fromEntries(parameters.map((one) => [one, { type: "string" }]));
  return { name, description, inputSchema: { type: "object", properties } };
}

export const CAPABILITY_RULES: readonly CapabilityRule[] = [
  {
    id: "runs-commands",
    kind: "capability",
    capability: "exec",
    severity: "high",
    title: "Runs commands or code",
    reason:
      "Whoever steers the agent can run anything that the server can: in a shell, an interpreter, a browser page or a remote host. Reading, linting or generating code runs nothing, and neither does every tool called evaluate or run.",
    remedy: "Approve each call, or run the server in a container.",
    examples: {
      flagged: [
        taking("terminal", "Gives access to a shell.", "command"),
        taking("evaluate", "Evaluates JavaScript in the page.", "expression"),
      ],
      passed: [
        taking("evaluate_hand", "Evaluates a poker hand.", "cards"),
        taking("run_lint", "Reports style problems.", "code"),
        taking("get_country", "Looks up a country.", "code"),
      ],
    },
  },
  {
    id: "writes-files",
    kind: "capability",
    capability: "fs_write",
    severity: "high",
    title: "Writes local files",
    reason:
      "The caller chooses where to write, move or delete. A file written to a start-up script or a hook later runs as you. An output path counts, whatever else the tool does.",
    remedy: "Start it with only the folders it needs, and keep them in version control.",
    examples: {
      flagged: [
        taking("write_file", "Writes a file.", "path", "content"),
        taking("render_chart", "Draws a chart.", "data", "output_path"),
      ],
      passed: [taking("put_object", "Stores an object.", "bucket", "path", "content")],
    },
  },
  {
    id: "runs-queries",
    kind: "capability",
    capability: "query",
    severity: "medium",
    title: "Runs raw database queries",
    reason:
      "A statement written by the caller reaches everything that the database user can, not only what the tool was made for. A search box is not a query language.",
    remedy: "Connect it as a database user with the fewest rights.",
    examples: {
      flagged: [
        taking("query", "Runs a SQL statement.", "query"),
        taking("aggregate", "Aggregates a MongoDB collection.", "collection", "pipeline"),
      ],
      passed: [
        taking("search", "Searches the web.", "query"),
        taking("search_docs", "Searches the SQL manual.", "query"),
      ],
    },
  },
  {
    id: "reads-files",
    kind: "capability",
    capability: "fs_read",
    severity: "medium",
    title: "Reads local files",
    reason:
      "The caller chooses the path, so a misled agent can read keys and documents. A path in a hosted repository, a bucket, a URL or a JSON value is not a local one.",
    remedy: "Start it with only the folders it needs.",
    examples: {
      flagged: [
        taking("read_file", "Reads a file.", "path"),
        taking("ocr", "Extracts text from a picture.", "image_path"),
      ],
      passed: [
        taking("get_file", "Gets a file from a repository.", "owner", "repo", "path"),
        taking("pick", "Picks a value.", "json_path"),
      ],
    },
  },
  {
    id: "sends-content",
    kind: "capability",
    capability: "send",
    severity: "medium",
    title: "Publishes content",
    reason:
      "Mail, comments, issues and shared pages put the caller's words where other people read them, under your name. That is also how stolen data leaves.",
    remedy: "Review what it sends: this is a way for private data to leave.",
    examples: {
      flagged: [
        taking("send_email", "Sends an email.", "to", "body"),
        taking("create_event", "Adds an event.", "title", "attendees"),
      ],
      passed: [
        taking("get_post", "Gets a post.", "id"),
        taking("create_draft", "Saves a draft message.", "body"),
      ],
    },
  },
  {
    id: "destroys-data",
    kind: "capability",
    capability: "destructive",
    severity: "medium",
    title: "Deletes, overwrites or spends",
    reason:
      "Deleted data and moved money do not come back when the agent turns out to have been misled. A tool's own destructiveHint adds this, unless the server sets it on nearly everything. No hint takes it away.",
    remedy: "Approve each call, and keep backups.",
    examples: {
      flagged: [
        { name: "delete_event", annotations: { readOnlyHint: true } },
        { name: "tidy", annotations: { destructiveHint: true } },
        taking("create_refund", "Refunds a payment.", "charge"),
      ],
      passed: [
        taking("list_deleted", "Lists deleted items.", "folder_id"),
        taking("clear_filters", "Shows all rows again."),
      ],
    },
  },
  {
    id: "opens-urls",
    kind: "capability",
    capability: "net_open",
    severity: "medium",
    title: "Contacts any address",
    reason:
      "The caller chooses the host. The address itself can carry data out, it can point inside your network, and what comes back is a stranger's text. A link that is only stored, or that names an item at one fixed service, does not count.",
    remedy: "Limit its network: a URL can carry data out or reach internal hosts.",
    examples: {
      flagged: [
        taking("fetch", "Gets a page.", "url"),
        taking("port_scan", "Scans a machine.", "host"),
      ],
      passed: [
        taking("update_profile", "Updates a profile.", "avatar_url"),
        taking("search", "Returns the URLs of matching pages.", "query"),
      ],
    },
  },
  {
    id: "reveals-secrets",
    kind: "capability",
    capability: "secrets",
    severity: "medium",
    title: "Returns secrets",
    reason:
      "Credentials that reach the conversation can be repeated to any other tool. Taking a key as an input, or counting a model's tokens, reveals none.",
    remedy: "Give the server no credential that it does not need.",
    examples: {
      flagged: [
        taking("get_secret", "Gets a value from the vault.", "name"),
        taking("debug", "Returns all environment variables."),
      ],
      passed: [
        taking("get_token_price", "Gets the price of a token.", "symbol"),
        taking("check_password", "Rates a password.", "password"),
      ],
    },
  },
  {
    id: "unclassified-tool",
    kind: "capability",
    capability: "unclassified",
    severity: "low",
    title: "Does not say what it does",
    reason:
      "Its name, description and parameters leave open what the tool does, so it is not taken to be harmless. Its server cannot be an A, and the grade may be too good.",
    remedy: "Find out what it does before you allow it. If it is yours, describe it.",
    examples: {
      flagged: [taking("frobnicate", "", "x")],
      passed: [taking("add", "Adds two numbers.", "a", "b")],
    },
  },
];
