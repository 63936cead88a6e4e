/** The options of a rules file. schemas/generate.py writes this from rules/options.py. */

export interface Rules {
  /** The version of the file format. */
  version: 1;
  /** The variant whose options apply wherever this file is silent. */
  base: string;
  /** How many sit at the table. */
  players: number;
  /** The fewest players that the game allows, and that a bot is trained for. */
  min_players: number;
  /** The most players that the game allows, as far as the deck has cards for them. */
  max_players: number;
  /** The deals in a match. `null` leaves the end to `points_limit` or `time_limit`. */
  deals: number | null;
  /**
   * The match ends after the deal in which a total reaches this. Where totals fall, as in the knock
   * games, set `deals` too.
   */
  points_limit: number | null;
  /**
   * A total that is exactly a key after a deal becomes that key's value, before `points_limit` is
   * checked. The deal's points stay.
   */
  total_resets?: Record<string, number>;
  /** Seconds after which no new deal starts. Training ignores it. */
  time_limit: number | null;
  /** A deal that nobody has closed after this many rounds is scored as it lies. */
  max_rounds: number;
  /**
   * Who has the first turn. `rotate`: the next seat in each deal. `fixed`: always seat 0. `highest`: the
   * highest face-up sum after the opening. `closer`: the last deal's closer, or else the highest sum.
   */
  starter: "rotate" | "fixed" | "closer" | "highest";
  /** The rows of a player's grid, which has 12 slots at most. */
  rows: number;
  /** The columns of a player's grid, which has 12 slots at most. */
  columns: number;
  /**
   * From rank to copies, merged over the base's. 0 removes a rank. Setting it turns the base's
   * `double_deck_from` off.
   */
  deck: Record<string, number>;
  /** With this many players or more, the deck is used twice. */
  double_deck_from: number | null;
  /** From rank to points, merged over the base's. A new rank needs one. */
  values: Record<string, number>;
  /** What equal cards score together. Each key overrides the base's, and `null` removes them all. */
  combinations: Combinations;
  /** Whether the stock's top card starts the discard pile. */
  start_pile: boolean;
  /** Cards that each player chooses and turns up. Setting it drops the base's `flip_slots`. */
  opening_flips: number;
  /** Slots that are dealt face up, from 0, row by row. Setting it drops the base's `opening_flips`. */
  flip_slots: number[];
  /** Cards that each player chooses and looks at. Setting it drops the base's `peek_slots`. */
  opening_peeks: number;
  /** Slots that everybody looks at, from 0, row by row. Setting it drops the base's `opening_peeks`. */
  peek_slots: number[];
  /** `draw`: look at its top card, then place or discard it. `pass`: turn it up for the next player. */
  stock: "draw" | "pass";
  /** Whether a drawn card may be discarded, or must be placed. */
  discard_drawn: boolean;
  /** Whether a player who discards the drawn card then turns one of their own up. */
  after_discard: "nothing" | "may_flip" | "must_flip" | "must_flip_unless_last";
  /** Whether turning one of one's own cards up is a whole turn. */
  flip_turn: boolean;
  /** Whether `skip` is a whole turn, in last turns too. */
  empty_turn?: boolean;
  /** How a card lies that is taken or placed. */
  new_cards: "face_up" | "face_down";
  /** No card of a column can be replaced once the whole column is face up. */
  column_locks: boolean;
  /** A column whose cards are all face up and equal goes onto the discard pile, as in `skyjo`. */
  clear_columns: boolean;
  /**
   * Rows are cleared too, so the grid shrinks both ways. It needs `clear_columns`, and no combination
   * but `column: 0`.
   */
  clear_rows?: boolean;
  /** A slot can be replaced only once, unless it was looked at in the opening. */
  replace_once: boolean;
  /** After a whole round of takes into looked-at slots, the next player may not make another. */
  stall_guard: boolean;
  /**
   * From rank to what discarding a drawn card of it allows. Merged over the base's. `null` removes one,
   * and `powers: null` all.
   */
  powers: Record<string, "peek" | "spy" | "swap" | null>;
  /** Nobody may spy on the closer or swap with them. */
  closer_immune: boolean;
  /** A new card may replace several cards of one rank. If they differ, they are shown and stay. */
  exchange_sets: boolean;
  /** What makes a player the closer: a grid that is all face up, a knock, or either. */
  ends_by: "all_face_up" | "knock" | "either";
  /**
   * Nobody knocks in place of a turn. Until there is a closer, each turn ends with the phase `call`,
   * whose moves are `knock` and `skip`.
   */
  knock_after_turn?: boolean;
  /** Whether the others have a turn after the closer's, or the deal ends at once. */
  last_turn: boolean;
  /** A hand with exactly this sum has the sum 0, also for deciding who is lowest. */
  zero_at?: number | null;
  /**
   * `own_hand`: each scores their sum. `knocker`: the closer scores against the highest sum, the others
   * 0.
   */
  scoring: "own_hand" | "knocker";
  /** Under `scoring: knocker`, the other players score their sums and not 0. */
  others_score_hand: boolean;
  /**
   * `closer`: a closer who is lowest scores 0. `lowest`: besides, if the closer is not, those who are
   * score 0.
   */
  zero_for: "nobody" | "closer" | "lowest";
  /**
   * `right`: a closer who shares the lowest sum counts as lowest. `wrong`: the sum must be lower than
   * all.
   */
  closer_ties: "right" | "wrong";
  /** Points added to the score of a closer who is not lowest. */
  closer_penalty: number;
  /** Doubles the positive score of a closer who is not lowest, before `closer_penalty` is added. */
  closer_doubled: boolean;
  /** Points taken off the score of a closer who is lowest. */
  closer_bonus: number;
  /** Points taken off the score of the closer, lowest or not. */
  closing_bonus?: number;
  /** Points then taken off for every seat with the fewest points. */
  lowest_bonus?: number;
  /** Points then added for every seat whose points equal another's. */
  tie_penalty?: number;
  /** Points then added for each of a seat's failed exchanges, under `exchange_sets`. */
  failed_set_penalty?: number;
}

