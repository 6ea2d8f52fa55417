/** @jsxImportSource hono/jsx */
import type { Drift } from "../../core/catalog/drift.ts";
import { type Claim, driftAt, unknownHistory } from "../../core/catalog/projection.ts";
import { plural } from "../../core/strings.ts";
import { printable } from "../../core/text/printable.ts";
import { releaseNoteOf } from "../catalog/wording.ts";
import { Day, GradeMark, type Html, Pills } from "./layout.tsx";

const LONGEST = 20;

/** The newest scan, the first, and each one that differs from the scan before it. */
export function Timeline({ history }: { history: readonly Claim[] }): Html {
  if (unknownHistory(history)) {
    return (
      <section id="history">
        <h2>History</h2>
        <p class="notice">The history is UNKNOWN: an older scan cannot be read.</p>
      </section>
    );
  }
  const steps = history.map((claim, index) => ({ claim, drift: driftAt(history, index) }))
    .filter(({ drift }, index) => index === 0 || drift?.cause !== "no-change")
    .slice(0, LONGEST);
  const omitted = history.length - steps.length;
  return (
    <section id="history">
      <h2>
        History <span>{plural(history.length, "scan")}</span>
      </h2>
      <ol class="timeline">
        {steps.map(({ claim, drift }) => (
          <li>
            <GradeMark grade={claim.grade} />
            <div>
              {claim.scanned_at && (
                <b>
                  <Day time={claim.scanned_at} />
                </b>
              )} <code>{printable(claim.scan?.details?.package?.version ?? "")}</code>{" "}
              <Pills claim={{ ...claim, stale: false }} />
              {drift ? <Change drift={drift} /> : <p>First scan.</p>}
            </div>
          </li>
        ))}
      </ol>
      {omitted > 0 && <p class="fine">Not shown: {plural(omitted, "older or unchanged scan")}.</p>}
    </section>
  );
}

function Change({ drift }: { drift: Drift }): Html {
  const { previous_grade: from, current_grade: to, surface_delta: delta } = drift;
  const release = drift.release_delta;
  const names = (sign: string, tools: string[] = []): Html[] =>
    tools.map((name) => <code>{`${sign} ${printable(name)}`}</code>);
  return (
    <>
      {release && <p>{printable(releaseNoteOf(release))}</p>}
      {drift.cause !== "version-changed" && (
        <p>{from !== to && `From ${from} to ${to}. `}{drift.summary}</p>
      )}
      <p class="tags">
        {names("+", delta?.tools_added)}
        {names("−", delta?.tools_removed)}
        {names("~", delta?.tools_changed)}
      </p>
    </>
  );
}
