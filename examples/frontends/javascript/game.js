/** A two-player deal of six-card Golf, as an app might have it. It knows nothing of golf-env. */

const VALUES = { A: 1, 2: -2, 3: 3, 4: 4, 5: 5, 6: 6, 7: 7, 8: 8, 9: 9, 10: 10, J: 10, Q: 10, K: 0 };
const SLOTS = [0, 1, 2, 3, 4, 5];

export class Deal {
  stock = Object.keys(VALUES).flatMap((rank) => [..."♠♥♦♣"].map((suit) => rank + suit));
  discards = [this.#fromStock()];
  hands = [0, 1].map(() => SLOTS.map(() => ({ card: this.#fromStock(), faceUp: false })));
  seat = 0;
  drawn = null;
  closer = null;

  /** All that the bot needs. It drops the face-down ranks, so the app need not hide them. */
  get view() {
    const { seat, hands, discards, drawn, closer } = this;
    return { seat, hands, discards, drawn, closer };
  }

  get legal() {
    if (this.drawn) return [...SLOTS.map((slot) => `place ${slot}`), "discard"];
    if (this.#faceDown.length > 4) return this.#faceDown.map((slot) => `flip ${slot}`);
    return [...SLOTS.map((slot) => `take ${slot}`), "draw"];
  }

  get isOver() {
    return this.seat === this.closer;
  }

  make(move) {
    const [verb, number] = move.split(" ");
    const slot = this.hands[this.seat][number];
    if (verb === "draw") {
      this.drawn = this.#fromStock();
      return;
    }
    if (verb === "flip") {
      slot.faceUp = true;
      if (this.#faceDown.length > 4) return;
    } else if (verb === "discard") {
      this.discards.push(this.drawn);
    } else {
      const card = this.drawn ?? this.discards.pop();
      this.discards.push(slot.card);
      Object.assign(slot, { card, faceUp: true });
    }
    if (!this.#faceDown.length) this.closer ??= this.seat;
    [this.seat, this.drawn] = [1 - this.seat, null];
  }

  points(seat) {
    const ranks = this.hands[seat].map(({ card }) => card.slice(0, -1));
    const unpaired = ranks.filter((rank, slot) => rank !== ranks[(slot + 3) % 6]);
    return unpaired.reduce((sum, rank) => sum + VALUES[rank], 0);
  }

  get #faceDown() {
    return SLOTS.filter((slot) => !this.hands[this.seat][slot].faceUp);
  }

  #fromStock() {
    if (!this.stock.length) this.stock = this.discards.splice(0, this.discards.length - 1);
    return this.stock.splice(Math.floor(Math.random() * this.stock.length), 1)[0];
  }
}
