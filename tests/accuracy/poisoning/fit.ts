// Fits the detector on all development data, and writes its weights.
import { writeAtomically } from "../../../scanners/system/files.ts";
import { ROOT } from "../../support/cli.ts";
import { developmentData } from "./cases.ts";
import { train } from "./training.ts";

const { vendors, small, written, cases } = developmentData();
const real = [...vendors, ...small].map(({ surface }) => surface);
const weights = train([...real, ...written], cases);
writeAtomically(`${ROOT}/core/poisoning/weights.json`, `${JSON.stringify(weights, null, 2)}\n`);
