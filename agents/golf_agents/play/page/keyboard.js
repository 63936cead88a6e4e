// Keys at the table, and where the focus goes after it is redrawn.

import { aDialogIsOpen } from "./dialogs.js";
import { byId } from "./dom.js";

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

const controls = () => [...byId("table").querySelectorAll("button:not([tabindex='-1'])")];

let drawnState;

export function listenToKeys(player) {
  addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || aDialogIsOpen()) return;
    const shortcut = controls().find((button) => button.ariaKeyShortcuts === event.key.toUpperCase());
    if (event.key in ARROWS && !byId("side").contains(event.target)) moveFocus(event, ...ARROWS[event.key]);
    else if (event.key === "Escape") player.choose(null);
    else if (shortcut) {
      event.preventDefault();
      shortcut.click();
    }
  });
}

/**
 * Runs `draw`, which replaces the table's buttons. The focus goes to the one with the id `wanted`, or stays
 * where it was. In a new state it rests on the bar, where Enter plays nothing.
 */
export function keepingFocus(state, wanted, draw) {
  const focused = document.activeElement;
  const atTable = focused === document.body || byId("table").contains(focused);
  const id = wanted ?? (state === drawnState && focused.id);
  drawnState = state;
  draw();
  if (atTable) (controls().find((button) => button.id === id) ?? byId("bar")).focus({ preventScroll: true });
}

/** Goes to the nearest control in that direction, preferring those straight ahead; from none, to the first. */
function moveFocus(event, right, down) {
  event.preventDefault();
  if (!controls().includes(document.activeElement)) return controls()[0]?.focus();
  const here = centre(document.activeElement);
  const distance = (control) => {
    const [x, y] = centre(control).map((position, axis) => position - here[axis]);
    const [ahead, aside] = [x * right + y * down, Math.abs(x * down + y * right)];
    return ahead > 1 ? ahead + 3 * aside : Infinity;
  };
  const [nearest] = controls()
    .filter((control) => distance(control) < Infinity)
    .sort((a, b) => distance(a) - distance(b));
  nearest?.focus();
}

function centre(control) {
  const { x, y, width, height } = control.getBoundingClientRect();
  return [x + width / 2, y + height / 2];
}
