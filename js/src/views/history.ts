/** What a view's `history` adds to its cards. It mirrors golf_env/views/history.py. */

import { insist } from "../errors.js";
import { at } from "../lists.js";
import type { Metadata } from "../types.js";
import type { Claims } from "./claims.js";
import { columnOf, where } from "./masks.js";
import { type Made, Replay } from "./replay.js";
import type { Form } from "./schema.js";
import { moveIn, NONE, rankIn } from "./spelling.js";

const KINDS = `flip peek take place draw discard pass knock skip target spy give get mark
  dealt turned restocked shown gone`.split(/\s+/);

/** The deal as far as the view's moves tell it. They may be missing, or only the latest. */
export class History extends Replay {
  readonly round = Math.floor(this.turns / this.hands.length);
  /** By seat, the slots whose cards all know. */
  readonly public = this.hands.map(
    ({ cards, present }) => present & where(cards, (card) => card.seenBy === this.everybody),
  );
  /** If not, it lacks moves, and a move that it does not have may still have been made. */
  readonly isWhole: boolean;
  readonly top: number;

  constructor(view: Form, claims: Claims[], pile: number[], metadata: Metadata) {
    const top = at(pile, -1) ?? NONE;
    const moves = movesMade(view, claims, top, metadata);
    super(view, moves, moves[0]?.top ?? top, metadata);
    this.top = top;
    const explains = (hand: Claims, seat: number) =>
      hand.present === this.hands[seat].present &&
      !(hand.played(metadata.rules) & ~(this.public[seat] | this.hands[seat].replaced));
    this.isWhole =
      view.history !== undefined &&
      this.isFollowed &&
      pile.length <= this.pile &&
      (view.round ?? 0) <= this.round &&
      claims.every(explains);
  }

  get hasEvents(): boolean {
    return this.isWhole && this.view.history!.every((move) => move.hasTop);
  }

  /** The raw observation's `history`. `cards` are the ranks now in the hands, by seat and slot. */
  rows(length: number, cards: number[][], drawn: number): number[][] {
    const viewer = this.view.seat;
    if (this.phase === "drawn") this.drawn.rank = drawn;
    cards.forEach((ranks, seat) =>
      ranks.forEach((rank, slot) => rank === NONE || (this.hands[seat].cards[slot].rank = rank)),
    );
    const events = length && this.hasEvents ? this.events : [];
    const rows = events
      .filter(({ kind, card }) => card || kind !== "dealt")
      .map(({ kind, seat, slot, card, top }) => {
        const distance = seat === NONE ? NONE : (seat - viewer + cards.length) % cards.length;
        return [KINDS.indexOf(kind), distance, slot, card?.rank ?? NONE, top].map((number) => number + 1);
      });
    return Array.from({ length }, (_, index) => at(rows, index - length) ?? [0, 0, 0, 0, 0]);
  }
}

function movesMade(
  { history = [], buried = [] }: Form,
  claims: Claims[],
  top: number,
  metadata: Metadata,
): Made[] {
  const tops = [...history.map((past, index) => rankIn(`history[${index}].top`, past.top, metadata)), top];
  const moves = history.map(({ seat, move, cleared }, index): Made => {
    insist(seat < claims.length, `history[${index}].seat: there are only ${claims.length} hands`);
    const { action, verb, slot, bit } = moveIn(`history[${index}].move`, move, metadata);
    const made: Made = { action, verb, slot, bit, seat, top: tops[index], nextTop: tops[index + 1] };
    if (!metadata.rules.clear_rows || !cleared?.length) return made;
    const [field, slots] = [`history[${index}].cleared`, claims[0].slots.length];
    made.cleared = cleared.map(({ slot, card }, n) => [slot, rankIn(`${field}[${n}].card`, card, metadata)]);
    insist(
      made.cleared.every(([slot, rank]) => slot < slots && rank !== NONE),
      `${field}: give each card's rank, and its slot from 0 to ${slots - 1}`,
    );
    return { ...made, removes: true };
  });
  // A slot that is gone went with the last move that named it, or that completed its column.
  const [{ rules }, gone] = [metadata, claims.map((hand) => hand.gone.yes)];
  let exchange: Made | undefined;
  for (const move of rules.clear_rows ? [] : [...moves].reverse()) {
    if (["take", "place", "flip"].includes(move.verb)) exchange = move;
    if (
      exchange &&
      (rules.exchange_sets ? move.verb === "mark" : move === exchange) &&
      gone[move.seat] & move.bit
    ) {
      exchange.removes = true;
      gone[move.seat] &= ~(rules.clear_columns ? columnOf(move.slot, rules) : move.bit);
    }
  }
  moves
    .filter(({ removes, verb }) => removes && rules.clear_columns && verb !== "flip")
    .forEach((move, index) => (move.buried = rankIn(`buried[${index}]`, buried[index], metadata)));
  return moves;
}
