/**
 * `e2e --conformance`. check.ts says what a check is, the files named after an area list them, and
 * this file runs them. raw_http.ts sends what the SDK would not; wire_audit.ts reads the traffic.
 *
 * @module
 */
import type { JsonObject } from "../../../core/json.ts";
import type { Reply } from "../expectations/expectations.ts";
import type { Mask } from "../masking.ts";
import type { Failure, Report, TestResult } from "../results.ts";
import type { RunOptions } from "../running/runner.ts";
import { Session } from "../running/session.ts";
import type { ServerSpec } from "../suites/suite_schema.ts";
import { Breach, type Check, SPECIFICATION, type Subject } from "./check.ts";
import { ENDPOINT_CHECKS } from "./endpoint.ts";
import { FEATURE_CHECKS } from "./features.ts";
import { HEADER_CHECKS } from "./headers.ts";
import { PROTOCOL_CHECKS } from "./protocol.ts";
import { REQUEST_CHECKS } from "./requests.ts";
import { TOOL_CHECKS } from "./tools.ts";
import { TRANSPORT_CHECKS } from "./transport.ts";
import { WireAudit } from "./wire_audit.ts";

/** The transport's checks come last: they judge all the traffic, and one may end the server. */
export const CHECKS: Check[] = [
  ...PROTOCOL_CHECKS,
  ...TOOL_CHECKS,
  ...FEATURE_CHECKS,
  ...HEADER_CHECKS,
  ...REQUEST_CHECKS,
  ...ENDPOINT_CHECKS,
  ...TRANSPORT_CHECKS,
];

const CITED_REVISIONS = { legacy: "2025-11-25", modern: "2026-07-28" };

/** Checks a server against the specification. None of its own tools is called. */
export async function checkConformance(
  name: string,
  spec: ServerSpec,
  options: Omit<RunOptions, "snapshots"> & { mask: Mask },
): Promise<Report> {
  const { launchers, accessTo, timeoutMs, mask, log, onResult } = options;
  const started = performance.now();
  const wire = new WireAudit();
  await using session = new Session(spec, {
    launchers,
    accessTo,
    timeoutMs,
    folder: ".",
    observe(kind, text): void {
      wire.observe(kind, text);
      log("debug", name, `${kind === "sent" ? "->" : "<-"} ${text}`);
    },
  });
  await session.start();

  const results: TestResult[] = [];
  const subject = subjectOf(session, spec, wire, timeoutMs);
  for (const check of session.lost ? CHECKS.slice(0, 1) : CHECKS) {
    const began = performance.now();
    const verdict = await perform(check, subject, results.length > 0);
    const isExplained = verdict.status === "failed" && !verdict.notRun;
    results.push(mask.result({
      name: check.name,
      server: name,
      method: check.method,
      durationMs: performance.now() - began,
      response: null,
      stderr: isExplained ? await session.stderr() : undefined,
      ...verdict,
    }));
    onResult(results.at(-1)!);
  }
  return { results, uncalled: [], durationMs: performance.now() - started };
}

type Verdict = Pick<TestResult, "status" | "failures" | "remark" | "notRun">;

async function perform(check: Check, subject: Subject, notRun: boolean): Promise<Verdict> {
  const { lost, connection } = subject.session;
  const skipped = (remark: string): Verdict => ({ status: "skipped", failures: [], remark });
  if (check.needs && connection && !connection.client.getServerCapabilities()[check.needs]) {
    return skipped(`${check.needs} not declared`);
  }
  if (lost) return { status: "failed", failures: [lost], notRun };
  const era = connection!.client.getProtocolEra() === "modern" ? "modern" : "legacy";
  if (check.era && check.era !== era) {
    return skipped(`not in ${connection!.client.getNegotiatedProtocolVersion()}`);
  }
  if (check.transport && check.transport !== (subject.spec.url ? "HTTP" : "stdio")) {
    return skipped(`only over ${check.transport}`);
  }
  try {
    const reason = await check.run(subject);
    return reason ? skipped(reason) : { status: "passed", failures: [] };
  } catch (error) {
    if (!(error instanceof Breach)) throw error;
    const [level, clause] = [check.level, check.clause].map((one) =>
      typeof one === "string" ? one : one[era]
    );
    const address = URL.parse(clause!, `${SPECIFICATION}/${CITED_REVISIONS[era]}/`);
    const failure: Failure = { ...error.failure, help: `${check.rule} See ${address}` };
    const isLost = subject.session.lost !== undefined;
    const fails = level === "must" || (isLost && check !== CHECKS.at(-1));
    return { status: fails ? "failed" : "warned", failures: [failure] };
  }
}

function subjectOf(
  session: Session,
  spec: ServerSpec,
  wire: WireAudit,
  timeoutMs: number,
): Subject {
  const ask = async (method: string, params?: JsonObject): Promise<Reply> => {
    const { reply, trouble } = await session.send(method, params, timeoutMs);
    if (!reply) throw new Breach({ ...trouble, title: `${method}: ${trouble.title}` });
    return reply;
  };
  const lists = new Map<string, Promise<Reply>>();
  return {
    session,
    spec,
    wire,
    timeoutMs,
    ask,
    list: (method) => lists.get(method) ?? lists.set(method, ask(method)).get(method)!,
  };
}
