/** @jsxImportSource hono/jsx */
import type { FindingRecord, ScanDetails, ScanRecord } from "../../core/catalog/records.ts";
import { plural } from "../../core/strings.ts";
import { printable } from "../../core/text/printable.ts";
import { CAPABILITY_LABELS } from "../catalog/wording.ts";
import { type Html, Identifier } from "./layout.tsx";
import { pathOf, type Site } from "./site.ts";

const BASES = {
  observed: "seen to happen",
  declared: "claimed by the server",
  inferred: "read from its definition",
};

const KINDS = Object.keys(CAPABILITY_LABELS);

/** Kinds are listed gravest first. */
function worstPlace({ capabilities }: ScanDetails["tools"][number]): number {
  return Math.min(...capabilities.map(({ kind }) => KINDS.indexOf(kind)));
}

/** Which tool has which capability, and on what basis. */
export function Matrix({ scan: { details, evidence } }: { scan: ScanRecord }): Html | null {
  const tools = details?.tools ?? evidence?.tools.map(({ name }) => ({ name, capabilities: [] }));
  if (!tools) return null;
  const powerful = tools
    .filter(({ capabilities }) =>
      capabilities.some(({ kind }) => Object.hasOwn(CAPABILITY_LABELS, kind))
    )
    .sort((a, b) => worstPlace(a) - worstPlace(b));
  const plain = tools.filter(({ capabilities }) => capabilities.length === 0);
  const unclassified = [...new Set(tools).difference(new Set([...powerful, ...plain]))];
  const columns = Object.entries(CAPABILITY_LABELS).filter(([kind]) =>
    powerful.some(({ capabilities }) => capabilities.some((one) => one.kind === kind))
  );
  return (
    <section id="tools">
      <h2>
        Tools <span>{tools.length}</span>
      </h2>
      {powerful.length > 0 && (
        <>
          <div class="scroll" tabindex={0} role="group" aria-label="Tools by capability">
            <table class="matrix">
              <thead>
                <tr>
                  <th scope="col">Tool</th>
                  {columns.map(([, label]) => (
                    <th scope="col">
                      <span>{label}</span>
                    </th>
                  ))}
                </tr>
              </thead>
              <tbody>
                {powerful.map(({ name, capabilities }) => (
                  <tr>
                    <th scope="row">
                      <Identifier name={name} />
                    </th>
                    {columns.map(([kind]) => (
                      <td class={kind}>
                        <Dot basis={capabilities.find((one) => one.kind === kind)?.basis} />
                      </td>
                    ))}
                  </tr>
                ))}
              </tbody>
            </table>
          </div>
          <p class="legend">
            {Object.entries(BASES).map(([basis, meaning]) => (
              <span>
                <i class={`dot ${basis}`} /> {basis}: {meaning}
              </span>
            ))}
          </p>
        </>
      )}
      {unclassified.length > 0 && (
        <>
          <p class="fine">It is unknown what these can do, as their definitions do not say:</p>
          <p class="tags">{unclassified.map(({ name }) => <code>{printable(name)}</code>)}</p>
        </>
      )}
      {plain.length > 0 && (
        <>
          <p class="fine">
            {details
              ? "None of the eight capabilities was found in:"
              : "This scan recorded only names:"}
          </p>
          <p class="tags">{plain.map(({ name }) => <code>{printable(name)}</code>)}</p>
        </>
      )}
      {details && !details.probed && (
        <p class="fine">
          This scan listed the tools and called none.
        </p>
      )}
    </section>
  );
}

function Dot({ basis }: { basis?: string }): Html | null {
  return basis ? <i class={`dot ${basis}`} role="img" aria-label={basis} title={basis} /> : null;
}

/** A scan's threats, or all its other findings, grouped by rule. */
export function Findings(
  { site, scan, threats = false }: { site: Site; scan: ScanRecord; threats?: boolean },
): Html | null {
  const findings = scan.findings.filter(({ kind }) => (kind === "threat") === threats);
  if (findings.length === 0) return null;
  const groups = Map.groupBy(findings, (one) => `${one.rule_id} ${one.severity} ${one.title}`);
  return (
    <section id={threats ? "threats" : "findings"}>
      <h2>
        {threats ? "Threats" : "Findings"} <span>{findings.length}</span>
      </h2>
      {[...groups.values()].map((group, index) => {
        const { rule_id, title, severity, remedy } = group[0]!;
        const rule = <code>{printable(rule_id)}</code>;
        return (
          <details class="finding" open={threats || (index === 0 && group.length < 4)}>
            <summary>
              <span class={`pill ${severity}`}>{severity}</span> <b>{printable(title)}</b>
              <small>{plural(group.length, "place")}</small>
            </summary>
            {group.map((finding) => <Quote finding={finding} />)}
            <p class="fine">
              {printable(remedy ?? "")} {scan.engine_name === "native"
                ? (
                  <a
                    href={`${pathOf(site, "/ui/methodology")}#${
                      encodeURIComponent(printable(rule_id))
                    }`}
                  >
                    {rule}
                  </a>
                )
                : rule}
            </p>
          </details>
        );
      })}
    </section>
  );
}

function Quote({ finding: { tool, pointer, detail } }: { finding: FindingRecord }): Html {
  return (
    <figure>
      <figcaption>
        {tool && <code>{printable(tool)}</code>} <small>{printable(pointer ?? "")}</small>
      </figcaption>
      {detail && <blockquote>{printable(detail)}</blockquote>}
    </figure>
  );
}
