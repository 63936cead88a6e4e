/** A rank in any usual spelling, such as "K", "10h", "T", 13 or "joker". */
export type Card = string | number;

export interface LongSlot {
  card?: Card | null;
  face_up?: boolean | null;
  /** The slot was looked at in the opening. */
  looked_at?: boolean | null;
  /** It cannot be replaced any more. */
  locked?: boolean | null;
  /** Every seat knows its card. */
  public?: boolean | null;
}

/** null is an unknown card. A bare rank lies as the rules lay new cards. */
export type Slot = LongSlot | Card | null;

export type Phase = "opening" | "turn" | "drawn" | "flip";

export interface PastMove {
  seat: number;
  move: string;
  /** The top discard just before the move. */
  top?: Card | null;
}

/** What the seat to move knows. */
export interface View {
  seat: number;
  /** By seat in playing order, then by slot, row by row. */
  hands: readonly (readonly Slot[])[];
  /** Any top part of the pile, top last. */
  discards: readonly Card[];
  /** The moves to choose from, such as "take 2" and "draw". */
  legal: readonly string[];
  /** Only checked against the file's variant: the file's own rules are played. */
  rules?: string | Readonly<Record<string, unknown>> | null;
  phase?: Phase | null;
  drawn?: Card | null;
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
}

export interface Answer {
  move: string;
  verb: string;
  slot: number | null;
  /** Of every move in the view's `legal`. */
  probabilities: Record<string, number>;
  /** The points by which the bot expects to beat its opponents' mean in this deal. */
  margin: number;
}

/** The options of a rules file that say how to read a view. The metadata has all the others too. */
export interface Rules {
  base: string;
  min_players: number;
  max_players: number;
  max_rounds: number;
  rows: number;
  columns: number;
  deck: Record<string, number>;
  double_deck_from: number | null;
  start_pile: boolean;
  opening_flips: number;
  opening_peeks: number;
  peek_slots: number[];
  stock: "draw" | "pass";
  discard_drawn: boolean;
  after_discard: string;
  new_cards: "face_up" | "face_down";
  column_locks: boolean;
  replace_once: boolean;
  stall_guard: boolean;
  ends_by: string;
}

export interface Metadata {
  format: number;
  rules: Rules;
  /** The model knows a rank by its position here. */
  ranks: string[];
  /** The move of each output. */
  moves: string[];
}
