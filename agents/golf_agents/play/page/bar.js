// The bar below the table: what just happened, what to do now, and a button for each thing to do.

import { byId, element } from "./dom.js";
import { odds } from "./hint.js";

const LABELS = { draw: "Draw", pass: "Pass", discard: "Discard", skip: "Skip", knock: "Knock" };

export function drawBar(ui, player) {
  const { state, hint, error } = ui;
  byId("error").textContent = error ?? "";
  byId("actions").replaceChildren(
    ...(error ? [button("Try again", player.reload, "primary")] : buttons(ui, player)),
  );
  if (!state) return;
  byId("latest").textContent = hint ? "" : (state.scene.events.at(-1)?.text ?? "");
  byId("notice").textContent = state.scene.notice;
  byId("prompt").textContent = prompt(ui);
  byId("hint").textContent = hint?.text ?? "";
}

export function prompt({ state: { game, scene }, holding }) {
  return holding ? `Choose the card that the ${topName(game, scene)} replaces.` : scene.prompt;
}

function buttons({ state: { game, scene }, holding, hint }, player) {
  if (scene.stage === "bots_move") return [];
  if (scene.stage === "deal_over") return [button("Next deal", player.nextDeal, "primary")];
  if (scene.stage === "match_over") return [button("Play again", player.chooseMatch, "primary")];

  const advice = hint
    ? button("Follow hint", () => player.play(hint.move), "hinted")
    : button("Hint", player.askHint);
  if (holding) return [button("Put back", () => player.hold(false)), advice];
  const { legal } = scene.view;
  const moves = (verbs, kind) =>
    verbs
      .filter((verb) => legal.includes(verb))
      .map((verb) =>
        button(
          LABELS[verb],
          () => player.play(verb),
          kind,
          odds(hint, (move) => move === verb),
        ),
      );
  const mayTake = legal.some((move) => move.startsWith("take"));
  return [
    ...(mayTake ? [button(`Take ${topName(game, scene)}`, () => player.hold(true), "primary")] : []),
    ...moves(["draw", "pass", "discard", "skip"], "primary"),
    ...moves(["knock"]),
    advice,
  ];
}

/** The first letter is its key; keyboard.js looks for it. */
function button(label, onclick, kind, badge) {
  return element(
    "button",
    { type: "button", class: kind, "aria-keyshortcuts": label[0], "aria-label": label, onclick },
    element("u", {}, label[0]),
    label.slice(1),
    badge,
  );
}

const topName = (game, scene) => game.cards[scene.view.discards.at(-1)].name;
