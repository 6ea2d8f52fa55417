// Fits the network's weights by seeded AdaGrad.
import {
  addTransposed,
  HIDDEN,
  type Layers,
  mapLayers,
  meanOf,
  Network,
  passageSlopes,
  TOOL,
  type Weights,
  WIDTH,
} from "../../../core/capabilities/network.ts";
import type { Passage } from "../../../core/capabilities/passages.ts";
import { QUESTIONS } from "../../../core/capabilities/traits.ts";
import { randomNumbers, shuffle } from "../regression.ts";
import { pack, store, Vocabulary } from "../storing.ts";

export interface Example {
  passages: Passage[];
  /** In the order of the questions. One that does not arise has none. */
  answers: (boolean | undefined)[];
  /** How much a mistake on it costs. At 0 it is only company for its siblings. */
  weight: number;
}

const SETTINGS = {
  epochs: 28,
  embeddingStep: 0.12,
  layerStep: 0.03,
  /** The L2 penalty on an embedding, against the summed loss of all examples. */
  shrinkage: 6,
  /** The share of features hidden at random, which keeps a decision from resting on one word. */
  dropout: 0.55,
  /** The share of sentences and parameters hidden whole. */
  passageDropout: 0.1,
  /** A feature of fewer servers than this gets no embedding. */
  minServers: 2,
  /** A server is read in parts of this size, and this share of its tools alone. */
  partSize: 8,
  alone: 0.2,
};
const STORING = { scale: 0.035, maxFeatures: 72_000 };
const TOOLS_IN_A_STEP = 24;

/** The same servers always give the same weights. */
export function fitNetwork(servers: Example[][]): Weights {
  const random = randomNumbers();
  const { epochs, minServers } = SETTINGS;
  const vocabulary = new Vocabulary(servers.map(featuresIn), minServers);
  const noise = (length: number, size: number) =>
    Float32Array.from({ length }, () => (random() * 2 - 1) * size);
  const descent = new Descent(vocabulary, noise(vocabulary.keys.length * WIDTH, 0.03), {
    toolToHidden: noise(HIDDEN * TOOL, 0.2),
    serverToHidden: noise(HIDDEN * TOOL, 0.06),
    hiddenBias: new Float32Array(HIDDEN),
    toolToScore: noise(QUESTIONS.length * TOOL, 0.25),
    hiddenToScore: noise(QUESTIONS.length * HIDDEN, 0.25),
    scoreBias: new Float32Array(QUESTIONS.length).fill(-2),
  });
  for (let epoch = 0; epoch < epochs; epoch++) {
    const parts = partsOf(servers, random);
    parts.forEach((part, at) => {
      descent.learn(part, Math.min(1, 2 * (1 - (epoch + at / parts.length) / epochs)), random);
    });
  }
  const { embeddings, layers } = descent;
  return { ...store(vocabulary, embeddings, STORING), layers: mapLayers(layers, pack) };
}

function featuresIn(server: Example[]): Set<number> {
  const passages = server.filter(({ weight }) => weight > 0).flatMap(({ passages }) => passages);
  return new Set(passages.flatMap(({ features }) => features.ids));
}

function partsOf(servers: Example[][], random: () => number): Example[][] {
  const parts = servers.flatMap((server) => {
    const count = Math.ceil(server.length / SETTINGS.partSize);
    const parts: Example[][] = Array.from({ length: count }, () => []);
    shuffle([...server], random).forEach((example, at) => {
      if (random() < SETTINGS.alone) parts.push([example]);
      else parts[at % count]!.push(example);
    });
    return parts.filter((part) => part.some(({ weight }) => weight > 0));
  });
  return shuffle(parts, random);
}

class Descent {
  readonly #network: Network;
  /** The summed squares of past slopes: one for each embedding, and for each weight of a layer. */
  readonly #rowSquares: Float32Array;
  readonly #layerSquares: Layers;
  readonly #layerSlopes: Layers;
  #toolsInStep = 0;

  constructor(
    readonly vocabulary: Vocabulary,
    readonly embeddings: Float32Array,
    readonly layers: Layers,
  ) {
    this.#network = new Network(vocabulary.table, embeddings, 1, layers);
    this.#rowSquares = new Float32Array(vocabulary.keys.length).fill(0.05);
    this.#layerSquares = mapLayers(layers, ({ length }) => new Float32Array(length).fill(0.1));
    this.#layerSlopes = mapLayers(layers, ({ length }) => new Float32Array(length));
  }

