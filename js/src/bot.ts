/** A bot file, loaded and ready to answer views. */

import { BotError } from "./errors.js";
import { checkFile, contentOf, type Source } from "./file.js";
import { Judge } from "./judging.js";
import { openSession, type Runtime } from "./onnx/session.js";
import type { Answer, Difficulty, Metadata, View } from "./types.js";

/** In the order of their numbers as the model's input. */
const DIFFICULTIES = ["hard", "medium", "easy"];

export interface BotOptions {
  /** The default is "hard". An easier bot is the same bot with lapses. */
  difficulty?: Difficulty;
  /** Draw moves by their probabilities, rather than taking the likeliest. By default, as the file says. */
  sample?: boolean;
  /** For `sample`: gives numbers from 0 up to 1. The default is `Math.random`. */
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
  const { difficulty = "hard", sample, random = Math.random, runtime, ...others } = options;
  const [unknown] = Object.keys(others);
  if (unknown)
    throw new BotError(`${unknown}: not an option; choose from difficulty, sample, random, runtime`);
  const level = DIFFICULTIES.indexOf(difficulty);
  if (level < 0) throw new BotError(`difficulty: '${difficulty}' is unknown; choose from easy, medium, hard`);
  const content = await contentOf(file);
  const [model, metadata] = checkFile(content);
  if (level && metadata.format === 1) {
    throw new BotError("difficulty: a file of format 1 has none; `golf export` it again");
  }
  const session = await openSession(content, model, runtime);
  const judge = new Judge(session, model.inputs, metadata, level);

  async function answer(view: View): Promise<Answer> {
    const { form, offer, legal, probabilities, margin, warnings } = await judge.judge(view);
    const choices = legal.map((action): Choice => {
      const move = metadata.moves[action];
      return [offer.pickedUp ? move.replace("take", "place") : move, probabilities[action]];
    });
    const move = (sample ?? metadata.samples) ? draw(choices, random()) : likeliest(choices);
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

type Choice = [move: string, chance: number];

function likeliest(choices: Choice[]): string {
  return choices.reduce((best, choice) => (choice[1] > best[1] ? choice : best))[0];
}

function draw(choices: Choice[], luck: number): string {
  return choices.find(([, chance]) => (luck -= chance) < 0)?.[0] ?? likeliest(choices);
}
