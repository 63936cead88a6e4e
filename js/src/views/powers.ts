/** How far a view's seat is in using a power. It mirrors golf_env/views/powers.py. */

import { insist } from "../errors.js";
import type { Phase, Power } from "../types.js";
import type { Hand } from "./hands.js";
import type { History } from "./history.js";
import { hasPowers } from "./rules.js";
import type { Form } from "./schema.js";
import { NONE } from "./spelling.js";
import type { Offer } from "./turn.js";

const POWER_OF: { [phase in Phase]?: Power } = { peek: "peek", spy: "spy", give: "swap", get: "swap" };

/** A swap can take away the cards that a seat looked at, so its hand does not show that the opening is over. */
export function phaseUnderPowers(view: Form, { verbs }: Offer, history: History): Phase | undefined {
  if (history.isWhole || usesPower(history.phase) || history.phase === "call") return history.phase;
  if (!view.power && view.target === undefined && !verbs.includes("skip")) {
    const hasBegun = view.discards.length > 1 || view.round || view.closer !== undefined;
    return hasBegun ? (verbs.length ? "peek" : "turn") : undefined;
  }
  const power = findPower(view, history);
  if (power === "peek") return "peek";
  if (view.target === undefined) return "target";
  return power === "spy" ? "spy" : view.given === undefined ? "give" : "get";
}

/** The power being used, the seat picked for it and the slot given. */
export function findPicks(view: Form, phase: Phase, hand: Hand, history: History) {
  const [{ rules }, picks] = [
    history.metadata,
    { power: undefined as Power | undefined, target: NONE, given: NONE },
  ];
  if (!usesPower(phase)) return picks;
  insist(hasPowers(rules), `phase: '${phase}', but these rules have no powers`);
  picks.power = phase === "target" || view.power ? findPower(view, history) : POWER_OF[phase];
  const fits = phase === "target" ? picks.power !== "peek" : picks.power === POWER_OF[phase];
  insist(
    fits && Object.values(rules.powers).includes(picks.power!),
    `phase: '${phase}' is no part of a power of this card; check \`power\``,
  );
  if (["spy", "give", "get"].includes(phase)) {
    const others = [...view.hands.keys()].filter((seat) => seat !== view.seat);
    picks.target = view.target ?? (others.length === 1 ? others[0] : history.target);
    insist(
      others.includes(picks.target),
      "target: send the number of the other seat that was picked, as `seat` counts",
    );
  }
  if (phase === "get") {
    picks.given = view.given ?? history.given;
    insist(
      picks.given in hand.cards && (hand.present >> picks.given) & 1,
      "given: send the number of this seat's slot that was given",
    );
  }
  return picks;
}

/** The power being used is that of the card just discarded. */
function findPower(view: Form, { top, metadata: { rules, ranks } }: History): Power {
  const power = view.power ?? rules.powers[ranks[top]];
  insist(
    power && Object.values(rules.powers).includes(power),
    "power: missing, or not in these rules; send peek, spy or swap",
  );
  return power;
}

function usesPower(phase: Phase): boolean {
  return phase === "target" || phase in POWER_OF;
}
