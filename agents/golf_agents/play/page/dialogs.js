// The dialogs for the rules and for a new match.

import { byId, element } from "./dom.js";
import { request } from "./server.js";

export function showRules({ game }) {
  byId("rules-title").textContent = `How to play ${game.name}`;
  const parts = Object.entries(game.explanation).flatMap(([heading, sentences]) => [
    element("h3", {}, heading),
    ...sentences.map((sentence) => element("p", {}, sentence)),
  ]);
  byId("explanation").replaceChildren(...parts);
  byId("rules").showModal();
}

/** Asks for a new match's settings until the server takes them, and gives its state to `show`. */
export function chooseMatch({ game, scene }, show) {
  const dialog = byId("new-match");
  const form = dialog.querySelector("form");
  const fields = form.elements;
  const fill = ({ players, deals }) => {
    const offer = game.menu[fields.rules.value];
    fields.players.replaceChildren(...offer.player_counts.map((count) => new Option(count)));
    fields.players.value = players;
    fields.deals.value = deals ?? "";
    fields.deals.required = offer.deals !== null;
  };

  fields.rules.replaceChildren(...Object.keys(game.menu).map((name) => new Option(name)));
  fields.rules.value = game.name;
  fields.difficulty.value = game.difficulty;
  fill({ players: scene.seats.length, deals: game.deals });
  byId("new-match-error").textContent = "";

  fields.rules.onchange = () => fill(game.menu[fields.rules.value]);
  fields.cancel.onclick = () => dialog.close();
  form.onsubmit = async (event) => {
    event.preventDefault();
    if (form.ariaBusy === "true") return;
    form.ariaBusy = "true";
    try {
      const state = await request("match", {
        rules: fields.rules.value,
        players: Number(fields.players.value),
        deals: fields.deals.value ? Number(fields.deals.value) : null,
        difficulty: fields.difficulty.value,
      });
      dialog.close();
      byId("bar").focus({ preventScroll: true });
      show(state);
    } catch (error) {
      byId("new-match-error").textContent = error.message;
    }
    form.ariaBusy = "false";
  };
  dialog.showModal();
}