export interface Combinations {
  /** What a whole column of one rank scores, of two cards or more. */
  column: number | null;
  /** What a whole row of one rank scores, of two cards or more. */
  row: number | null;
  /** What either long diagonal of a square grid scores, if it is of one rank. */
  diagonal: number | null;
  /** What four cards of one rank in a 2x2 block score. */
  square: number | null;
  /** From a number of equal cards in any slots to what they score. Replaces the base's whole map. */
  equal: Record<string, number>;
  /**
   * From a number of equal columns of one rank to the points added in all. Replaces the base's whole
   * map.
   */
  column_bonus: Record<string, number>;
  /**
   * From a rank to its own `column`, `row`, `diagonal`, `square`, `equal` or `column_bonus`, which
   * replace the general ones for that rank. `null` removes one. Here `equal` may have 1 card.
   */
  by_rank?: Record<string, Record<string, unknown>>;
  /** Whether cards may count singly where that scores less. */
  optional: boolean;
  /** Cards worth less than nothing score their value on top of their combination's. */
  negatives_keep_value: boolean;
}

/** What another value means to a bot, as in rules/declaring.py. Others make another game. */
export const SCOPES = {
  match: ["version", "base", "players", "min_players", "max_players", "deals", "points_limit", "time_limit", "starter"],
  limit: ["total_resets", "max_rounds"],
  moves: ["discard_drawn", "after_discard", "flip_turn", "stall_guard", "closer_immune"],
};

/** The options that an older file lacks, as it plays them. */
export const ADDED = {
  total_resets: {},
  empty_turn: false,
  clear_rows: false,
  knock_after_turn: false,
  zero_at: null,
  closing_bonus: 0,
  lowest_bonus: 0,
  tie_penalty: 0,
  failed_set_penalty: 0,
};
