// The course of play. The server holds the match; the page draws its state and asks for the next one.

import { drawBar, prompt } from "./bar.js";
import { chooseMatch, showRules } from "./dialogs.js";
import { byId } from "./dom.js";
import { fitTable } from "./fit.js";
import { spoken } from "./hint.js";
import { keepingFocus, listenToKeys } from "./keyboard.js";
import { showMove } from "./motion.js";
import { announce, drawPanels } from "./panels.js";
import { request, StaleError } from "./server.js";
import { drawTable } from "./table.js";

/** `holding`: the player has picked up the top discard, which is no move until a slot is chosen. */
const ui = { state: null, holding: false, hint: null, error: null };
let waiting = false;
let botTimer;

const player = {
  play: (move) => ask("move", { step: ui.state.step, move }, show),
  nextDeal: advance,
  askHint: () => ask("hint", { step: ui.state.step }, showHint),
  reload: () => ask("state", undefined, show),
  chooseMatch: () => chooseMatch(ui.state, show),
  hold(holding) {
    if (waiting || holding === ui.holding) return;
    ui.holding = holding;
    draw();
    announce(prompt(ui));
  },
};

function advance() {
  return ask("advance", { step: ui.state.step }, show);
}

/** One request at a time: whatever is pressed meanwhile was meant for a table that is about to change. */
async function ask(path, body, use) {
  if (waiting) return;
  setWaiting(true);
  try {
    const answer = await request(path, body);
    if (body && body.step !== ui.state.step) throw new StaleError();
    setWaiting(false);
    use(answer);
  } catch (error) {
    setWaiting(false);
    if (error instanceof StaleError) return player.reload();
    ui.error = error.message;
    draw();
  }
}

function show(state) {
  const { scene } = state;
  const latest = state.step === ui.state?.step + 1 && scene.events.at(-1);
  Object.assign(ui, { state, holding: false, hint: null, error: null });
  draw({ refit: !latest });
  drawPanels(state);
  if (latest) showMove(latest, pause());
  const botIsNext = scene.stage === "bots_move";
  announce(latest ? latest.text : `${scene.progress}.`, ...(botIsNext ? [] : [scene.notice, scene.prompt]));
  clearTimeout(botTimer);
  if (botIsNext) botTimer = setTimeout(advance, pause());
}

function showHint(hint) {
  ui.hint = hint;
  ui.holding &&= hint.move.startsWith("take");
  draw();
  announce(spoken(hint));
}

function draw({ refit = false } = {}) {
  keepingFocus(() => {
    if (ui.state) drawTable(ui, player);
    drawBar(ui, player);
    if (refit) fitTable(ui.state);
  });
  Object.assign(byId("table").dataset, { stage: ui.state?.scene.stage, step: ui.state?.step });
}

function setWaiting(on) {
  waiting = on;
  byId("table").ariaBusy = String(on);
}

/** Before each move of a bot, in milliseconds. */
function pause() {
  return 1000 * ui.state.game.pace * Number(byId("pace").value);
}

/** The second click of a double click would land on whatever the first one put there. */
function ignoreSecondClick(event) {
  if (event.detail > 1) event.stopPropagation();
}

byId("table").addEventListener("click", ignoreSecondClick, { capture: true });
byId("open-rules").onclick = () => ui.state && showRules(ui.state);
byId("open-new-match").onclick = () => ui.state && player.chooseMatch();
addEventListener("resize", () => ui.state && fitTable(ui.state));
listenToKeys(player);
player.reload();
