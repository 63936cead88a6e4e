/** A bot file, running on onnxruntime-web. */

import { env, InferenceSession, Tensor } from "onnxruntime-web";

import { BotError } from "./errors.js";
import { type Reading, readView } from "./inputs.js";
import { readMetadata } from "./metadata.js";
import type { Answer, Metadata, View } from "./types.js";

export interface BotOptions {
  /** Draw moves by their probabilities, rather than taking the likeliest. */
  sample?: boolean;
  /** For `sample`: gives numbers from 0 up to 1. The default is `Math.random`. */
  random?: () => number;
}

/** It keeps no memory between moves. A wrong view is rejected with a `ViewError`. */
export interface Bot {
  readonly metadata: Metadata;
  /** The move for a view, such as "take 2". It is always one of the view's `legal`. */
  move(view: View): Promise<string>;
  /** The move with its parts, every legal move's probability and the expected margin. */
  answer(view: View): Promise<Answer>;
  /** Frees the model's memory. */
  close(): Promise<void>;
}

/** Loads a file that `golf export` made, from its content or from a URL to fetch. */
export async function loadBot(
  file: Uint8Array | ArrayBuffer | URL | string,
  { sample = false, random = Math.random }: BotOptions = {},
): Promise<Bot> {
  const model = new Uint8Array(typeof file === "string" || file instanceof URL ? await download(file) : file);
  const metadata = readMetadata(model);
  env.wasm.numThreads ??= 1; // The model is too small to gain from more.
  const session = await InferenceSession.create(model).catch((cause) => {
    throw new BotError(`onnxruntime-web cannot open the file: ${cause}`, { cause });
  });

  async function answer(view: View): Promise<Answer> {
    const { inputs, moves } = readView(view, metadata);
    const outputs = await session.run(tensors(inputs));
    const chances = outputs.probabilities.data as Float32Array;
    const choices = [...moves]
      .sort(([first], [second]) => first - second)
      .map(([action, move]): Choice => [move, chances[action]]);
    const move = sample ? draw(choices, random()) : likeliest(choices);
    const [verb, slot] = move.split(" ");
    return {
      move,
      verb,
      slot: slot === undefined ? null : Number(slot),
      probabilities: Object.fromEntries(choices),
      margin: Number(outputs.margin.data[0]),
    };
  }

  return {
    metadata,
    answer,
    move: async (view) => (await answer(view)).move,
    close: () => session.release(),
  };
}

type Choice = [move: string, chance: number];

function likeliest(choices: Choice[]): string {
  return choices.reduce((best, choice) => (choice[1] > best[1] ? choice : best))[0];
}

function draw(choices: Choice[], luck: number): string {
  return choices.find(([, chance]) => (luck -= chance) < 0)?.[0] ?? likeliest(choices);
}

function tensors(inputs: Reading["inputs"]): Record<string, Tensor> {
  const shape = (numbers: unknown): number[] =>
    Array.isArray(numbers) ? [numbers.length, ...shape(numbers[0])] : [];
  return Object.fromEntries(
    Object.entries(inputs).map(([name, numbers]) => [
      name,
      new Tensor("int32", Int32Array.from([numbers].flat(2)), [1, ...shape(numbers)]),
    ]),
  );
}

async function download(url: URL | string): Promise<ArrayBuffer> {
  const response = await fetch(url).catch((cause) => {
    throw new BotError(`cannot fetch ${url}; in Node, pass a file's content rather than its path`, { cause });
  });
  if (!response.ok) throw new BotError(`cannot fetch ${url}: status ${response.status}`);
  return response.arrayBuffer();
}
