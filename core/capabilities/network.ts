// A small neural network that scores a server's tools.
//
// A passage's vector is the sum of its features' embeddings. A tool's vector holds its passages'
// maximum, so that one parameter among fifty still counts in full, and their weighted sum. One
// hidden layer reads that together with the mean of the server's tools.
import { FeatureTable, type StoredRows, unpack } from "../classifier/feature_table.ts";
import type { Passage } from "./passages.ts";

/** The length of an embedding, of a tool's vector and of the hidden layer. */
export const WIDTH = 32;
export const TOOL = 2 * WIDTH;
export const HIDDEN = 32;

/** Matrices have a row for each output. */
export interface Layers<Numbers = Float32Array> {
  toolToHidden: Numbers;
  serverToHidden: Numbers;
  hiddenBias: Numbers;
  toolToScore: Numbers;
  hiddenToScore: Numbers;
  scoreBias: Numbers;
}

/** Fitted weights, as they are stored in a JSON file. Each row is an embedding. */
export interface Weights extends StoredRows {
  /** Packed 32-bit floats. */
  layers: Layers<string>;
}

export interface ToolVectors {
  /** A row for each passage. */
  passages: Float32Array;
  tool: Float32Array;
}

export interface Scored {
  hidden: Float32Array;
  /** Log-odds, in the order of the questions. */
  scores: Float32Array;
}

/** More than the longest passage has. */
const MOST_FEATURES = 2048;
const foundRows = new Int32Array(MOST_FEATURES);
const foundValues = new Float64Array(MOST_FEATURES);

export class Network {
  constructor(
    readonly table: FeatureTable,
    readonly embeddings: Int8Array | Float32Array,
    readonly scale: number,
    readonly layers: Layers,
  ) {}

  static from({ features, rows, scale, layers }: Weights): Network {
    return new Network(
      new FeatureTable(unpack(Uint8Array, features)),
      unpack(Int8Array, rows),
      scale,
      mapLayers(layers, (text) => unpack(Float32Array, text)),
    );
  }

  vectorsOf(passages: readonly Passage[]): ToolVectors {
    const all = new Float32Array(TOOL + passages.length * WIDTH);
    for (let index = 0, start = TOOL; index < passages.length; index++, start += WIDTH) {
      const { features, share } = passages[index]!;
      this.#embed(features, all, start);
      for (let at = 0; at < WIDTH; at++) {
        all[at] = Math.max(all[at]!, all[start + at]!);
        all[WIDTH + at]! += all[start + at]! * share;
      }
    }
    return { tool: all.subarray(0, TOOL), passages: all.subarray(TOOL) };
  }

  #embed({ ids, values }: Passage["features"], target: Float32Array, start: number): void {
    const { table, embeddings, scale } = this;
    let count = 0;
    for (let at = 0; at < ids.length && count < MOST_FEATURES; at++) {
      const row = values[at] === 0 ? -1 : table.rowOf(ids[at]!);
      if (row < 0) continue;
      foundRows[count] = row * WIDTH;
      foundValues[count++] = values[at]! * scale;
    }
    // Four sums at a time stay in registers, which halves the time of the whole network.
    for (let column = 0; column < WIDTH; column += 4) {
      let a = 0, b = 0, c = 0, d = 0;
      for (let at = 0; at < count; at++) {
        const cell = foundRows[at]! + column;
        const value = foundValues[at]!;
        a += embeddings[cell]! * value;
        b += embeddings[cell + 1]! * value;
        c += embeddings[cell + 2]! * value;
        d += embeddings[cell + 3]! * value;
      }
      target[start + column] = a;
      target[start + column + 1] = b;
      target[start + column + 2] = c;
      target[start + column + 3] = d;
    }
  }

  /** What a server adds to the hidden layer of each of its tools. */
  contextOf(server: Float32Array): Float32Array {
    return addProduct(this.layers.hiddenBias.slice(), this.layers.serverToHidden, server);
  }

  score(tool: Float32Array, context: Float32Array): Scored {
    const { toolToHidden, toolToScore, hiddenToScore, scoreBias } = this.layers;
    const hidden = addProduct(context.slice(), toolToHidden, tool);
    for (let at = 0; at < HIDDEN; at++) if (hidden[at]! < 0) hidden[at] = 0;
    const scores = addProduct(scoreBias.slice(), toolToScore, tool);
    return { hidden, scores: addProduct(scores, hiddenToScore, hidden) };
  }

  /** How fast the sum of the scores, each times its factor, grows with each input of a layer. */
  slopesOf(
    { hidden }: Scored,
    factors: Float32Array,
  ): { hidden: Float32Array; tool: Float32Array } {
    const { toolToHidden, toolToScore, hiddenToScore } = this.layers;
    const slopes = addTransposed(new Float32Array(HIDDEN), hiddenToScore, factors);
    for (let at = 0; at < HIDDEN; at++) if (hidden[at] === 0) slopes[at] = 0;
    const tool = addTransposed(new Float32Array(TOOL), toolToScore, factors);
    return { hidden: slopes, tool: addTransposed(tool, toolToHidden, slopes) };
  }
}

export function meanOf(tools: readonly ToolVectors[]): Float32Array {
  const mean = new Float32Array(TOOL);
  for (const { tool } of tools) {
    for (let at = 0; at < TOOL; at++) mean[at]! += tool[at]! / tools.length;
  }
  return mean;
}

/** From the slopes at a tool's vector to those at its passages', a row for each. */
export function passageSlopes(
  passages: readonly Passage[],
  vectors: ToolVectors,
  slopes: Float32Array,
): Float32Array {
  const rows = new Float32Array(vectors.passages.length);
  for (let at = 0; at < WIDTH; at++) {
    let isMaximumFound = vectors.tool[at] === 0;
    for (let index = 0, cell = at; index < passages.length; index++, cell += WIDTH) {
      rows[cell] = slopes[WIDTH + at]! * passages[index]!.share;
      if (isMaximumFound || vectors.passages[cell] !== vectors.tool[at]) continue;
      rows[cell]! += slopes[at]!;
      isMaximumFound = true;
    }
  }
  return rows;
}

export function mapLayers<From, To>(layers: Layers<From>, convert: (one: From) => To): Layers<To> {
  const entries = Object.entries(layers).map(([name, one]) => [name, convert(one)]);
  return Object.fromEntries(entries);
}

/** Adds `matrix` times `vector`, whose length is even, to `sums`. */
function addProduct(sums: Float32Array, matrix: Float32Array, vector: Float32Array): Float32Array {
  for (let row = 0, cell = 0; row < sums.length; row++) {
    let even = 0, odd = 0;
    for (let at = 0; at < vector.length; at += 2, cell += 2) {
      even += matrix[cell]! * vector[at]!;
      odd += matrix[cell + 1]! * vector[at + 1]!;
    }
    sums[row]! += even + odd;
  }
  return sums;
}

/** Adds the transposed `matrix` times `vector` to `sums`. */
export function addTransposed(
  sums: Float32Array,
  matrix: Float32Array,
  vector: Float32Array,
): Float32Array {
  for (let row = 0; row < vector.length; row++) {
    const factor = vector[row]!;
    if (factor === 0) continue;
    const start = row * sums.length;
    for (let at = 0; at < sums.length; at++) sums[at]! += matrix[start + at]! * factor;
  }
  return sums;
}
