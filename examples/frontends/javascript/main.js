/** The page of a deal against a bot. */

import { loadBot } from "golf-bot";
import champion from "golf-bot/champions/classic6";

import { Deal } from "./game.js";

const [YOU, BOT] = [0, 1];
const status = document.querySelector("[role=status]");
const deal = new Deal();
const query = new URLSearchParams(location.search);
const bot = loadBot(query.get("bot") ?? champion, { difficulty: query.get("difficulty") ?? "hard" });
bot.then(
  () => show(""),
  (error) => (status.textContent = error.message),
);

async function play(move) {
  deal.make(move);
  show("");
  const replies = [];
  while (deal.seat === BOT && !deal.isOver) {
    replies.push(await (await bot).move(deal.view));
    deal.make(replies.at(-1));
  }
  if (replies.length) show(`Bot: ${replies.join(", ")}.`);
}

function show(news) {
  const legal = deal.seat === YOU && !deal.isOver ? deal.legal : [];
  const card = (face, move) => {
    const button = document.createElement("button");
    button.className = !face ? "back" : /[♥♦]/.test(face) ? "red" : "";
    button.disabled = !legal.includes(move);
    button.ariaLabel = `${face || "face down"}${button.disabled ? "" : `: ${move}`}`;
    button.onclick = () => play(move);
    button.append(face);
    return button;
  };
  const face = (slot) => (slot.faceUp || deal.isOver ? slot.card : "");
  const verb = legal[0]?.split(" ")[0];
  const drawn = deal.drawn ? [card(deal.drawn)] : [];
  const fill = (id, cards) => document.getElementById(id).replaceChildren(...cards);
  fill("theirs", deal.hands[BOT].map((slot) => card(face(slot))));
  fill("middle", [card("", "draw"), card(deal.discards.at(-1), "discard"), ...drawn]);
  fill("yours", deal.hands[YOU].map((slot, index) => card(face(slot), `${verb} ${index}`)));
  const prompts = {
    flip: "Turn two of your cards up.",
    take: "Pick a card to swap for the top discard, or draw from the stock.",
    place: "Pick a card to replace, or the pile to discard.",
  };
  const result = `You score ${deal.points(YOU)}, the bot ${deal.points(BOT)}. The lower score wins.`;
  status.textContent = `${news} ${deal.isOver ? result : (prompts[verb] ?? "")}`;
}
