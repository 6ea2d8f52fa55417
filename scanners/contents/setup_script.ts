/**
 * A source distribution's setup.py runs when it is installed, and is gone from the wheel that it
 * builds. So it is read before the build, and its facts are kept beside that wheel.
 */
import { Buffer } from "node:buffer";
import type { Fact } from "../../core/contents.ts";
import { cacheRecord } from "../system/cache_records.ts";
import { fileInSdist } from "../system/sdist.ts";
import { factsOfSetupScript } from "./reading/package_facts.ts";

const recordOf = (id: string): ReturnType<typeof cacheRecord<[digest: string, Fact[]]>> =>
  cacheRecord("setup-scripts", id);

export async function readSetupScript(
  archive: string,
  id: string,
  digest: string,
): Promise<Fact[]> {
  const facts = await fileInSdist(archive, "setup.py").then(
    (bytes) => bytes ? factsOfSetupScript(Buffer.from(bytes).toString("latin1")) : [],
    (): Fact[] => [{ kind: "unread", value: "it cannot be unpacked", file: "setup.py", line: 0 }],
  );
  recordOf(id).write([digest, facts]);
  return facts;
}

/** @param integrity The digests of all of the release's files. */
export function setupScriptFacts(id: string, integrity: string): Fact[] {
  const [digest, facts = []] = recordOf(id).read() ?? [];
  return digest && integrity.includes(digest) ? facts : [];
}
