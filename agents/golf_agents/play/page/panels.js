// Everything around the table: the heading, the scorecard, the moves so far and the key to the marks.

import { spot } from "./cards.js";
import { byId, element, signed } from "./dom.js";

const DEALS_SHOWN_AHEAD = 9;
const ANNOUNCEMENTS_KEPT = 20;

export function drawPanels({ match, game, scene }) {
  byId("game").textContent = game.name;
  byId("difficulty").textContent = game.difficulty;
  byId("save").href = `api/record?match=${match}`;
  byId("save").hidden = scene.seats[0].points.length === 0;
  byId("progress").textContent = scene.progress;
  drawScorecard(game, scene);
  const moves = scene.events.map(({ seat, text }) =>
    element("li", { class: seat === scene.view.seat && "own" }, text),
  );
  byId("log").replaceChildren(...moves.reverse());
  drawMarks(game);
}

/** Has a screen reader say something. */
export function announce(...sentences) {
  const announcer = byId("announcer");
  announcer.append(element("p", {}, sentences.filter(Boolean).join(" ")));
  if (announcer.children.length > ANNOUNCEMENTS_KEPT) announcer.firstChild.remove();
}

function drawScorecard(game, { seats, view }) {
  const played = seats[0].points.length;
  const deals = [...Array(Math.max(played, Math.min(game.deals ?? 0, DEALS_SHOWN_AHEAD))).keys()];
  const headings = ["Deal", ...deals.map((deal) => deal + 1), "Total"];
  const row = ({ name, points, total, place }) =>
    element(
      "tr",
      { class: played > 0 && place === 1 && "leader" },
      element("th", { scope: "row" }, name),
      ...[...deals.map((deal) => points[deal] ?? ""), total].map((cell) => element("td", {}, signed(cell))),
    );
  const scorecard = byId("scorecard");
  const table = element(
    "table",
    {},
    element("thead", {}, element("tr", {}, ...headings.map((text) => element("th", { scope: "col" }, text)))),
    element("tbody", {}, ...[...seats.slice(view.seat), ...seats.slice(0, view.seat)].map(row)),
  );
  if (table.isEqualNode(scorecard.firstChild)) return;
  scorecard.replaceChildren(table);
  if (played >= DEALS_SHOWN_AHEAD) scorecard.scrollLeft = scorecard.scrollWidth;
}

function drawMarks(game) {
  const ranks = Object.keys(game.cards);
  const rank = ranks.includes("7") ? "7" : ranks[0];
  const has = (mark) => game.marks.includes(mark);
  const combination = { slots: [0, 1], points: 0 };
  const marks = [
    ["Face down, unknown", true, { card: null }],
    ["Just played", true, { card: rank, face_up: true }, "fresh"],
    [`Face down; ${has("seen_by") ? "you" : "only you"} know it`, has("secret"), { card: rank }],
    ["Face down; all know it", has("public"), { card: rank, public: true }],
    ["Its owner looked at this slot", has("looked_at"), { card: null, looked_at: true }],
    ["Locked for this deal", has("locked"), { card: null, locked: true }],
    ["Known to Bot 1 and Bot 2", has("seen_by"), { card: null, bots: [1, 2] }],
    ["Marked, to go with a set", has("marked"), { card: null, marked: true }],
    ["Gone; counts nothing", has("gone"), { gone: true }],
    ["Scored together", has("combined"), { card: rank, face_up: true, combination, scores: true }],
    ["Joker", ranks.includes("X"), { card: "X", face_up: true }],
  ];
  const entry = ([text, , slot, kind]) =>
    element("li", {}, spot(game, slot, { label: "Example", kinds: [kind] }), text);
  byId("marks").replaceChildren(...marks.filter(([, applies]) => applies).map(entry));
}
