// The coach's review of a deal: the player's costliest moves, each with the table as it was then.

import { describe, loose, slotOf, spot } from "./cards.js";
import { byId, element } from "./dom.js";
import { placesOn } from "./moves.js";

export const showReview = () => byId("review").showModal();

export function drawReview({ state, review }) {
  const { verdict = "The coach is going through your moves…", mistakes = [] } = review ?? {};
  byId("verdict").textContent = mistakes.length ? "" : verdict;
  byId("mistakes").replaceChildren(...mistakes.map((mistake) => drawMistake(state, mistake)));
}

function drawMistake({ game, scene }, { text, view, move, best }) {
  const picture = (slot, kinds) => spot(game, slot, { label: describe(game, slot), kinds });
  const figure = (caption, ...cards) =>
    element("figure", {}, element("div", { class: "grid" }, ...cards), element("figcaption", {}, caption));
  const grid = (seat) => {
    const acts = seat === (["spy", "get"].includes(view.phase) ? view.target : view.seat);
    const at = (made, slot) => acts && view.phase !== "target" && made.endsWith(` ${slot}`);
    const cards = view.hands[seat].map((_, slot) =>
      picture(slotOf(view, seat, slot), [at(move, slot) && "fresh", at(best, slot) && "hinted"]),
    );
    const drawn = figure(scene.seats[seat].name, ...cards);
    drawn.style.setProperty("--columns", game.columns);
    return drawn;
  };
  const [own, ...others] = [...view.hands.keys()].sort((a, b) => placesOn(view, a) - placesOn(view, b));
  return element(
    "li",
    {},
    element("p", {}, text),
    element(
      "div",
      { class: "position" },
      grid(own),
      view.drawn !== null && figure("Drawn", picture(loose(view.drawn))),
      view.discards.length > 0 && figure("Pile", picture(loose(view.discards.at(-1)))),
      element("div", { class: "position others" }, ...others.map(grid)),
    ),
  );
}
