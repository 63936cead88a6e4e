// Sizes the cards: as large as lets the whole table fit the window. Below a readable size, the page scrolls.

import { byId } from "./dom.js";

const LARGEST_PX = 116;
const SMALLEST_PX = 44;
const STEP_PX = 4;
const MOST_COLUMNS_BESIDE_PILES = 5;

/** Call it once the table is drawn, and again when the rules or the window change. */
export function fitTable({ game, scene }) {
  const [table, felt] = [byId("table"), byId("felt")];
  felt.style.setProperty("--columns", game.columns);
  felt.style.setProperty("--opponents", scene.seats.length - 1);
  felt.classList.toggle("wide", game.columns > MOST_COLUMNS_BESIDE_PILES);
  const room = Math.ceil(parseFloat(getComputedStyle(table).minHeight));
  const resize = (size) => felt.style.setProperty("--size", `${Math.max(size, SMALLEST_PX)}px`);

  resize(LARGEST_PX);
  let size = felt.querySelector("#own .spot").offsetWidth; // The window's width may allow less.
  resize(size);
  while (size > SMALLEST_PX && table.offsetHeight > room) resize((size -= STEP_PX));
}
