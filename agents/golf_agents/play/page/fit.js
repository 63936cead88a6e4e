// Arranges the felt and sizes the cards, so that the whole table is in view with cards as large as can be.
// It measures what table.css lays out. Where even the smallest cards are too large, the opponents scroll.

import { byId } from "./dom.js";

/** Where the opponents are, and where the piles are. The usual arrangements win when it is close. */
const LAYOUTS = [
  { opponents: "above", piles: "beside", liking: 1.25 },
  { opponents: "above", piles: "column", liking: 1.1 },
  { opponents: "above", piles: "above", liking: 1.1 },
  { opponents: "beside", piles: "above", liking: 1 },
  { opponents: "beside", piles: "column", liking: 1 },
];
const OPPONENTS_PX = { least: 13, most: 84 };
const OWN_PX = { touchable: 44, most: 116 };

const felt = byId("felt");
let layout;

/** Call it once the table is drawn, and again when the rules or the window change. */
export function fitTable({ game }) {
  felt.style.setProperty("--columns", game.columns);
  felt.className = "measuring";
  const merits = LAYOUTS.map((candidate) => candidate.liking * fitLayout(candidate));
  layout = LAYOUTS[merits.indexOf(Math.max(...merits))];
  fitLayout(layout);
  felt.className = fits() ? "" : "crowded";
}

/** Shrinks the cards if the bar has grown. Otherwise they stay where the player last saw them. */
export function keepFitting(state) {
  if (felt.className === "crowded" || fits()) return;
  fitLayout(layout);
  if (!fits()) fitTable(state);
}

/** Gives the opponents what it can and the player the rest, and says how well that went. */
function fitLayout({ opponents, piles }) {
  Object.assign(felt.dataset, { opponents, piles });
  const ownFor = (other) => Math.round(Math.max(other / 0.72, Math.min(2.4 * other, OWN_PX.touchable)));
  const other = largest(OPPONENTS_PX.least, OPPONENTS_PX.most, (size) => resize(size, ownFor(size)));
  largest(ownFor(other), Math.min(OWN_PX.most, 3 * other), (size) => resize(other, size));
  const width = (id) => byId(id).querySelector(".spot").offsetWidth;
  if (fits()) return width("own") * width("opponents");
  return shown(felt) === 1 ? shown(byId("opponents")) : 0;
}

/** Applies the largest size that fits, or else the least. */
function largest(least, most, apply) {
  while (least < most) {
    const size = Math.ceil((least + most) / 2);
    apply(size);
    if (fits()) least = size;
    else most = size - 1;
  }
  apply(least);
  return least;
}

function resize(other, own) {
  felt.style.setProperty("--other", `${other}px`);
  felt.style.setProperty("--own", `${own}px`);
}

const fits = () => shown(felt) === 1 && shown(byId("opponents")) === 1;

/** The share of a box's content that is within it. */
const shown = (box) => (box.clientWidth * box.clientHeight) / (box.scrollWidth * box.scrollHeight);
