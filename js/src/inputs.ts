/** From a view to the model's inputs. It mirrors golf_agents/reading/reader.py and turn.py. */

import { checkCards, checkShape, insist, PHASES } from "./checks.js";
import { Claims, type Hand, readHand } from "./hands.js";
import { replay } from "./history.js";
import { ALL, count, flags, maskOf } from "./masks.js";
import { type Move, moveIn, NONE, rankIn } from "./spelling.js";
import type { Metadata, Phase, Rules, View } from "./types.js";

export interface Reading {
  /** By the name of an input, its numbers for one decision. */
  inputs: Record<string, number | number[] | number[][]>;
  /** For each legal action, the move as the frontend says it. */
  moves: Map<number, string>;
}

export function readView(view: View, metadata: Metadata): Reading {
  checkShape(view, metadata);
  const { rules, ranks } = metadata;
  const [players, slots] = [view.hands.length, rules.rows * rules.columns];
  const offer = view.legal.map((move, index) => moveIn(`legal[${index}]`, move, metadata));
  const offered = offer.reduce((mask, { verb, slot }) => (/take|place/.test(verb) ? mask | slot : mask), 0);
  const lastVerb = view.history?.length
    ? moveIn("history", view.history.at(-1)?.move, metadata).verb
    : undefined;
  const pickedUp = view.drawn != null && cameFromThePile(offer, lastVerb, rules);
  const discards = view.discards.map((card, index) => rankIn(`discards[${index}]`, card, metadata));
  const held = rankIn("drawn", view.drawn, metadata);
  const pile = pickedUp ? [...discards, held] : discards;
  insist(pile.length || !offers(offer, "take"), "discards: empty; send at least the top card of the pile");

  const claims = view.hands.map(
    (hand, seat) => new Claims(`hands[${seat}]`, hand, seat === view.seat ? offered : 0),
  );
  const history = replay(view, metadata);
  const pastIsWhole =
    view.history != null &&
    pile.length <= history.pile &&
    (view.round ?? 0) <= history.round &&
    history.hands.every((past, seat) => !(claims[seat].played(rules) & ~(past.public | past.replaced)));
  const handOf = (seat: number, phase?: Phase) => {
    const own = seat === view.seat;
    const showsLocks = own && phase !== "flip" && (offered || offers(offer, "skip", "discard"));
    const evidence = {
      own,
      past: history.hands[seat],
      pastIsWhole,
      hasHadATurn: phase !== "opening" && !(own && view.round === 0),
      openingIsOver: phase !== undefined && phase !== "opening",
      lockable: showsLocks ? ALL : 0,
    };
    return readHand(claims[seat], evidence, metadata);
  };
  const phase = pickedUp ? "turn" : (statedPhase(view, offer) ?? inferPhase(view, handOf(view.seat), rules));
  const hands = claims.map((_, seat) => handOf(seat, phase));
  checkCards({ hands: hands.flatMap((hand) => hand.cards), discards, drawn: [held] }, players, metadata);

  const closer = findCloser(view.closer ?? history.closer, view.seat, hands, rules);
  const barred =
    phase === "turn" && closer === NONE && pile.length && !(offered & hands[view.seat].looked_at);
  const stall = view.stall ?? (pastIsWhole ? history.stall : barred ? players : 0);
  const moves = new Map(
    offer.map(({ action }) => {
      const move = metadata.moves[action];
      return [pickedUp ? metadata.moves.indexOf(move.replace("place", "take")) : action, move];
    }),
  );
  const marks = (["face_up", "looked_at", "locked", "public", "replaced"] as const).map((name) => [
    name,
    hands.map((hand) => flags(hand[name], slots)),
  ]);
  const inputs = {
    ...Object.fromEntries(marks),
    cards: hands.map((hand) => hand.cards),
    declined: hands.map((hand) => flags(hand.declined, ranks.length)),
    discards: ranks.map((_, rank) => pile.filter((card) => card === rank).length),
    top: pile.at(-1) ?? NONE,
    drawn: pickedUp ? NONE : held,
    seat: view.seat,
    closer,
    phase: PHASES.indexOf(phase),
    round: Math.min(view.round ?? (pastIsWhole ? history.round : NONE), rules.max_rounds),
    stall: rules.stall_guard ? Math.min(stall, 2 ** 15 - 1) : 0,
    legal: metadata.moves.map((_, action) => Number(moves.has(action))),
  };
  return { inputs, moves };
}

function offers(offer: Move[], ...verbs: string[]): boolean {
  return offer.some(({ verb }) => verbs.includes(verb));
}

/** Whether `drawn` is the top discard on its way to a slot, so that `place` means `take`. */
function cameFromThePile(offer: Move[], lastVerb: string | undefined, rules: Rules): boolean {
  if (offer.some(({ verb }) => verb !== "place")) return false;
  return rules.stock === "pass" || (lastVerb ? lastVerb !== "draw" : rules.discard_drawn);
}

function statedPhase(view: View, offer: Move[]): Phase | undefined {
  if (view.drawn != null) {
    insist((view.phase ?? "drawn") === "drawn", `phase: '${view.phase}', but \`drawn\` holds a card`);
    return "drawn";
  }
  insist(
    view.phase !== "drawn" && !offers(offer, "place", "discard"),
    "drawn: missing; send the card that this seat holds",
  );
  if (view.phase != null) return view.phase;
  if (offers(offer, "peek")) return "opening";
  return offers(offer, "take", "draw", "pass", "knock") ? "turn" : undefined;
}

/** For a view that offers only `flip` and `skip`. */
function inferPhase(view: View, hand: Hand, rules: Rules): Phase {
  const chosen = count((hand.known | hand.looked_at) & ~maskOf(rules.peek_slots));
  if (chosen < rules.opening_flips + rules.opening_peeks && view.closer == null && !view.round)
    return "opening";
  return rules.after_discard !== "nothing" && !isFinished(hand) ? "flip" : "turn";
}

/** Seats after the closer may have finished too, so the closer is the one that moved longest ago. */
function findCloser(stated: number, seat: number, hands: Hand[], rules: Rules): number {
  if (rules.ends_by === "knock" || rules.opening_flips === hands[seat].cards.length) return stated;
  insist(!isFinished(hands[seat]), `hands[${seat}]: every card is face up; send a face-down card as null`);
  const following = hands.map((_, distance) => (seat + distance) % hands.length);
  return stated !== NONE ? stated : (following.find((other) => isFinished(hands[other])) ?? NONE);
}

function isFinished(hand: Hand): boolean {
  return count(hand.face_up) === hand.cards.length;
}
