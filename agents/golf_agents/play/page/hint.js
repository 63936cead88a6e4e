// A hint in words, and its probabilities as badges on the cards and buttons that they belong to.

import { element } from "./dom.js";

const percent = (probability) => `${Math.round(100 * probability)}%`;

/** The badge for the hint's moves that pass `belongs`, if there are any. */
export function odds(hint, belongs) {
  const choices = hint?.choices.filter(({ move }) => belongs(move)) ?? [];
  const sum = choices.reduce((total, { probability }) => total + probability, 0);
  return sum > 0 && element("span", { class: "odds", "aria-hidden": "true" }, percent(sum));
}

export const written = ({ text, choices }) =>
  choices.length ? `${text} Percentages show how likely it is to choose each move.` : text;

/** All of it, for a screen reader. */
export function spoken(hint) {
  const listed = hint.choices.map(({ text, probability }) => `${text}, ${percent(probability)}`);
  return `${written(hint)} ${listed.join("; ")}`;
}
