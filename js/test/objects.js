/** Cards in the kinds of object that JSON cannot carry. Run by tests/javascript/test_parity.py. */

import assert from "node:assert/strict";
import { test } from "node:test";
import { runInNewContext } from "node:vm";

import { loadBot } from "golf-bot";
import champion from "golf-bot/champions/classic6";

const bot = await loadBot(champion);
const hands = [
  ["Q", null, null, "7", null, null],
  [null, "5", null, null, "A", null],
];
const view = { seat: 0, hands, discards: ["K"] };
const withFirst = (card) => ({ ...view, hands: [[card, ...hands[0].slice(1)], hands[1]] });

class Guarded {
  #rank;
  #isUp;
  constructor(rank, isUp) {
    [this.#rank, this.#isUp] = [rank, isUp];
  }
  get rank() {
    return this.#rank;
  }
  get faceUp() {
    return this.#isUp;
  }
  flip() {}
}

const holders = {
  getters: (rank, up) => new Guarded(rank, up),
  subclass: (rank, up) => new (class extends Guarded {})(rank, up),
  map: (rank, up) => new Map(Object.entries({ rank, hidden: !up })),
  nested: (rank, up) => ({ card: new Guarded(rank, up) }),
  inherited: (rank, up) => Object.assign(Object.create({ isVisible: up }), { rank }),
  unlisted: (rank, up) => Object.defineProperty({ rank }, "faceUp", { value: up }),
  bare: (rank, up) => Object.assign(Object.create(null), { rank, faceUp: up }),
  proxy: (rank, up) => new Proxy({ rank, faceUp: up }, {}),
  foreign: (rank, up) => runInNewContext("({ rank, faceUp })", { rank, faceUp: up }),
};

for (const [kind, hold] of Object.entries(holders)) {
  test(`a card is read by its fields: ${kind}`, async () => {
    const held = hands.map((hand) => hand.map((rank) => hold(rank ?? "9", rank !== null)));
    assert.deepEqual(await bot.answer({ ...view, hands: held }), await bot.answer(view));
  });
}

test("the drawn card, the view and its rules are read by their fields", async () => {
  const expected = await bot.answer({ ...view, drawn: "2" });
  assert.deepEqual(await bot.answer({ ...view, drawn: new Guarded("2", false) }), expected);
  assert.deepEqual(await bot.answer(Object.assign(Object.create({ drawn: "2" }), view)), expected);
  const rules = { base: "classic6", values: new Map([["K", 10]]) };
  await assert.rejects(bot.answer({ ...view, rules }), /other rules \(values\)/);
});

test("a card that cannot be read is refused", async () => {
  const failing = () => assert.fail();
  for (const [card, message] of [
    [new (class {})(), /give the rank/],
    [new Set(["Q"]), /give the rank/],
    [Promise.resolve("Q"), /give the rank/],
    [new String("Q"), /give the rank/],
    [{ card: new Date(), faceUp: false }, /'card' holds neither/],
    [{ rank: "Q", isHidden: () => true }, /'isHidden' may say/],
    [Object.defineProperty({ rank: "Q" }, "hidden", { get: failing }), /'hidden' cannot be read/],
  ]) {
    await assert.rejects(bot.answer(withFirst(card)), { name: "ViewError", message });
  }
});