  learn(examples: Example[], rate: number, random: () => number): void {
    const [network, slopes] = [this.#network, this.#layerSlopes];
    const shown = examples.map(({ passages }) => dropOut(passages, random));
    const vectors = shown.map((passages) => network.vectorsOf(passages));
    const server = meanOf(vectors);
    const context = network.contextOf(server);
    const contextSlopes = new Float32Array(HIDDEN);
    const toolSlopes = examples.map(({ answers, weight }, index) => {
      const { tool } = vectors[index]!;
      if (weight === 0) return new Float32Array(TOOL);
      const scored = network.score(tool, context);
      const errors = scored.scores.map((score, at) => {
        const error = weight * (1 / (1 + Math.exp(-score)) - Number(answers[at]));
        // No answer gives NaN, and most of the rest are too small to be worth their time.
        return Math.abs(error) > 1e-3 ? error : 0;
      });
      const back = network.slopesOf(scored, errors);
      addOuter(slopes.scoreBias, errors, ONE);
      addOuter(slopes.toolToScore, errors, tool);
      addOuter(slopes.hiddenToScore, errors, scored.hidden);
      addOuter(slopes.toolToHidden, back.hidden, tool);
      addOuter(contextSlopes, back.hidden, ONE);
      return back.tool;
    });
    addOuter(slopes.hiddenBias, contextSlopes, ONE);
    addOuter(slopes.serverToHidden, contextSlopes, server);
    const shared = contextSlopes.map((slope) => slope / examples.length);
    const fromServer = addTransposed(new Float32Array(TOOL), this.layers.serverToHidden, shared);
    toolSlopes.forEach((own, index) => {
      addOuter(own, ONE, fromServer);
      this.#stepEmbeddings(shown[index]!, passageSlopes(shown[index]!, vectors[index]!, own), rate);
    });
    if ((this.#toolsInStep += examples.length) >= TOOLS_IN_A_STEP) this.#stepLayers(rate);
  }

  #stepEmbeddings(passages: Passage[], slopes: Float32Array, rate: number): void {
    const { embeddings, vocabulary: { table, counts } } = this;
    passages.forEach(({ features: { ids, values } }, index) => {
      const start = index * WIDTH;
      let square = 0;
      for (let at = 0; at < WIDTH; at++) square += slopes[start + at]! ** 2 / WIDTH;
      for (let feature = 0; feature < ids.length; feature++) {
        const value = values[feature]!;
        const row = value === 0 ? -1 : table.rowOf(ids[feature]!);
        if (row < 0) continue;
        const step = rate * SETTINGS.embeddingStep /
          Math.sqrt(this.#rowSquares[row]! += square * value * value);
        const kept = 1 / (1 + SETTINGS.shrinkage * step / counts[row]!);
        for (let at = 0, cell = row * WIDTH; at < WIDTH; at++, cell++) {
          embeddings[cell] = embeddings[cell]! * kept - step * value * slopes[start + at]!;
        }
      }
    });
  }

  #stepLayers(rate: number): void {
    this.#toolsInStep = 0;
    for (const name of Object.keys(this.layers) as (keyof Layers)[]) {
      const [weights, slopes] = [this.layers[name], this.#layerSlopes[name]];
      const squares = this.#layerSquares[name];
      for (let at = 0; at < weights.length; at++) {
        const slope = slopes[at]!;
        weights[at]! -= rate * SETTINGS.layerStep * slope /
          Math.sqrt(squares[at]! += slope * slope);
      }
      slopes.fill(0);
    }
  }
}

const ONE = Float32Array.of(1);

/** Adds `column` times `row` to `matrix`. */
function addOuter(matrix: Float32Array, column: Float32Array, row: Float32Array): void {
  for (let index = 0; index < column.length; index++) {
    const factor = column[index]!;
    if (factor === 0) continue;
    const start = index * row.length;
    for (let at = 0; at < row.length; at++) matrix[start + at]! += factor * row[at]!;
  }
}

/** The name is never hidden whole. */
function dropOut(passages: Passage[], random: () => number): Passage[] {
  const { dropout, passageDropout } = SETTINGS;
  return passages.map(({ features: { ids, values }, share, source }, at) => {
    const factor = at > 0 && random() < passageDropout ? 0 : 1 / (1 - dropout);
    const shown = values.map((value) => random() < dropout ? 0 : value * factor);
    return { features: { ids, values: shown }, share, source };
  });
}
