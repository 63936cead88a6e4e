/** Where in the deal a view stands: its phase, its closer, and the moves on offer. It mirrors turn.py. */

import { insist } from "../errors.js";
import { at } from "../lists.js";
import type { Metadata, Phase, Rules } from "../types.js";
import type { Claims } from "./claims.js";
import type { Hand } from "./hands.js";
import type { History } from "./history.js";
import { count, maskOf } from "./masks.js";
import { hasPowers, openingMoves } from "./rules.js";
import type { Form } from "./schema.js";
import { moveIn, NONE, plain } from "./spelling.js";

/** A view's `legal`. It is empty if the view has none. */
export interface Offer {
  actions: number[];
  verbs: string[];
  /** The slots of its `take` and `place` moves. */
  replaceable: number;
  /** `drawn` is the top discard, on its way to a slot: the view's `place` moves are read as `take`. */
  pickedUp: boolean;
}

export function readOffer(view: Form, metadata: Metadata): Offer {
  insist(
    view.legal?.length !== 0,
    "legal: empty, so this seat is not to move; send the view of the seat that is",
  );
  let moves = (view.legal ?? []).map((move, index) => moveIn(`legal[${index}]`, move, metadata));
  const onlyPlaces = moves.every(({ verb }) => verb === "place");
  const pickedUp = view.drawn !== undefined && onlyPlaces && cameFromThePile(view, metadata.rules);
  if (pickedUp) moves = moves.map(({ slot }) => moveIn("legal", `take ${slot}`, metadata));
  return {
    actions: moves.map(({ action }) => action),
    verbs: moves.map(({ verb }) => verb),
    replaceable: maskOf(moves.filter(({ verb }) => ["take", "place"].includes(verb)).map(({ slot }) => slot)),
    pickedUp,
  };
}

function cameFromThePile({ legal, history, hands, seat }: Form, rules: Rules): boolean {
  if (rules.stock === "pass") return true;
  if (!legal) return false;
  if (!history?.length) return rules.discard_drawn && !hands[seat].some((slot) => slot.marked);
  const moves = history.map(({ move }) => plain(move)).filter((move) => !move.startsWith("mark"));
  return at(moves, -1) !== "draw";
}

/** The phase, if the view gives it or has a card or a move that only one phase has. */
export function statedPhase(view: Form, { verbs, pickedUp }: Offer, rules: Rules): Phase | undefined {
  if (pickedUp) return "turn";
  if (view.drawn !== undefined) {
    insist(
      rules.stock !== "pass",
      "drawn: these rules have no draw; send a picked-up discard with only place moves",
    );
    insist((view.phase ?? "drawn") === "drawn", `phase: '${view.phase}', but \`drawn\` holds a card`);
    return "drawn";
  }
  const holdsACard = view.phase
    ? view.phase === "drawn"
    : verbs.some((verb) => ["place", "discard"].includes(verb));
  insist(!holdsACard, "drawn: missing; send the card that this seat holds");
  if (!view.phase && rules.knock_after_turn && verbs.includes("knock")) return "call";
  const named =
    view.phase ?? (["get", "give", "spy", "target"] as const).find((verb) => verbs.includes(verb));
  if (named) return named;
  if (verbs.includes("peek") && !hasPowers(rules)) return "opening";
  return verbs.some((verb) => !["flip", "peek", "skip"].includes(verb)) ? "turn" : undefined;
}

export function inferPhase(view: Form, { verbs }: Offer, hand: Hand, history: History, rules: Rules): Phase {
  if (!hasOpened(hand, rules) && view.closer === undefined && !view.round) return "opening";
  if (history.phase === "call") return "call";
  const owesFlip = history.phase === "flip" || verbs.length;
  return rules.after_discard !== "nothing" && owesFlip && hasFaceDown(hand) ? "flip" : "turn";
}

export function findMarked(
  { field, marked, present }: Claims,
  phase: Phase,
  history: History,
  rules: Rules,
): number {
  const slots = rules.exchange_sets ? marked.yes | (history.marked & ~marked.no & present) : 0;
  insist(
    !slots || (["turn", "drawn"].includes(phase) && slots !== present),
    `${field}: these slots cannot be marked now; marks come before a take or a place`,
  );
  return slots;
}

export function checkPhase(phase: Phase, hand: Hand, rules: Rules): void {
  insist(
    phase !== "opening" || !hasOpened(hand, rules),
    "phase: 'opening', but this seat has no opening move left to make",
  );
  insist(
    phase !== "call" || rules.knock_after_turn,
    "phase: 'call', but these rules have no knock after a turn",
  );
  if (phase !== "flip") return;
  insist(rules.after_discard !== "nothing", "phase: 'flip', but these rules have no flip after a discard");
  insist(hasFaceDown(hand), "phase: 'flip', but this seat has no card face down");
}

export function findCloser(
  { seat, closer }: Form,
  phase: Phase,
  hands: Hand[],
  history: History,
  rules: Rules,
): number {
  closer ??= history.closer;
  insist(
    closer < hands.length,
    `closer: ${closer}, but there are only ${hands.length} hands, counted from 0`,
  );
  insist(closer !== seat, `closer: seat ${closer} has closed the deal, so it has no move`);
  let field = "closer";
  if (rules.ends_by !== "knock" && rules.opening_flips < hands[seat].cards.length) {
    insist(hasFaceDown(hands[seat]), `hands[${seat}]: every card is face up; send a face-down card as null`);
    // Seats after the closer may have finished too, so the closer is the one that moved longest ago.
    const finished = hands
      .map((_, step) => (seat + step) % hands.length)
      .find((other) => !hasFaceDown(hands[other]));
    if (closer === NONE && finished !== undefined) [closer, field] = [finished, `hands[${finished}]`];
  }
  insist(
    closer === NONE || phase !== "call",
    `${field}: seat ${closer} has closed the deal, so no turn ends with a call`,
  );
  insist(
    closer === NONE || rules.last_turn,
    `${field}: seat ${closer} has closed the deal, and these rules give no last turn`,
  );
  return closer;
}

/** Whether the hand shows all its opening moves. Later moves only add to the slots that count here. */
function hasOpened({ looked_at, known, gone }: Hand, rules: Rules): boolean {
  return (
    count((looked_at | known | gone) & ~maskOf([...rules.peek_slots, ...rules.flip_slots])) >=
    openingMoves(rules)
  );
}

function hasFaceDown(hand: Hand): boolean {
  return hand.face_up !== hand.present;
}
