/** Follows the cards through a view's moves: how each lies, and who knows it. It judges no move. */

import { at } from "../lists.js";
import type { Metadata, Phase } from "../types.js";
import { columnOf, maskOf, members } from "./masks.js";
import { copiesOf, hasPowers, openingMoves } from "./rules.js";
import type { Form } from "./schema.js";
import { type Move, NONE } from "./spelling.js";

/** Its rank is filled in when it reaches the pile. */
export interface Card {
  rank: number;
  seenBy: number;
}

/** A hand's cards, its masks of slots, its mask of `declined` ranks, and a count. */
export interface Past {
  cards: Card[];
  present: number;
  face_up: number;
  looked_at: number;
  replaced: number;
  declined: number;
  failed_sets: number;
}

export interface Event {
  kind: string;
  seat: number;
  slot: number;
  top: number;
  /** If the view's seat saw one. */
  card?: Card;
}

export interface Made extends Move {
  seat: number;
  top: number;
  nextTop: number;
  /** Whether slots went with it. */
  removes?: boolean;
  /** Under `clear_rows`, those slots and their ranks, in order. */
  cleared?: [slot: number, rank: number][];
  /** The card that it replaced, if a cleared column covered that at once. */
  buried?: number;
}

export class Replay {
  readonly hands: Past[];
  readonly events: Event[] = [];
  readonly everybody: number;
  /** Whether every move could be followed. */
  readonly isFollowed: boolean;
  phase: Phase = "turn";
  drawn: Card = { rank: NONE, seenBy: 0 };
  closer = NONE;
  target = NONE;
  given = NONE;
  marked = 0;
  stall = 0;
  turns = 0;
  pile = 0;
  #top = NONE;
  #mover = NONE;
  #stock: number;

