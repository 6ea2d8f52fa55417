import { basename } from "node:path";
import { type Contents, LOCAL_PACKAGE } from "../../core/contents.ts";
import { NATIVE_ENGINE } from "../../core/engine.ts";
import { idOf } from "../../core/targets/tree.ts";
import { type CodeFolders, readFacts } from "../contents/contents.ts";
import { readSetupScript, setupScriptFacts } from "../contents/setup_script.ts";
import { packageName } from "../contents/wording.ts";
import { digestOfBytes } from "../packages/checksums.ts";
import type { ServerCode } from "../packages/program.ts";
import { cacheRecord } from "../system/cache_records.ts";

/** Reads all of a fetched server's code. */
export async function contentsOf(code: ServerCode): Promise<Contents> {
  const { installed, local, others = [], dependencies, tree, package: identity } = code;
  const integrities = new Map(tree?.packages.map((one) => [idOf(one), one.integrity.join(" ")]));
  const folders = new Map(others.map((one, at) => [`${basename(one.root)}@local.${at + 1}`, one]));
  if (local) folders.set(LOCAL_PACKAGE, local);
  const facts = await factsOf({ installed, integrities, folders });
  for (const [id, integrity] of tree?.ecosystem === "pypi" ? integrities : []) {
    facts[id]?.push(...setupScriptFacts(id, integrity));
  }

  // A repository's version is its commit, which its manifest does not state.
  const named = Object.keys(facts).filter((id) => packageName(id) === identity?.name);
  const exact = named.find((id) => id.endsWith(`@${identity!.version}`));
  const own = local ? LOCAL_PACKAGE : exact ?? named[0] ?? LOCAL_PACKAGE;
  const unread = (value: string): void =>
    void (facts[own] ??= []).push({ kind: "unread", value, file: ".", line: 0 });
  if (!facts[own]) unread("its own code was not found");
  if (dependencies.length > 0) unread("the packages that you installed for it");
  return { own, facts, release: code.release ?? {} };
}

/** A stored tree's facts are kept whole, by its bytes, since even finding its packages is slow. */
async function factsOf(code: CodeFolders): Promise<Contents["facts"]> {
  const digests = code.installed.map(digestOfBytes);
  if (code.folders?.size || !digests.every(Boolean)) return await readFacts(code);
  const key = [NATIVE_ENGINE, digests, [...code.integrities]];
  const record = cacheRecord<Contents["facts"]>("facts", key);
  const known = record.read();
  if (known) return known;
  const facts = await readFacts(code);
  record.write(facts);
  return facts;
}

/** Reads what a source distribution is about to run. Undefined for any other build. */
export async function contentsOfBuild({ sdist, tree }: ServerCode): Promise<Contents | undefined> {
  const built = tree?.packages[0];
  if (!sdist || !built) return undefined;
  const facts = await readSetupScript(sdist, idOf(built), built.integrity[0]!);
  return { own: LOCAL_PACKAGE, facts: { [LOCAL_PACKAGE]: [], [idOf(built)]: facts }, release: {} };
}
