/** What a view's `history` adds to its cards. It mirrors golf_agents/reading/history.py. */

import { maskOf } from "./masks.js";
import { moveIn, NONE, rankIn } from "./spelling.js";
import type { Metadata, View } from "./types.js";

/** A hand's masks of slots, and `declined`, its mask of ranks. The names are those of the model's inputs. */
export interface Marks {
  face_up: number;
  public: number;
  looked_at: number;
  locked: number;
  replaced: number;
  declined: number;
}

export interface History {
  hands: Marks[];
  closer: number;
  round: number;
  stall: number;
  /** The most cards that the pile can have. */
  pile: number;
}

export function replay(view: View, metadata: Metadata): History {
  const { rules } = metadata;
  const [past, players, laysFaceUp] = [view.history ?? [], view.hands.length, rules.new_cards === "face_up"];
  const opening = players * (rules.opening_flips + rules.opening_peeks);
  const looked_at = maskOf(rules.peek_slots);
  const hands = view.hands.map(() => ({
    face_up: 0,
    public: 0,
    looked_at,
    locked: 0,
    replaced: 0,
    declined: 0,
  }));
  let [closer, holder, turns, stall, pile] = [NONE, NONE, 0, 0, Number(rules.start_pile)];

  past.forEach(({ seat, move, top }, index) => {
    const [hand, declined] = [hands[seat], rankIn(`history[${index}].top`, top, metadata)];
    let { verb, slot } = moveIn(`history[${index}].move`, move, metadata);
    if (verb === "place" && holder !== seat) verb = "take"; // The second step of a two-step take.
    holder = verb === "draw" ? seat : NONE;

    if ((verb === "draw" || verb === "pass") && declined !== NONE) hand.declined |= 1 << declined;
    if (verb === "discard" || verb === "pass" || verb === "place") pile += 1;
    if (verb === "peek") hand.looked_at |= slot;
    if (verb === "knock" && closer === NONE) closer = seat;
    if (verb === "take" || verb === "place" || verb === "flip") {
      const faceUp = laysFaceUp || verb === "flip";
      hand.replaced |= verb === "flip" ? 0 : slot;
      hand.face_up = faceUp ? hand.face_up | slot : hand.face_up & ~slot;
      hand.public = faceUp || verb === "take" ? hand.public | slot : hand.public & ~slot;
    }
    if (index >= opening && (past[index + 1] ?? view).seat !== seat) {
      turns += 1;
      stall = verb === "take" && slot & hand.looked_at ? stall + 1 : 0;
    }
  });
  return { hands, closer, round: Math.floor(turns / players), stall, pile };
}
