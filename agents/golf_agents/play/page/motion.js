// Shows a move by sliding its cards, already drawn where they end up, from where they were.

import { byId } from "./dom.js";
import { verbOf } from "./moves.js";
import { slotId } from "./table.js";

const LONGEST_MS = 450;
const TURNING = ["flip", "peek", "spy"];

export function showMove({ move, slots }, pauseMs) {
  if (!pauseMs || matchMedia("(prefers-reduced-motion: reduce)").matches) return;
  const timing = { duration: Math.min(LONGEST_MS, 0.7 * pauseMs), easing: "ease-in-out" };
  const verb = verbOf(move);
  const [slot, other] = slots.map((touched) => slotId(...touched));
  const journeys = {
    draw: [["stock", "drawn"]],
    pass: [["stock", "pile"]],
    discard: [["drawn", "pile"]],
    place: [["drawn", slot], [slot, "pile"]],
    take: [["pile", slot], [slot, "pile"]],
    get: [[slot, other], [other, slot]],
  };
  for (const [from, to] of journeys[verb] ?? []) slide(byId(from), byId(to), timing);
  if (TURNING.includes(verb)) cardIn(byId(slot))?.animate({ scale: ["0 1", "1 1"] }, timing);
}

/** A slot that has just been cleared has none. */
const cardIn = (spot) => spot.querySelector(".card");

function slide(from, to, timing) {
  const [start, end] = [from.getBoundingClientRect(), to.getBoundingClientRect()];
  const offset = `translate(${start.x - end.x}px, ${start.y - end.y}px) scale(${start.width / end.width})`;
  cardIn(to)?.animate(
    { transform: [offset, "none"], transformOrigin: ["0 0", "0 0"], zIndex: [1, 1] },
    timing,
  );
}
