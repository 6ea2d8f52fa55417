import { testVectors } from "../support/remote_vectors.ts";
import { shared } from "./shared.ts";

testVectors(shared("vectors"), "readback", "candidate-manifest", "auth-posture", "portability");
