// The course of play. The server holds the match; the page draws its state and asks for the next one.

import { drawBar, prompt } from "./bar.js";
import { aDialogIsOpen, showRules, showScores } from "./dialogs.js";
import { byId } from "./dom.js";
import { fitTable, keepFitting } from "./fit.js";
import { spoken } from "./hint.js";
import { keepingFocus, listenToKeys } from "./keyboard.js";
import { showMove } from "./motion.js";
import { CHOSEN_VERBS, verbOf } from "./moves.js";
import { chooseMatch, warnOfEnding } from "./new-match.js";
import { pauseMs } from "./pace.js";
import { announce, drawPanels } from "./panels.js";
import { holdOffRepeats, listenForRepeats } from "./repeats.js";
import { drawReview, showReview } from "./review.js";
import { isAt, placeOf, request, StaleError } from "./server.js";
import { drawTable } from "./table.js";

/**
 * `verb`: the player has chosen to take or to mark, which is no move until a card is chosen too.
 * `news`: what happened while the player was not looking. It stays until their next move.
 */
const ui = { state: null, verb: null, hint: null, review: null, news: "", error: null };
let pending = null;
let botTimer;

const player = {
  play: (move) => ask("move", { move }, showOwnChange),
  nextDeal: () => ask("advance", {}, showOwnChange),
  askHint: () => ask("hint", {}, showHint),
  chooseMatch: () => chooseMatch(ui, { show: showOwnChange, refresh }),
  showReview,
  tryAgain() {
    pending?.abort();
    setPending(null);
    ask("state", null, catchUp);
  },
  choose(verb) {
    if (pending || verb === ui.verb) return;
    ui.verb = verb;
    draw();
    announce(prompt(ui));
  },
};

/** One request at a time: whatever is pressed meanwhile was meant for a table that is about to change. */
async function ask(path, body, use) {
  if (pending) return;
  const { signal } = setPending(new AbortController());
  try {
    const answer = await request(path, body && { ...placeOf(ui.state), ...body }, { signal, onslow: fail });
    setPending(null);
    use(answer);
  } catch (error) {
    if (signal.aborted) return;
    setPending(null);
    if (!(error instanceof StaleError)) return fail(error.message);
    ask("state", null, (state) => catchUp(state, use === show ? "" : "Nothing was played."));
  }
}

/** Looks whether the table has changed, and disturbs nothing if it has not. */
async function refresh() {
  const before = ui.state;
  const state = await request("state").catch(() => null);
  if (state && !pending && ui.state === before && (ui.error || !isAt(state, before))) catchUp(state);
}

function catchUp(state, outcome = "") {
  if (ui.state && !isAt(state, ui.state)) {
    const same = state.match === ui.state.match;
    const change = same ? "The match had moved on; here it is now." : "This is another match now.";
    ui.news = [change, outcome, state.news].filter(Boolean).join(" ");
  }
  show(state);
}

function showOwnChange(state) {
  ui.news = "";
  show(state);
}

function show(state) {
  const { scene } = state;
  const latest = isAt({ ...state, step: state.step - 1 }, ui.state) && scene.events.at(-1);
  Object.assign(ui, { state, verb: null, hint: null, review: null, news: ui.news || state.news, error: null });
  draw({ refit: !latest });
  drawPanels(state);
  drawReview(ui);
  warnOfEnding(state);
  if (latest) showMove(latest, pauseMs(state));
  const botIsNext = scene.stage === "bots_move";
  announce(latest ? latest.text : `${scene.progress}.`, ...(botIsNext ? [] : [scene.notice, scene.prompt]));
  letBotsPlay();
  if (scene.mover === null && state.game.reviews) askForReview(state);
}

/** They wait while the player cannot watch. */
function letBotsPlay() {
  clearTimeout(botTimer);
  if (ui.state?.scene.stage !== "bots_move") return;
  botTimer = setTimeout(() => {
    if (!document.hidden && !aDialogIsOpen()) ask("advance", {}, show);
  }, pauseMs(ui.state));
}

function showHint(hint) {
  const verb = verbOf(hint.move);
  Object.assign(ui, { hint, verb: CHOSEN_VERBS.includes(verb) ? verb : null, news: "", error: null });
  draw({ focus: "do-follow" });
  announce(spoken(hint));
}

/** The coach takes a moment, in which the player may go on. */
async function askForReview(state) {
  const failed = ({ message }) => ({ verdict: `No review: ${message}`, mistakes: [] });
  const review = await request("review", placeOf(state)).catch(failed);
  if (ui.state !== state) return;
  ui.review = review;
  draw();
  drawReview(ui);
  announce(review.verdict);
}

function fail(message) {
  ui.error = message;
  draw();
}

function draw({ refit = false, focus } = {}) {
  keepingFocus(ui.state, focus, () => {
    if (ui.state) drawTable(ui, player);
    drawBar(ui, player);
  });
  if (ui.state) (refit ? fitTable : keepFitting)(ui.state);
  holdOffRepeats();
  Object.assign(byId("table").dataset, { stage: ui.state?.scene.stage, step: ui.state?.step });
}

function setPending(attempt) {
  byId("table").ariaBusy = String(attempt !== null);
  return (pending = attempt);
}

function comeBack() {
  if (document.hidden) return;
  letBotsPlay();
  refresh();
}

byId("open-scores").onclick = showScores;
byId("open-rules").onclick = () => ui.state && showRules(ui.state);
byId("open-new-match").onclick = () => ui.state && player.chooseMatch();
document.addEventListener("close", letBotsPlay, { capture: true });
document.addEventListener("visibilitychange", comeBack);
addEventListener("focus", comeBack);
addEventListener("resize", () => ui.state && fitTable(ui.state));
listenForRepeats();
listenToKeys(player);
player.tryAgain();
