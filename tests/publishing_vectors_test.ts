import { fixture } from "./support/cli.ts";
import { testVectors } from "./support/publishing_vectors.ts";

for (
  const name of [
    "snapshot-admission",
    "build-snapshot",
    "verify-snapshot",
    "verify-root-update",
    "lineage",
  ]
) {
  testVectors(name, fixture(`vectors/${name}`));
}
