// The dialogs that only show something: the rules, and the panels that a small window has no room for.

import { byId, element } from "./dom.js";

export const aDialogIsOpen = () => document.querySelector("dialog[open]") !== null;

export function showRules({ game }) {
  byId("rules-title").textContent = `How to play ${game.name}`;
  const parts = Object.entries(game.explanation).flatMap(([heading, sentences]) => [
    element("h3", {}, heading),
    ...sentences.map((sentence) => element("p", {}, sentence)),
  ]);
  byId("explanation").replaceChildren(...parts);
  byId("rules").showModal();
}

export function showScores() {
  byId("scores").append(byId("side"));
  byId("scores").showModal();
}

byId("scores").onclose = () => byId("table").after(byId("side"));

// Else the focus would go back to the button that opened it, and Enter would open it again.
document.addEventListener("close", () => byId("bar").focus(), { capture: true });
