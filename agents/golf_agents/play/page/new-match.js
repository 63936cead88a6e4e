// The dialog for a new match.

import { byId } from "./dom.js";
import { placeOf, request, StaleError } from "./server.js";

const dialog = byId("new-match");
const form = dialog.querySelector("form");
const fields = form.elements;

/** The players and the deals, once the player has set them. They outlast a change of game. */
const entered = {};

/** Asks for the settings until the server takes them, and gives the new state to `show`. */
export function chooseMatch(ui, { show, refresh }) {
  const { game, scene } = ui.state;
  const usual = game.menu[game.name];
  if (scene.seats.length !== usual.players) entered.players ??= scene.seats.length;
  if (game.deals !== usual.deals) entered.deals ??= game.deals ?? "";
  fields.rules.replaceChildren(...Object.keys(game.menu).map((name) => new Option(name)));
  fields.rules.value = game.name;
  if (![...fields.difficulty.options].some(({ value }) => value === String(game.difficulty))) {
    fields.difficulty.add(new Option(game.difficulty));
  }
  fields.difficulty.value = game.difficulty;
  fields.deals.max = game.most_deals;
  fields.rules.onchange = () => offer(game.menu[fields.rules.value]);
  offer(usual);
  form.ariaBusy = "false";
  form.onsubmit = (event) => {
    event.preventDefault();
    if (form.ariaBusy === "false") start(ui.state, show, refresh);
  };
  dialog.showModal();
  refresh();
}

/** Says what Start would end. Call it for every state, since another tab may be playing. */
export function warnOfEnding({ game, scene }) {
  const begun = scene.seats[0].points.length || scene.events.some(({ seat }) => seat === scene.view.seat);
  const ends = begun && scene.stage !== "match_over";
  const match = `${game.name}, ${scene.progress.toLowerCase()}`;
  byId("new-match-warning").textContent = ends ? `End the match in progress (${match})?` : "";
  fields.start.textContent = ends ? "End it and start" : "Start";
}

function offer({ summary, players, player_counts: counts, deals }) {
  byId("new-summary").textContent = summary;
  fields.players.replaceChildren(...counts.map((count) => new Option(count)));
  fields.players.value = Math.max(counts[0], Math.min(entered.players ?? players, counts.at(-1)));
  fields.deals.value = entered.deals || (deals ?? "");
  fields.deals.required = deals !== null;
  fields.deals.placeholder = deals === null ? "No limit" : "";
  complain("");
}

async function start(current, show, refresh) {
  if (!fields.deals.validity.valid) {
    fields.deals.focus();
    return complain(`Deals must be a whole number from 1 to ${Number(fields.deals.max).toLocaleString("en")}.`);
  }
  const settings = {
    rules: fields.rules.value,
    players: Number(fields.players.value),
    deals: fields.deals.value ? Number(fields.deals.value) : null,
    difficulty: fields.difficulty.value,
  };
  form.ariaBusy = "true";
  try {
    const state = await request("match", { ...placeOf(current), ...settings }, { onslow: complain });
    dialog.close();
    show(state);
  } catch (error) {
    const stale = error instanceof StaleError;
    if (stale) await refresh();
    complain(stale ? "The table has changed in another tab, so nothing was started." : error.message);
  }
  form.ariaBusy = "false";
}

function complain(message) {
  byId("new-match-error").textContent = message;
}

fields.players.oninput = fields.deals.oninput = ({ target }) => (entered[target.name] = target.value);
fields.cancel.onclick = () => dialog.close();
