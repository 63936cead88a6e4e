// Draws cards, and the spots on the table where they lie.

import { element, icon, signed } from "./dom.js";

const PICTURED = ["J", "Q", "K"];

/** A card that lies in no grid: face up if its rank is given. */
export const loose = (rank) => ({ card: rank, face_up: rank !== null });

/**
 * A place for one card; `slot` is as in a view, or null for an empty place.
 * With `onclick` it is a button, and `label` should then say what pressing it does.
 */
export function spot(game, slot, { id, label, kinds = [], onclick, tabindex, badge }) {
  return element(
    onclick ? "button" : "div",
    {
      id,
      class: ["spot", slot?.locked && "locked", ...kinds],
      role: !onclick && "img",
      "aria-label": label,
      title: label,
      onclick,
      tabindex,
    },
    slot && card(game, slot),
    badge,
  );
}

/** The slot in words, for screen readers and tooltips. */
export function describe(game, slot) {
  const known = game.cards[slot.card];
  return [
    known?.name,
    known && String(known.value) !== slot.card && `worth ${known.value}`,
    !slot.face_up && "face down",
    known && !slot.face_up && (slot.public ? "known to all" : "known only to you"),
    slot.looked_at && "a looked-at slot",
    slot.locked && "locked",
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
    slot.looked_at && element("span", { class: "mark eye" }, icon("eye")),
    slot.locked && element("span", { class: "mark lock" }, icon("lock")),
  );
  if (rank?.length > 2) drawn.style.setProperty("--fit", 2.2 / rank.length);
  return drawn;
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
  const { value } = game.cards[rank];
  const worth = `${signed(value)} ${Math.abs(value) === 1 ? "pt" : "pts"}`;
  return [
    element("span", { class: "rank" }, symbol(rank)),
    String(value) !== rank && element("span", { class: "worth" }, worth),
  ];
}

const symbol = (rank) => (rank === "X" ? icon("X") : signed(rank));
