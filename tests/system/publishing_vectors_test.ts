import { checkVector, testVectors } from "../support/publishing_vectors.ts";
import { shared } from "./shared.ts";

for (const name of ["snapshot-admission", "verify-snapshot", "verify-root-update", "lineage"]) {
  testVectors(name, shared(`vectors/${name}`));
}

Deno.test("the vector of a built snapshot agrees", () =>
  checkVector(shared("vectors/registry/real-engine-build-snapshot")));
