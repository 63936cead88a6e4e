/** An app for tests/javascript to bundle with Metro and run on Hermes. The test writes the files beside it. */

import { BotError, loadBot, ViewError } from "golf-bot";
import cabo from "golf-bot/champions/cabo";

import sent from "./sent.json";
import ours from "./ours.onnx.js";
import { checkVectors } from "./vectors.js";

async function main() {
  const [bot, easy] = [await loadBot(ours), await loadBot(cabo, { difficulty: "easy" })];
  const moveOrError = (view) =>
    bot.answer(view).then(
      ({ move }) => move,
      (error) => (error instanceof ViewError ? error.message : Promise.reject(error)),
    );
  return {
    vectors: await checkVectors(await loadBot(cabo), sent.vectors),
    ours: await Promise.all(sent.views.map(moveOrError)),
    easy: await easy.move(JSON.parse(sent.vectors.split("\n")[0]).view),
    refusesOtherFiles: await loadBot(ours.slice(0, 999)).catch((error) => error instanceof BotError),
  };
}

main().then(
  (results) => print(JSON.stringify(results)),
  (error) => print(error.stack),
);
