// Draws the felt: every seat's grid, the stock and the pile. Only legal moves become buttons.

import { describe, loose, spot } from "./cards.js";
import { byId, element, signed } from "./dom.js";
import { odds } from "./hint.js";

const SLOT_VERBS = { flip: "Turn up", peek: "Look at", place: "Replace", take: "Replace" };

export const slotId = (seat, slot) => `slot-${seat}-${slot}`;

/** `player` has what the player can do: `play(move)`, and `hold(on)` to pick up the top discard. */
export function drawTable(ui, player) {
  const { scene } = ui.state;
  const [own, players] = [scene.view.seat, scene.seats.length];
  const inOrder = scene.seats.map((_, step) => drawSeat(ui, player, (own + step) % players));
  byId("own").replaceChildren(inOrder[0]);
  byId("opponents").replaceChildren(...inOrder.slice(1));
  byId("piles").replaceChildren(...drawPiles(ui, player));
}

function drawSeat(ui, player, seat) {
  const { scene } = ui.state;
  const { name, bot, known_sum: sum, points } = scene.seats[seat];
  const over = scene.mover === null;
  const complete = scene.view.hands[seat].every((slot) => slot.card !== null);
  const fresh = over ? [] : latestSlots(scene.events, seat);
  const slots = scene.view.hands[seat].map((_, slot) =>
    drawSlot(ui, player, seat, slot, fresh.includes(slot)),
  );
  const tag = drawTag(scene, seat);
  return element(
    "div",
    { class: ["seat", scene.mover === seat && "to-move"], role: "group", "aria-label": name },
    element("h2", {}, name, " ", bot && !tag && element("small", {}, bot)),
    tag,
    element("div", { class: "grid" }, ...slots),
    element(
      "p",
      {},
      element("span", {}, `${complete ? "Sum" : "Known"} ${signed(sum)}`),
      over && element("b", { title: "Points for this deal" }, withSign(points.at(-1))),
    ),
  );
}

function drawSlot({ state: { game, scene }, holding, hint }, player, seat, slot, fresh) {
  // The marks mean nothing once the deal is over.
  const inView = scene.view.hands[seat][slot];
  const card = scene.mover === null ? loose(inView.card) : inView;
  const takes = holding || hint?.move === `take ${slot}`;
  const verbs = seat !== scene.view.seat ? [] : takes ? ["take"] : ["flip", "peek", "place"];
  const verb = verbs.find((verb) => scene.view.legal.includes(`${verb} ${slot}`));
  const goesHere = (move) => seat === scene.view.seat && move.endsWith(` ${slot}`);
  const words = `${game.positions[slot]}: ${describe(game, card)}`;
  return spot(game, card, {
    id: slotId(seat, slot),
    label: verb ? `${SLOT_VERBS[verb]} ${words}` : words,
    kinds: [fresh && "fresh", hint && goesHere(hint.move) && "hinted"],
    badge: odds(hint, goesHere),
    onclick: verb && (() => player.play(`${verb} ${slot}`)),
  });
}

/** The slots that a seat touched in its latest turn. */
function latestSlots(events, seat) {
  const end = events.findLastIndex((event) => event.seat === seat) + 1;
  const start = events.slice(0, end).findLastIndex((event) => event.seat !== seat) + 1;
  return events.slice(start, end).map((event) => parseInt(event.move.split(" ")[1]));
}

function drawTag({ stage, seats, view, mover, events }, seat) {
  const tag = (kind, text) => element("span", { class: ["tag", kind] }, text);
  if (stage === "match_over" && seats[seat].place === 1) return tag("winner", "Winner");
  if (view.closer === null) return null;
  if (view.closer === seat) {
    return tag("closer", events.some((event) => event.move === "knock") ? "Knocked" : "Finished");
  }
  const afterCloser = (other) => (other - view.closer + seats.length) % seats.length;
  return mover !== null && afterCloser(seat) >= afterCloser(mover) ? tag("", "Last turn") : null;
}

/** The bar has a button for each of these moves, so the piles stay out of the order of tabbing. */
function drawPiles({ state: { game, scene }, holding, hint }, player) {
  const { legal, stock, discards, phase, drawn } = scene.view;
  const hinted = (...verbs) => verbs.includes(hint?.move.split(" ")[0]) && "hinted";
  const pile = (caption, slot, { label, onclick, ...rest }) =>
    element(
      "div",
      { class: "pile" },
      spot(game, slot, { label, onclick, tabindex: onclick && -1, ...rest }),
      element("span", { "aria-hidden": "true" }, caption),
    );

  const fromStock = !holding && legal.find((move) => move === "draw" || move === "pass");
  const top = discards.length ? loose(discards.at(-1)) : null;
  const held = phase === "drawn" ? loose(drawn) : null;
  const mayTake = legal.some((move) => move.startsWith("take"));
  const mayDiscard = legal.includes("discard");
  return [
    pile(`Stock ${stock}`, stock || fromStock ? loose(null) : null, {
      id: "stock",
      label: `Stock: ${stock} cards${fromStock ? `; ${fromStock}` : ""}`,
      kinds: [stock > 1 && "deep", hinted("draw", "pass")],
      onclick: fromStock && (() => player.play(fromStock)),
    }),
    game.draws &&
      pile("Drawn", held, { id: "drawn", label: `Drawn card: ${held ? describe(game, held) : "none"}` }),
    pile("Pile", top, {
      id: "pile",
      label: `Pile: ${top ? describe(game, top) : "empty"}${mayTake ? "; take" : mayDiscard ? "; discard" : ""}`,
      kinds: [discards.length > 1 && "deep", holding && "raised", hinted("take", "discard")],
      onclick: mayTake ? () => player.hold(!holding) : mayDiscard && (() => player.play("discard")),
    }),
  ].filter(Boolean);
}

const withSign = (points) => (points > 0 ? `+${points}` : signed(points));
