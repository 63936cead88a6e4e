/**
 * Answers views, for the tests in tests/javascript to compare with Python's answers.
 * It reads a JSON list of {file, views, options, luck} on stdin, and prints a list of results for each.
 * A job may be {file, options, vectors} too, with the path of a file of `golf vectors`.
 */

import { readFile } from "node:fs/promises";
import { json } from "node:stream/consumers";

import { loadBot } from "golf-bot";

import { checkVectors } from "./vectors.js";

const failure = ({ name, message }) => ({ error: message, name });

async function answerAll({ file, views = [], options, luck, vectors }) {
  const bot = await loadBot(file, { ...options, ...(luck !== undefined && { random: () => luck }) });
  if (vectors) return checkVectors(bot, await readFile(vectors, "utf8"));
  const answers = await Promise.all(views.map((view) => bot.answer(view).catch(failure)));
  await bot.close();
  return answers;
}

const results = [];
for (const job of await json(process.stdin)) results.push(await answerAll(job).catch(failure));
console.log(JSON.stringify(results));