  constructor(
    readonly view: Form,
    moves: Made[],
    firstTop: number,
    readonly metadata: Metadata,
  ) {
    const [{ rules }, players, slots] = [metadata, view.hands.length, view.hands[0].length];
    this.#stock = copiesOf(metadata, players).reduce((sum, copies) => sum + copies) - players * slots;
    this.everybody = (1 << players) - 1;
    this.hands = view.hands.map((_, seat) => this.#deal(seat, slots));
    if (rules.start_pile) {
      this.#write("turned", NONE, NONE);
      this.#discard(this.#draw(), firstTop, true);
    }

    const opening = players * openingMoves(rules);
    let isOpening = true;
    this.isFollowed = moves.every((move, index) => {
      isOpening &&= index < opening && ["flip", "peek"].includes(move.verb);
      return this.#make(move, isOpening);
    });
    if (!this.isFollowed || this.#mover !== view.seat) {
      this.#resetTurn();
      if (moves.length < opening) this.phase = "opening";
    }
  }

  #deal(seat: number, slots: number): Past {
    const { flip_slots, peek_slots } = this.metadata.rules;
    const cards = Array.from({ length: slots }, () => ({ rank: NONE, seenBy: 0 }));
    cards.forEach((card, slot) => {
      this.#write("dealt", seat, slot);
      this.#show(
        card,
        flip_slots.includes(slot) ? this.everybody : peek_slots.includes(slot) ? 1 << seat : 0,
      );
    });
    const masks = { present: (1 << slots) - 1, face_up: maskOf(flip_slots), looked_at: maskOf(peek_slots) };
    return { cards, ...masks, replaced: 0, declined: 0, failed_sets: 0 };
  }

  #make(move: Made, isOpening: boolean): boolean {
    const [{ rules, ranks }, { seat, slot, bit }] = [this.metadata, move];
    while (this.#mover !== seat && this.phase !== "turn") this.#endTurn("skip", 0); // And then its call.
    const verb = move.verb === "place" && this.phase !== "drawn" ? "take" : move.verb;
    const isPower =
      ["target", "spy", "give", "get"].includes(verb) || (verb === "peek" && !isOpening && hasPowers(rules));
    if (isPower && this.phase !== verb) return false;
    const hand = this.hands[["spy", "get"].includes(verb) ? this.target : seat];
    if (verb === "target" ? slot >= this.hands.length - 1 : bit & ~hand.present) return false;

    if (["draw", "pass"].includes(verb) || (verb === "discard" && this.phase !== "drawn"))
      this.drawn = this.#draw();
    if (["draw", "pass"].includes(verb) && move.top !== NONE) hand.declined |= 1 << move.top;
    this.#write(verb, seat, slot);
    let next: Phase | undefined;
    switch (verb) {
      case "flip":
        hand.face_up |= bit;
        this.#show(hand.cards[slot], this.everybody);
        this.#clearColumn(move);
        break;
      case "peek":
      case "spy":
        if (!isPower) hand.looked_at |= bit;
        this.#show(hand.cards[slot], 1 << seat);
        break;
      case "draw":
        this.#show(this.drawn, 1 << seat);
        next = "drawn";
        break;
      case "pass":
      case "discard": {
        this.#discard(this.drawn, move.nextTop, true);
        const [power, mayFlip] = [rules.powers[ranks[move.nextTop]], hand.face_up !== hand.present];
        if (verb === "discard" && power) next = power === "peek" ? "peek" : "target";
        else if (verb === "discard" && rules.after_discard !== "nothing" && mayFlip) next = "flip";
        break;
      }
      case "take":
      case "place":
        this.#exchange(move, verb === "take");
        break;
      case "mark":
        [this.marked, next] = [this.marked | bit, this.phase];
        break;
      case "target":
        this.target = (seat + slot + 1) % this.hands.length;
        next = rules.powers[ranks[this.#top]] === "spy" ? "spy" : "give";
        break;
      case "give":
        [this.given, next] = [slot, "get"];
        break;
      case "get": {
        const own = this.hands[seat].cards;
        [own[this.given], hand.cards[slot]] = [hand.cards[slot], own[this.given]];
      }
    }
    if (isOpening) return true;
    this.#mover = seat;
    if (next) this.phase = next;
    else this.#endTurn(verb, bit);
    return true;
  }

  #exchange(move: Made, isTake: boolean): void {
    const [{ rules }, { seat, slot, bit }, hand] = [this.metadata, move, this.hands[move.seat]];
    if (this.marked && !move.removes) {
      if (!isTake) this.#discard(this.drawn, move.nextTop, true);
      for (const each of members(this.marked | bit)) {
        this.#write("shown", seat, each);
        this.#show(hand.cards[each], this.everybody);
      }
      if (rules.failed_set_penalty) hand.failed_sets += 1;
      return;
    }
    const [old, faceUp] = [hand.cards[slot], rules.new_cards === "face_up"];
    hand.cards[slot] = isTake ? { rank: move.top, seenBy: 0 } : this.drawn;
    this.#show(hand.cards[slot], isTake || faceUp ? this.everybody : 1 << seat);
    if (isTake) this.pile = Math.max(this.pile - 1, 0);
    this.#discard(old, move.buried ?? move.nextTop);
    hand.replaced |= bit;
    hand.face_up = faceUp ? hand.face_up | bit : hand.face_up & ~bit;
    this.#remove(seat, this.marked, move.nextTop);
    this.#clearColumn(move);
  }

  #clearColumn(move: Made): void {
    const [{ rules }, column] = [this.metadata, columnOf(move.slot, this.metadata.rules)];
    const hand = this.hands[move.seat];
    const isFaceUp = !(column & ~hand.face_up);
    if (move.cleared) {
      for (const [slot, rank] of move.cleared) this.#remove(move.seat, hand.face_up & (1 << slot), rank);
    } else if (rules.clear_columns && move.removes && isFaceUp) this.#remove(move.seat, column, move.nextTop);
  }

  #remove(seat: number, slots: number, rank: number): void {
    const hand = this.hands[seat];
    for (const name of ["present", "face_up", "looked_at", "replaced"] as const) hand[name] &= ~slots;
    for (const slot of members(slots)) {
      this.#write("gone", seat, slot);
      this.#discard(hand.cards[slot], rank, true);
    }
  }

  #endTurn(verb: string, bit: number): void {
    const [{ rules }, hand] = [this.metadata, this.hands[this.#mover]];
    const isFinished = rules.ends_by !== "knock" && hand.face_up === hand.present;
    if (this.closer === NONE && (verb === "knock" || isFinished)) this.closer = this.#mover;
    const hasCalled = this.phase === "call";
    if (!hasCalled) this.stall = verb === "take" && bit & hand.looked_at ? this.stall + 1 : 0;
    this.#resetTurn();
    if (rules.knock_after_turn && this.closer === NONE && !hasCalled) {
      this.phase = "call";
      return;
    }
    this.turns += 1;
    this.#mover = (this.#mover + 1) % this.hands.length;
  }

  #resetTurn(): void {
    [this.phase, this.marked, this.target, this.given] = ["turn", 0, NONE, NONE];
  }

  #draw(): Card {
    if (this.#stock <= 0) {
      this.#write("restocked", NONE, NONE);
      [this.#stock, this.pile] = [this.pile - 1, 1];
    }
    this.#stock -= 1;
    return { rank: NONE, seenBy: 0 };
  }

  /** With `isSubject`, the card is that of the latest event. */
  #discard(card: Card, rank: number, isSubject = false): void {
    if (isSubject) this.#show(card, this.everybody);
    card.rank = this.#top = at(this.events, -1)!.top = rank;
    this.pile += 1;
  }

  /** Those seats see the card, as that of the latest event. */
  #show(card: Card, seats: number): void {
    card.seenBy |= seats;
    if ((seats >> this.view.seat) & 1) at(this.events, -1)!.card = card;
  }

  #write(kind: string, seat: number, slot: number): void {
    this.events.push({ kind, seat, slot, top: this.#top });
  }
}
