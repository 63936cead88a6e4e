/** From a view to the model's opinion of it. The model itself knows which moves are legal. */

import { damaged, insist, ViewError } from "./errors.js";
import { at } from "./lists.js";
import type { Session } from "./onnx/session.js";
import type { Tensor } from "./onnx/tensor.js";
import type { Metadata } from "./types.js";
import { Notes } from "./views/fields.js";
import { type Numbers, type Reading, readView } from "./views/reading.js";
import { type Form, parseView } from "./views/schema.js";

/** The fields that only refine a bot's judgement. The others settle what it may do and see. */
const ADVISORY = ["stock", "round", "totals", "deals_left", "buried", "strict"];
const MOST_NEAR_MISSES = 8;
const HISTORY_COLUMNS = 5;
const SEEDS = 2 ** 16;
const UNCALIBRATED = "difficulty: this file is not calibrated, so its levels are rough; `golf export` it";
const NO_HISTORY =
  "history: this bot reads it, and was shown none; send all this deal's moves, each with its `top`";

/** The model takes a difficulty in hundredths. */
export const HARD = 100;
const LEVELS = new Map(Object.entries({ easy: 0.25, medium: 0.5, hard: 1 }));

export function levelOf(given: unknown, { format }: Metadata, Failure: new (text: string) => Error): number {
  const text = typeof given === "object" ? "{…}" : String(given).trim().toLowerCase();
  const number = LEVELS.get(text) ?? (/^[-+\d.e]+$/.test(text) ? Number(text) : NaN);
  if (!(number >= 0 && number <= 1))
    throw new Failure(`difficulty: '${text}' is not easy, medium, hard or a number from 0 to 1`);
  if (number < 1 && format === 1)
    throw new Failure("difficulty: a file of format 1 has none; `golf export` it again");
  return Math.round(number * HARD);
}

export interface Judgement extends Reading {
  form: Form;
  level: number;
  /** The actions to choose from, in rising order. */
  legal: number[];
  /** By action. */
  probabilities: ArrayLike<number>;
  margin: number | null;
}

export class Judge {
  constructor(
    readonly session: Session,
    readonly inputNames: string[],
    readonly metadata: Metadata,
    readonly level: number,
    readonly random: () => number,
    /** It decides which cards an easier bot forgets. */
    private seed?: number,
  ) {}

  /** It refuses a near miss of a field's name where that field would make it another position. */
  async judge(view: unknown): Promise<Judgement> {
    const notes = new Notes();
    const judgement = await this.#attempt(view, notes);
    const nearMisses = [...notes.strays].filter(([, meant]) => meant);
    insist(nearMisses.length <= MOST_NEAR_MISSES, nearMisses[0]?.[0]);
    for (const [remark, meant] of nearMisses.filter(([, meant]) => !ADVISORY.includes(meant!))) {
      const corrected = positionOf(await this.#attempt(view, new Notes(remark)), meant);
      const holdsACard = meant === "drawn" && /card/i.test(remark); // Even if it cannot be read.
      insist(!(corrected || holdsACard) || corrected === positionOf(judgement, meant), remark);
    }
    if (judgement instanceof ViewError) throw judgement;
    judgement.warnings.unshift(...nearMisses.map(([remark]) => remark));
    const unseen = judgement.unseen.map((slot) => `${slot}: this seat cannot have seen that card; send null`);
    const [fault] = [...notes.strays.keys(), ...unseen, ...judgement.warnings];
    insist(!fault || !judgement.form.strict, fault);
    const { history_length, shape } = this.metadata.network;
    if (history_length && shape?.kind === "own" && !judgement.hasHistory) judgement.warnings.push(NO_HISTORY);
    if (judgement.level < HARD && !this.metadata.calibration) judgement.warnings.push(UNCALIBRATED);
    return judgement;
  }

  async #attempt(view: unknown, notes: Notes): Promise<Judgement | ViewError> {
    try {
      return await this.#consider(parseView(view, this.metadata, notes));
    } catch (error) {
      if (error instanceof ViewError) return error;
      throw error;
    }
  }

  async #consider(form: Form): Promise<Judgement> {
    const { format, moves } = this.metadata;
    insist(
      format > 1 || form.legal,
      "legal: missing, which a file of format 1 needs; `golf export` it again, or send it",
    );
    const reading = readView(form, this.metadata);
    const { actions, pickedUp } = reading.offer;
    const level = form.difficulty == null ? this.level : levelOf(form.difficulty, this.metadata, ViewError);
    let outputs = await this.#run(reading, actions, level);
    const allowed = [...moves.keys()].filter((action) => outputs.allowed?.data[action] ?? true);
    const named = (some: number[]) => some.map((action) => moves[action]).join(", ");
    const wrong = reading.otherOptions.length ? [] : actions.filter((action) => !allowed.includes(action));
    insist(
      !wrong.length,
      `legal: these rules do not allow ${named(wrong)} here; they allow ${named(allowed)}`,
    );

    const legal = form.legal
      ? [...moves.keys()].filter((action) => actions.includes(action))
      : allowed.filter((action) => !pickedUp || moves[action].startsWith("take"));
    insist(legal.length, "hands: this seat has no slot for its move");
    if (pickedUp && !form.legal) outputs = await this.#run(reading, legal, level);
    const probabilities = outputs.probabilities?.data;
    const whole = legal.reduce((sum, action) => sum + probabilities?.[action], 0);
    if (!(Math.abs(whole - 1) < 1e-3)) throw damaged("it gives no probabilities of the legal moves");
    return { ...reading, form, level, legal, probabilities, margin: outputs.margin?.data[0] ?? null };
  }

  #run({ inputs }: Reading, offered: number[], level: number): Promise<Record<string, Tensor>> {
    const legal = this.metadata.moves.map((_, action) => Number(offered.includes(action)));
    if (level < HARD) this.seed ??= Math.floor(this.random() * SEEDS);
    // Format 2 has only the three named levels, as 2, 1 and 0. The nearest plays.
    const difficulty = this.metadata.format > 2 ? level : Number(level < 38) + Number(level < 75);
    const all: Reading["inputs"] = { ...inputs, legal, difficulty, seed: (this.seed ?? 0) % SEEDS };
    return this.session.run(Object.fromEntries(this.inputNames.map((name) => [name, tensorOf(all[name])])));
  }
}

/** Of all that a history adds, only which cards were seen counts. */
function positionOf(judgement: Judgement | ViewError, meant?: string): string | undefined {
  if (judgement instanceof ViewError) return undefined;
  const { form, inputs, legal, otherOptions } = judgement;
  return JSON.stringify(meant === "history" ? inputs.cards : [inputs, legal, otherOptions, form.difficulty]);
}

/** With a first axis of one decision. */
function tensorOf(numbers: Numbers): Tensor {
  const dims = [1];
  for (let row = numbers; Array.isArray(row); row = row[0]) dims.push(row.length);
  if (at(dims, -1) === 0) dims.push(HISTORY_COLUMNS); // Only a history can be empty.
  const flat: number[] = [];
  const add = (part: Numbers): unknown => (Array.isArray(part) ? part.forEach(add) : flat.push(part));
  add(numbers);
  return { dims, data: new Int32Array(flat) };
}
