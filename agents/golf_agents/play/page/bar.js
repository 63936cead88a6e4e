// The bar beside the felt: what just happened, what to do now, and a button for each thing to do.

import { byId, element } from "./dom.js";
import { odds, written } from "./hint.js";
import { may, verbInHand, verbOf } from "./moves.js";

/** The capital marks the key. No key makes one move, and then another in the same turn. */
const LABELS = { draw: "Draw", pass: "Pass", discard: "disCard", skip: "Skip", knock: "Knock" };

export function drawBar(ui, player) {
  const { state, hint, review, news, error } = ui;
  const scene = error ? null : state?.scene;
  const lines = {
    error,
    news: scene && news,
    latest: scene && !hint && !review && !news && latest(scene.events),
    notice: scene?.notice,
    prompt: scene && !hint && prompt(ui),
    hint: scene && (hint ? written(hint) : review?.verdict),
  };
  for (const [id, text] of Object.entries(lines)) {
    if (byId(id).textContent !== (text || "")) byId(id).textContent = text || "";
  }
  const retry = button("retry", "Try again", player.tryAgain, "primary");
  byId("actions").replaceChildren(...(scene ? buttons(ui, player).filter(Boolean) : [retry]));
}

/** A call, or a skip that ends a turn, would hide what the turn did. */
function latest(events) {
  const [last, before] = [events.at(-1), events.at(-2)];
  const ends = before?.seat === last?.seat && ["skip", "knock"].includes(last?.move);
  return ends ? `${before.text} ${last.text}` : last?.text;
}

export function prompt({ state: { game, scene }, verb }) {
  if (verb === "take") return `Choose the card that the ${topName(game, scene)} replaces.`;
  if (verb === "mark") return "Mark a card that equals the one you will replace. A mark cannot be undone.";
  return scene.prompt;
}

function buttons(ui, player) {
  const { game, scene } = ui.state;
  const review = game.reviews && button("review", "Review", player.showReview);
  if (scene.stage === "bots_move") return [];
  if (scene.stage === "deal_over") return [review, button("next", "Next deal", player.nextDeal, "primary")];
  if (scene.stage === "match_over") {
    return [review, button("again", "play Again", player.chooseMatch, "primary")];
  }

  const badge = (verb) => odds(ui.hint, (move) => verbOf(move) === verb);
  const plain = (verb, kind) =>
    may(scene.view, verb) && button(verb, LABELS[verb], () => player.play(verb), kind, badge(verb));
  const choice = (verb, label, back, kind) =>
    ui.verb === verb
      ? button(verb, back, () => player.choose(null))
      : verbInHand(ui) !== verb && button(verb, label, () => player.choose(verb), kind, badge(verb));
  return [
    may(scene.view, "take") && choice("take", `Take ${topName(game, scene)}`, "put Back", "primary"),
    ...["draw", "pass", "discard", "skip"].map((verb) => plain(verb, "primary")),
    may(scene.view, "mark") && choice("mark", "Mark set", "Back"),
    plain("knock"),
    ui.hint
      ? button("follow", "Follow hint", () => player.play(ui.hint.move), "hinted")
      : button("advise", "Hint", player.askHint),
  ];
}

/** The first capital in `keyed` is the button's key. */
function button(name, keyed, onclick, kind, badge) {
  const at = keyed.search(/[A-Z]/);
  const label = keyed[0].toUpperCase() + keyed.slice(1, at + 1).toLowerCase() + keyed.slice(at + 1);
  const text = element("span", {}, label.slice(0, at), element("u", {}, label[at]), label.slice(at + 1));
  const names = { id: `do-${name}`, "aria-keyshortcuts": keyed[at], "aria-label": label };
  return element("button", { type: "button", class: kind, onclick, ...names }, text, badge);
}

const topName = (game, scene) => game.cards[scene.view.discards.at(-1)].name;
