// Draws the felt: every seat's grid, the stock and the pile. Only legal moves become buttons.

import { describe, loose, slotOf, spot } from "./cards.js";
import { byId, element, signed } from "./dom.js";
import { odds } from "./hint.js";
import { may, moveAt, placesOn, verbInHand, verbOf } from "./moves.js";

const DEEDS = {
  flip: "Turn up",
  peek: "Look at",
  spy: "Look at",
  place: "Replace",
  take: "Replace",
  mark: "Mark",
  give: "Give",
  get: "Get",
};

export const slotId = (seat, slot) => `slot-${seat}-${slot}`;

/** `player` has what the player can do: `play(move)`, and `choose(verb)` to pick up the top discard. */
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
  const { name, bot, known_sum: sum, points, total } = scene.seats[seat];
  const hand = scene.view.hands[seat];
  const complete = hand.every((slot) => slot.card !== null || slot.gone);
  const kinds = ["seat", scene.mover === seat && "to-move", scene.view.target === seat && "picked"];
  return element(
    "div",
    { class: kinds, role: "group", "aria-label": name },
    element(
      "h2",
      {},
      name,
      bot && element("small", { class: "roomy" }, bot),
      points.length > 0 && element("small", { class: "cramped", title: "Total" }, `Σ ${signed(total)}`),
    ),
    drawTag(scene, seat),
    element("div", { class: "grid" }, ...hand.map((_, slot) => drawSlot(ui, player, seat, slot))),
    element(
      "p",
      {},
      element("span", {}, `${complete ? "Sum" : "Known"} ${signed(sum)}`),
      scene.mover === null && element("b", { title: "Points for this deal" }, withSign(points.at(-1))),
    ),
    drawTarget(ui, player, seat),
  );
}

function drawSlot(ui, player, seat, slot) {
  const { game, scene } = ui.state;
  const card = cardAt(scene, seat, slot);
  const move = moveAt(ui, seat, slot);
  const words = `${game.positions[slot]}: ${describe(game, card)}`;
  return spot(game, card, {
    id: slotId(seat, slot),
    label: move ? `${DEEDS[verbOf(move)]} ${words}` : words,
    kinds: [isFresh(scene, seat, slot) && "fresh", move && move === ui.hint?.move && "hinted"],
    badge: odds(ui.hint, (choice) => choice === move),
    onclick: move && (() => player.play(move)),
  });
}

/** The slot as the view has it, with what follows from the rest of the scene. Marks end with the deal. */
function cardAt({ view, seats, mover }, seat, slot) {
  const inView = slotOf(view, seat, slot);
  const combination = seats[seat].combinations.find(({ slots }) => slots.includes(slot));
  const scored = { combination, scores: combination?.slots.at(-1) === slot };
  if (mover === null) return { ...loose(inView.card), gone: inView.gone, ...scored };
  return { ...inView, ...scored, raised: seat === mover && slot === view.given };
}

/** Whether a move of the latest round touched it. */
function isFresh({ events, mover, seats }, seat, slot) {
  const latestTurn = (player) => {
    const end = events.findLastIndex((event) => event.seat === player) + 1;
    return events.slice(events.slice(0, end).findLastIndex((event) => event.seat !== player) + 1, end);
  };
  const touches = ({ slots }) => slots.some((touched) => touched[0] === seat && touched[1] === slot);
  return mover !== null && seats.some((_, player) => latestTurn(player).some(touches));
}

/** A button over the whole seat, while a power may pick it. */
function drawTarget({ state: { scene }, hint }, player, seat) {
  const number = placesOn(scene.view, seat);
  const move = `target ${number}`;
  if (!scene.view.legal.includes(move)) return null;
  const attributes = {
    id: `target-${number}`,
    class: ["target", hint?.move === move && "hinted"],
    "aria-label": `${scene.view.power === "spy" ? "Spy on" : "Swap with"} ${scene.seats[seat].name}`,
    "aria-keyshortcuts": number,
    onclick: () => player.play(move),
  };
  return element("button", attributes, odds(hint, (choice) => choice === move));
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
function drawPiles(ui, player) {
  const { game, scene } = ui.state;
  const { legal, stock, discards, phase, drawn } = scene.view;
  const hinted = (...verbs) => ui.hint && verbs.includes(verbOf(ui.hint.move)) && "hinted";
  const pile = (caption, slot, { label, onclick, ...rest }) =>
    element(
      "div",
      { class: "pile" },
      spot(game, slot, { label, onclick, tabindex: onclick && -1, ...rest }),
      element("span", { "aria-hidden": "true" }, caption),
    );

  const fromStock = legal.find((move) => move === "draw" || move === "pass");
  const top = discards.length ? { ...loose(discards.at(-1)), raised: verbInHand(ui) === "take" } : null;
  const held = phase === "drawn" ? loose(drawn) : null;
  const onPile = ["take", "discard"].find((verb) => may(scene.view, verb));
  const pressPile = {
    take: () => player.choose(ui.verb === "take" ? null : "take"),
    discard: () => player.play("discard"),
  };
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
      label: `Pile: ${top ? describe(game, top) : "empty"}${onPile ? `; ${onPile}` : ""}`,
      kinds: [discards.length > 1 && "deep", hinted("take", "discard")],
      onclick: pressPile[onPile],
    }),
  ].filter(Boolean);
}

const withSign = (points) => (points > 0 ? `+${points}` : signed(points));
