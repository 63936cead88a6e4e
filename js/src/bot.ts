/** A bot file, loaded and ready to answer views. */

import { BotError } from "./errors.js";
import { checkFile, contentOf, type Source } from "./file.js";
import { HARD, Judge, levelOf } from "./judging.js";
import { openSession, type Runtime } from "./onnx/session.js";
import type { Answer, Difficulty, Metadata, View } from "./types.js";

export interface BotOptions {
  /** From 0 to 1, or a level's name. The default is "hard", which is 1. An easier bot varies its play. */
  difficulty?: Difficulty;
  /** A whole number from 0 up, which makes the play repeat. */
  seed?: number;
  /** Draw moves by their probabilities, rather than taking the likeliest. By default, as the file says. */
  sample?: boolean;
  /** Gives numbers from 0 up to 1, in place of `Math.random` or of those from `seed`. */
  random?: () => number;
  /** The module onnxruntime-web, for a file with other operators than those of golf-env's own networks. */
  runtime?: Runtime;
}

/** It keeps no memory between moves. A wrong view is rejected with a `ViewError`. */
export interface Bot {
  readonly metadata: Metadata;
  /** The move for a view, such as "take 2". New warnings go to the console. */
  move(view: View): Promise<string>;
  /** The move with its parts, every legal move's probability, the expected margin and any warnings. */
  answer(view: View): Promise<Answer>;
  /** Frees the model's memory. */
  close(): Promise<void>;
}

/** Loads a champion, or a file that `golf export` made. */
export async function loadBot(file: Source, options: BotOptions = {}): Promise<Bot> {
  const { difficulty, seed, sample, random = randomFrom(seed), runtime, ...others } = options;
  const [unknown] = Object.keys(others);
  if (unknown)
    throw new BotError(`${unknown}: not an option; choose from difficulty, seed, sample, random, runtime`);
  if (seed != null && !(Number.isSafeInteger(seed) && seed >= 0))
    throw new BotError(`seed: ${seed} is not a whole number from 0 up`);
  const content = await contentOf(file);
  const [model, metadata] = checkFile(content);
  const usual = levelOf(difficulty ?? 1, metadata, BotError);
  const session = await openSession(content, model, runtime);
  const judge = new Judge(session, model.inputs, metadata, usual, random, seed);

  async function answer(view: View): Promise<Answer> {
    const { form, offer, legal, level, probabilities, margin, warnings } = await judge.judge(view);
    const choices = legal.map((action): Choice => {
      const move = metadata.moves[action];
      return [offer.pickedUp ? move.replace("take", "place") : move, probabilities[action]];
    });
    const draws = (level < HARD && metadata.format > 2) || (sample ?? metadata.samples);
    const move = draws ? draw(choices, random()) : likeliest(choices);
    const [verb, number] = move.split(" ");
    return {
      move,
      verb,
      slot: number && verb !== "target" ? Number(number) : null,
      probabilities: Object.fromEntries(choices),
      margin,
      ...(verb === "target" && { target: (form.seat + Number(number)) % form.hands.length }),
      ...(warnings.length > 0 && { warnings }),
    };
  }

  let lastWarning = "";
  async function move(view: View): Promise<string> {
    const { move, warnings } = await answer(view);
    if (warnings && warnings.join("\n") !== lastWarning) console.warn((lastWarning = warnings.join("\n")));
    return move;
  }

  return { metadata, answer, move, close: () => session.release() };
}

/** With a seed, the generator Mulberry32. */
function randomFrom(seed?: number): () => number {
  if (seed == null) return Math.random;
  let state = seed;
  return () => {
    state = (state + 0x6d2b79f5) | 0;
    let bits = Math.imul(state ^ (state >>> 15), state | 1);
    bits ^= bits + Math.imul(bits ^ (bits >>> 7), bits | 61);
    return ((bits ^ (bits >>> 14)) >>> 0) / 2 ** 32;
  };
}

type Choice = [move: string, chance: number];

function likeliest(choices: Choice[]): string {
  return choices.reduce((best, choice) => (choice[1] > best[1] ? choice : best))[0];
}

function draw(choices: Choice[], luck: number): string {
  return choices.find(([, chance]) => (luck -= chance) < 0)?.[0] ?? likeliest(choices);
}
