/**
 * Makes a module that exports a bot file's bytes, since by default no bundler takes in an .onnx file:
 *
 *     node node_modules/golf-bot/embed.js ours.onnx     # writes ours.onnx.js, and its types
 */

import { readFile, realpath, writeFile } from "node:fs/promises";
import { fileURLToPath } from "node:url";

/** As `atob`, which older versions of Hermes lack. Its source goes into each module. */
function fromBase64(text, length) {
  const digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  const values = new Uint8Array(128);
  for (let value = 0; value < 64; value++) values[digits.charCodeAt(value)] = value;
  const bytes = new Uint8Array(length);
  for (let index = 0; index < length; index++) {
    const first = ((index * 4) / 3) | 0;
    const pair = (values[text.charCodeAt(first)] << 6) | values[text.charCodeAt(first + 1)];
    bytes[index] = pair >> (4 - 2 * (index % 3));
  }
  return bytes;
}

/** Writes `name`.js and `name`.d.ts. */
export async function embed(content, name) {
  const bytes = `fromBase64("${content.toString("base64")}", ${content.length})`;
  await writeFile(`${name}.js`, `${fromBase64}\n\nexport default ${bytes};\n`);
  await writeFile(`${name}.d.ts`, "declare const file: Uint8Array;\nexport default file;\n");
}

if ((await realpath(process.argv[1])) === fileURLToPath(import.meta.url)) {
  try {
    const files = process.argv.slice(2);
    if (!files.length || !files.every((file) => /\.onnx$/i.test(file))) {
      throw new Error("name one or more bot files, as in: node embed.js ours.onnx");
    }
    for (const file of files) {
      await embed(await readFile(file), file);
      console.log(`Wrote ${file}.js`);
    }
  } catch (error) {
    console.error(`error: ${error.message}`);
    process.exitCode = 2;
  }
}
