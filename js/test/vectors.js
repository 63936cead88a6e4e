/** Checks a bot against a file of `golf vectors`. It runs in Node, in browsers and on Hermes. */

const NEARLY = 1e-4;

/** The number of lines that the bot answers as they say, and the first line that it does not. */
export async function checkVectors(bot, text) {
  let passed = 0;
  for (const line of text.trimEnd().split("\n")) {
    const { view, legal, answer } = JSON.parse(line);
    const draws = bot.metadata.samples || view.difficulty < 1;
    const given = await bot.answer(view).catch((error) => ({ error: String(error) }));
    if (given.error || !agrees(given, answer, legal, draws)) return { passed, failed: { view, answer, given } };
    passed++;
  }
  return { passed };
}

function agrees(given, answer, legal, draws) {
  const chances = answer.probabilities;
  const isTied = given.move !== answer.move && chances[answer.move] - chances[given.move] < NEARLY;
  const fieldsOf = ({ warnings = [] }) => warnings.map((warning) => warning.split(":")[0]).join();
  return (
    Object.keys(given.probabilities).join() === legal.join() &&
    legal.every((move) => Math.abs(given.probabilities[move] - chances[move]) < NEARLY) &&
    (answer.margin === null ? given.margin === null : Math.abs(given.margin - answer.margin) < 0.01) &&
    (draws || isTied || ["move", "verb", "slot", "target"].every((part) => given[part] === answer[part])) &&
    fieldsOf(given) === fieldsOf(answer)
  );
}
