// A hint in words, and its probabilities as badges on the cards and buttons that they belong to.

import { element } from "./dom.js";

const percent = ({ probability }) => `${Math.round(100 * probability)}%`;

/** The badge for the likeliest of the hint's moves that passes `belongs`, if there is one. */
export function odds(hint, belongs) {
  const choice = hint?.choices.find(({ move }) => belongs(move));
  return choice && element("span", { class: "odds", "aria-hidden": "true" }, percent(choice));
}

/** All of it, for a screen reader. */
export function spoken({ text, choices }) {
  const listed = choices.map((choice) => `${choice.text}, ${percent(choice)}`);
  return listed.length ? `${text} Its choices: ${listed.join("; ")}.` : text;
}
