/** Refuses a view that shows more cards than its seat can know so early. It mirrors views/knowledge.py. */

import { insist } from "../errors.js";
import type { Phase, Rules } from "../types.js";
import type { Claims } from "./claims.js";
import type { Hand } from "./hands.js";
import type { History } from "./history.js";
import { count, sum } from "./masks.js";
import { hasPowers } from "./rules.js";
import type { Form } from "./schema.js";

/**
 * A turn shows one card, or by a failed exchange the mover's whole hand.
 * A whole table of face-down ranks, with no word on who saw them, is what an app sends that hides nothing.
 * It is allowed no failed exchange, and without `round` no more turns than its pile shows.
 */
export function checkKnowledge(
  { seat, round, discards }: Form,
  phase: Phase,
  claims: Claims[],
  hands: Hand[],
  history: History,
  rules: Rules,
): void {
  const players = hands.length;
  if (!history.isWhole) checkFaceUp(claims, hands, rules);
  const isBare = claims.map((hand) => !history.isWhole && hand.isLaidBare);
  const othersAreBare = isBare.every((bare, owner) => bare || owner === seat);
  let [rounds, when] = phase === "opening" ? [0, "in the opening"] : [round, `in round ${round}`];
  if (rounds === undefined) {
    if (!isBare.every(Boolean)) return;
    [rounds, when] = [
      Math.floor(discards.length / players),
      "by these discards, without `round` or `history`",
    ];
  }

  if (phase === "call") rounds += 1; // The seat has had this round's turn.
  // Some apps let a seat flip its opening cards as part of its first turn.
  const hasBegun = phase !== "opening" || rules.opening_flips > 0;
  const aTurn = rules.exchange_sets && !othersAreBare ? rules.rows * rules.columns : 1;
  const looks = rules.opening_peeks + rules.peek_slots.length;
  const most = hands.map((_, owner) => {
    const isAhead = hasBegun && owner !== seat;
    const opening = rules.opening_flips + rules.flip_slots.length + (owner === seat ? looks : 0);
    return opening + (rounds + Number(isAhead)) * aTurn;
  });
  const limit = (field: string, shown: number, cards: string, atMost: number) =>
    insist(
      shown <= atMost,
      `${field}: shows ${shown} ${cards}, but ${when} this seat can know at most ${atMost};` +
        " send null for a card that it has not seen",
    );
  const known = hands.map((hand) => count(hand.known));
  const secret = sum(hands.map((hand, owner) => count(hand.known & claims[owner].private(players))));
  limit("hands", secret, "cards that are not public", looks + rounds);
  limit("hands", sum(known), "cards", sum(most));
  // Powers move knowledge between the hands, but none reaches a seat's own before its first turn.
  known.forEach((shown, owner) => {
    if (!hasPowers(rules) || (owner === seat && !rounds))
      limit(`hands[${owner}]`, shown, "cards", most[owner]);
  });
}

/** Where no card is ever turned up, an app that says so of some means that the rest are unseen. */
function checkFaceUp(claims: Claims[], hands: Hand[], rules: Rules): void {
  const turnsUp =
    rules.opening_flips || rules.flip_slots.length || rules.flip_turn || rules.after_discard !== "nothing";
  if (turnsUp || rules.new_cards === "face_up" || !claims.some((each) => each.faceUp.yes)) return;
  claims.forEach((each, owner) =>
    insist(
      !(hands[owner].known & each.faceUp.no && each.isSilent),
      `${each.field}: no card lies face up under these rules, so face_up may mean seen;` +
        " send null for a card that this seat has not seen",
    ),
  );
}
