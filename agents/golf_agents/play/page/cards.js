// Draws cards, and the spots on the table where they lie.

import { element, icon, signed } from "./dom.js";
import { placesOn } from "./moves.js";

const PICTURED = ["J", "Q", "K"];
const STATES = ["locked", "gone", "marked", "raised", "combination"];

/** A card that lies in no grid: face up if its rank is given. */
export const loose = (rank) => ({ card: rank, face_up: rank !== null });

/** A slot of a view. Under powers, `bots` are the numbers of those that know its card. */
export function slotOf(view, seat, slot) {
  const inView = view.hands[seat][slot];
  return { ...inView, bots: inView.seen_by?.map((other) => placesOn(view, other)).filter(Boolean).sort() };
}

/**
 * A place for one card; `slot` is as in a view, or null for an empty place. It may also have `raised`,
 * the `bots` that know it, its `combination`, and `scores` if it shows that combination's points.
 * With `onclick` it is a button, and `label` should then say what pressing it does.
 */
export function spot(game, slot, { id, label, kinds = [], onclick, tabindex, badge }) {
  return element(
    onclick ? "button" : "div",
    {
      id,
      class: ["spot", ...STATES.filter((state) => slot?.[state]), ...kinds],
      role: !onclick && "img",
      "aria-label": label,
      title: label,
      onclick,
      tabindex,
    },
    slot && !slot.gone && card(game, slot),
    badge,
  );
}

/** The slot in words, for screen readers and tooltips. */
export function describe(game, slot) {
  if (slot.gone) return "gone";
  const { name, value, power } = game.cards[slot.card] ?? {};
  const { slots, points } = slot.combination ?? {};
  const knowers = [name && "you", ...(slot.bots ?? []).map((number) => `Bot ${number}`)].filter(Boolean);
  const known = slot.public ? "known to all" : knowers.length && `known only to ${knowers.join(" and ")}`;
  return [
    name,
    name && !slot.combination && String(value) !== slot.card && `worth ${value}`,
    slot.combination && `one of ${slots.length} that score ${points} together`,
    power && `power: ${power}`,
    !slot.face_up && "face down",
    !slot.face_up && known,
    slot.looked_at && !slot.bots && "a looked-at slot",
    slot.locked && "locked",
    slot.marked && "marked",
  ]
    .filter(Boolean)
    .join(", ");
}

function card(game, slot) {
  const rank = slot.card;
  const low = rank !== null && game.cards[rank].value <= 0;
  const drawn = element(
    "span",
    { class: ["card", !slot.face_up && "back", low && "low"], "aria-hidden": "true" },
    ...(slot.face_up ? face(game, rank) : [rank !== null && plate(game, slot)]),
    eye(slot),
    slot.scores && element("span", { class: "together" }, `=${signed(slot.combination.points)}`),
    slot.locked && element("span", { class: "mark lock" }, icon("lock")),
  );
  drawn.style.setProperty("--letters", rank?.length ?? 1);
  return drawn;
}

/** Under powers it lists the bots that know the card. Otherwise it marks a slot that its owner looked at. */
function eye({ bots, looked_at, public: known }) {
  if (!bots) return looked_at && element("span", { class: "mark" }, icon("eye"));
  if (known || bots.length === 0) return null;
  return element("span", { class: "mark seen" }, icon("eye"), " ", bots.join(", "));
}

function face(game, rank) {
  const corner = () => element("span", { class: "corner" }, symbol(rank));
  const emblem = PICTURED.includes(rank) && icon(rank, "emblem");
  return [corner(), corner(), emblem, ...middle(game, rank)];
}

function plate(game, slot) {
  return element("span", { class: ["plate", !slot.public && "secret"] }, ...middle(game, slot.card));
}

/** The rank, and its value where that is not the rank's own number. */
function middle(game, rank) {
  const { value, power } = game.cards[rank];
  const worth = `${signed(value)} ${Math.abs(value) === 1 ? "pt" : "pts"}`;
  return [
    element("span", { class: "rank" }, symbol(rank)),
    String(value) !== rank && element("span", { class: "worth" }, worth),
    power && element("span", { class: "power" }, power),
  ];
}

const symbol = (rank) => (rank === "X" ? icon("X") : signed(rank));
