import type { Rules } from "./options.js";

export type { Rules };

/** A rank in any usual spelling, such as "K", "10h", "T", 13 or "joker". */
export type Card = string | number;

/** Fields may be spelled as `faceUp` too, and `rank` stands for `card`. It may be an instance with getters. */
export interface LongSlot {
  card?: Card | null;
  face_up?: boolean | null;
  /** The slot was looked at in the opening. */
  looked_at?: boolean | null;
  /** It cannot be replaced any more. */
  locked?: boolean | null;
  /** Every seat knows its card. */
  public?: boolean | null;
  /** It was cleared or exchanged away. */
  gone?: boolean | null;
  /** It was marked in this turn. */
  marked?: boolean | null;
  /** The seats that know its card. */
  seen_by?: readonly number[] | null;
  rank?: Card | null;
  suit?: unknown;
  faceUp?: boolean | null;
}

/** null, "" and "?" are an unknown card, and "-" a slot that is gone. A bare rank lies as new cards do. */
export type Slot = LongSlot | ReadonlyMap<string, unknown> | Card | null;

export type Phase =
  "opening" | "turn" | "drawn" | "flip" | "peek" | "target" | "spy" | "give" | "get" | "call";
export type Power = "peek" | "spy" | "swap";
/** A number from 0 to 1. The names stand for 0.25, 0.5 and 1. */
export type Difficulty = number | "easy" | "medium" | "hard";

export interface PastMove {
  seat: number;
  move: string;
  /** The top discard just before the move. */
  top?: Card | null;
  /** Under `clear_rows`, the cards that went with the move, in order. */
  cleared?: readonly { slot: number; card: Card }[] | null;
}

/** What the seat to move knows. */
export interface View {
  seat: number | string;
  /** By seat in playing order, then by slot, row by row; or as nested rows. */
  hands: readonly (readonly Slot[] | readonly (readonly Slot[])[])[];
  /** Any top part of the pile, top last. */
  discards: readonly (Card | LongSlot)[];
  /** The moves to choose from, such as "take 2" and "draw". A file of format 1 needs them. */
  legal?: readonly string[] | null;
  /** A variant's name or the content of a rules file. They are compared with the file's. */
  rules?: string | Readonly<Record<string, unknown>> | null;
  phase?: Phase | null;
  drawn?: Slot;
  /** The seat that knocked or finished first. */
  closer?: number | null;
  /** Rounds completed in this deal. */
  round?: number | null;
  stall?: number | null;
  /** All this deal's moves. */
  history?: readonly PastMove[] | null;
  stock?: number | null;
  totals?: readonly number[] | null;
  deals_left?: number | null;
  power?: Power | null;
  /** The seat picked for a power. */
  target?: number | null;
  /** The slot given in a swap. */
  given?: number | null;
  /** The discards that a cleared column covered at once. */
  buried?: readonly Card[] | null;
  /** By seat, the failed exchanges of this deal, where those cost points. */
  failed_sets?: readonly number[] | null;
  /** For this move, in place of the bot's own. */
  difficulty?: Difficulty | null;
  /** Makes an error of a warning, an unknown field, or a rank that the seat cannot have seen. */
  strict?: boolean | null;
}

export interface Answer {
  move: string;
  verb: string;
  slot: number | null;
  /** Of every legal move. */
  probabilities: Record<string, number>;
  /** The points by which the bot expects to beat its opponents' mean in this deal. */
  margin: number | null;
  /** For `target n`, the number of that seat. */
  target?: number;
  /** Present only if there are any. */
  warnings?: string[];
}

export interface Metadata {
  format: number;
  rules: Rules;
  /** The rules of the variant that `rules.base` names. Format 1 lacks them. */
  variant?: Rules;
  /** The model knows a rank by its position here. */
  ranks: string[];
  /** Present if `golf export` has fitted its difficulties to its game. */
  calibration?: number[];
  /** It draws its moves by their probabilities. */
  samples?: boolean;
  /** The move of each output. */
  moves: string[];
  network: { history_length?: number; shape?: { kind?: string } };
}
