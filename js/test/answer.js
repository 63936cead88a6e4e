/**
 * Answers views, for the tests in tests/javascript to compare with Python's answers.
 * It reads a JSON list of {file, views, options, luck} on stdin, and prints a list of results for each.
 */

import { json } from "node:stream/consumers";

import { loadBot } from "golf-bot";

const failure = ({ name, message }) => ({ error: message, name });

async function answerAll({ file, views = [], options, luck }) {
  const bot = await loadBot(file, { ...options, ...(luck !== undefined && { random: () => luck }) });
  const answers = await Promise.all(views.map((view) => bot.answer(view).catch(failure)));
  await bot.close();
  return answers;
}

const results = [];
for (const job of await json(process.stdin)) results.push(await answerAll(job).catch(failure));
console.log(JSON.stringify(results));
