// Keys at the table, and where the focus goes after it is redrawn.

import { byId } from "./dom.js";

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

const controls = () => [...document.querySelectorAll("#own button, #actions button")];

export function listenToKeys(player) {
  byId("table").addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const shortcut = controls().find(
      (button) => button.getAttribute("aria-keyshortcuts") === event.key.toUpperCase(),
    );
    if (event.key in ARROWS) moveFocus(event, ...ARROWS[event.key]);
    else if (event.key === "Escape") player.hold(false);
    else if (event.repeat && (event.key === "Enter" || shortcut)) event.preventDefault();
    else if (shortcut) {
      event.preventDefault();
      shortcut.click();
    }
  });
}

/** Runs `draw`, which replaces the table's buttons, and keeps the focus at the table if it was there. */
export function keepingFocus(draw) {
  const atTable = document.activeElement === document.body || byId("table").contains(document.activeElement);
  draw();
  if (!atTable) return;
  const next = document.querySelector("#actions .hinted") ?? controls()[0];
  (next ?? byId("bar")).focus({ preventScroll: true });
  if (next) byId("own").parentElement.scrollIntoView({ block: "nearest" });
}

/** Goes to the nearest control in that direction, preferring those straight ahead. */
function moveFocus(event, right, down) {
  const here = centre(document.activeElement);
  const distance = (control) => {
    const [x, y] = centre(control).map((position, axis) => position - here[axis]);
    const [ahead, aside] = [x * right + y * down, Math.abs(x * down + y * right)];
    return ahead > 1 ? ahead + 3 * aside : Infinity;
  };
  const [nearest] = controls()
    .filter((control) => distance(control) < Infinity)
    .sort((a, b) => distance(a) - distance(b));
  if (!nearest) return;
  event.preventDefault();
  nearest.focus();
}

function centre(control) {
  const { x, y, width, height } = control.getBoundingClientRect();
  return [x + width / 2, y + height / 2];
}
