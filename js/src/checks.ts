/** Refuses a view of the wrong shape, or with cards that the deck does not have. */

import { ViewError } from "./errors.js";
import type { Metadata, View } from "./types.js";

export const PHASES = ["opening", "turn", "drawn", "flip"] as const;
const SLOT_FIELDS = ["card", "face_up", "looked_at", "locked", "public"];

export function checkShape(view: View, { rules }: Metadata): void {
  const isObject = view && typeof view === "object" && !Array.isArray(view);
  insist(isObject, "view: should be an object with seat, hands, discards and legal");
  const base = typeof view.rules === "string" ? view.rules : (view.rules?.base ?? rules.base);
  insist(String(base).toLowerCase() === rules.base, `rules: this file plays ${rules.base}, not ${base}`);
  insist(
    Array.isArray(view.legal) && view.legal.length,
    "legal: missing or empty; list the moves to choose from",
  );
  insist(Array.isArray(view.discards), "discards: should list the top of the pile, top last");
  view.discards.forEach((card, index) =>
    insist(card != null, `discards[${index}]: null; list only known cards`),
  );
  insist(view.phase == null || PHASES.includes(view.phase), `phase: should be one of ${PHASES.join(", ")}`);

  const [players, slots] = [view.hands?.length, rules.rows * rules.columns];
  insist(
    Array.isArray(view.hands) && players >= rules.min_players && players <= rules.max_players,
    `hands: should list ${rules.min_players} to ${rules.max_players} hands`,
  );
  view.hands.forEach((hand: unknown, seat) => {
    insist(
      Array.isArray(hand) && hand.length === slots,
      `hands[${seat}]: should list ${slots} slots, row by row`,
    );
    hand.forEach((slot, index) => checkSlot(`hands[${seat}][${index}]`, slot));
  });

  const checkSeat = (field: string, seat: number) =>
    insist(isCount(seat) && seat < players, `${field}: should be a seat from 0 to ${players - 1}`);
  checkSeat("seat", view.seat);
  if (view.closer != null) checkSeat("closer", view.closer);
  insist(view.closer !== view.seat, `closer: seat ${view.seat} has closed the deal, so it has no move`);
  for (const field of ["round", "stall"] as const) {
    insist(isCount(view[field] ?? 0), `${field}: should be a whole number from 0 up`);
  }
  insist(Array.isArray(view.history ?? []), "history: should list this deal's moves");
  view.history?.forEach((move, index) => checkSeat(`history[${index}].seat`, move?.seat));
}

/** `cards` has, for each field of the view, the ranks that it shows. */
export function checkCards(
  cards: Record<string, number[]>,
  players: number,
  { rules, ranks }: Metadata,
): void {
  const packs = players >= (rules.double_deck_from ?? Infinity) ? 2 : 1;
  const shown = Object.values(cards).flat();
  ranks.forEach((name, rank) => {
    const [many, copies] = [shown.filter((card) => card === rank).length, rules.deck[name] * packs];
    const fields = Object.keys(cards).filter((field) => cards[field].includes(rank));
    insist(many <= copies, `${fields.join(" and ")}: ${many} cards are ${name}, but the deck has ${copies}`);
  });
}

/** Apps may add fields of their own, but a `faceUp` that went unnoticed would show the bot hidden cards. */
function checkSlot(field: string, slot: unknown): void {
  for (const [key, value] of slot && typeof slot === "object" ? Object.entries(slot) : []) {
    const isFlag = key !== "card" && SLOT_FIELDS.includes(key);
    insist(
      !isFlag || [true, false, 1, 0].includes(value ?? false),
      `${field}.${key}: should be true or false`,
    );
    if (SLOT_FIELDS.includes(key)) continue;
    const meant = SLOT_FIELDS.find((name) => letters(name) === letters(key));
    insist(!meant, `${field}: '${key}' is not a field; did you mean '${meant}'?`);
    insist("card" in (slot as object), `${field}: give the rank, or null, as 'card'`);
  }
}

function letters(name: string): string {
  return name.toLowerCase().replace(/^is|[-_ ]/g, "");
}

function isCount(value: number): boolean {
  return Number.isInteger(value) && value >= 0;
}

export function insist(condition: unknown, message: string): asserts condition {
  if (!condition) throw new ViewError(message);
}
