// Shows a move by sliding its cards, already drawn where they end up, from where they were.

import { byId } from "./dom.js";
import { slotId } from "./table.js";

const LONGEST_MS = 450;

export function showMove({ seat, move }, pauseMs) {
  if (!pauseMs || matchMedia("(prefers-reduced-motion: reduce)").matches) return;
  const timing = { duration: Math.min(LONGEST_MS, 0.7 * pauseMs), easing: "ease-in-out" };
  const [verb, number] = move.split(" ");
  const slot = slotId(seat, number);
  const journeys = {
    draw: [["stock", "drawn"]],
    pass: [["stock", "pile"]],
    discard: [["drawn", "pile"]],
    place: [
      ["drawn", slot],
      [slot, "pile"],
    ],
    take: [
      ["pile", slot],
      [slot, "pile"],
    ],
  };
  for (const [from, to] of journeys[verb] ?? []) slide(byId(from), byId(to), timing);
  if (verb === "flip" || verb === "peek") byId(slot).firstChild.animate({ scale: ["0 1", "1 1"] }, timing);
}

function slide(from, to, timing) {
  const [start, end] = [from.getBoundingClientRect(), to.getBoundingClientRect()];
  const offset = `translate(${start.x - end.x}px, ${start.y - end.y}px) scale(${start.width / end.width})`;
  to.firstChild.animate(
    { transform: [offset, "none"], transformOrigin: ["0 0", "0 0"], zIndex: [1, 1] },
    timing,
  );
}
