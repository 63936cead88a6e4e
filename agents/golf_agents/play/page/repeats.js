// A second tap in one place, or a second press of one key, would land on whatever the first one put there.
// So the button that it would press rests for a moment. All other buttons answer at once.

import { byId } from "./dom.js";

const REST_MS = 1000;
const FINGER_PX = 20;

/** The latest press: a key, or a point. Its rest starts anew when the table first answers it. */
let press = null;
let timer;

export function listenForRepeats() {
  addEventListener("click", noteClick, { capture: true });
  addEventListener("keydown", noteKey, { capture: true });
}

/** Call it whenever the table's buttons have been drawn. */
export function holdOffRepeats() {
  if (press && !press.answered) start({ ...press, answered: true });
  rest();
}

function noteClick(event) {
  if (event.target.closest("[aria-disabled=true]")) return swallow(event);
  if (event.detail === 0) return; // A key made this click.
  start({ x: event.clientX, y: event.clientY, answered: !byId("table").contains(event.target) });
  setTimeout(rest); // By then a dialog has opened or closed.
}

function noteKey(event) {
  const key = event.key.toUpperCase();
  const repeats = event.repeat || (press?.key === key && press.resting);
  const presses = key === "ENTER" || (key.length === 1 && !event.target.closest("dialog[open]"));
  if (repeats && presses) return swallow(event);
  start({ key, answered: false });
  rest();
}

function start(latest) {
  press = { ...latest, resting: true };
  clearTimeout(timer);
  timer = setTimeout(() => {
    press.resting = false;
    rest();
  }, REST_MS);
}

function rest() {
  for (const button of document.querySelectorAll("#table button, #new-match button")) {
    button.ariaDisabled = press?.resting && isUnderPress(button) ? "true" : null;
  }
}

/** Cards lie too close together to allow for a finger's slip. */
function isUnderPress(button) {
  const { left, right, top, bottom } = button.getBoundingClientRect();
  const slip = byId("actions").contains(button) ? FINGER_PX : 0;
  return Math.max(left - press.x, press.x - right, top - press.y, press.y - bottom) <= slip;
}

function swallow(event) {
  event.preventDefault();
  event.stopPropagation();
}
