/** Makes all that the package ships but its types: the three scripts, and the champions. */

import { mkdir, readdir, readFile, rm, writeFile } from "node:fs/promises";

import { build } from "esbuild";

import { embed } from "./embed.js";

const CHAMPIONS = "../agents/golf_agents/champions";

for (const folder of ["dist", "champions"]) {
  await rm(folder, { recursive: true, force: true });
  await mkdir(folder);
}

const options = { entryPoints: ["src/index.ts"], bundle: true, target: "es2022" };
await build({ ...options, format: "esm", outfile: "dist/index.js" });
await build({ ...options, format: "esm", dropLabels: ["NOT_IN_METRO"], outfile: "dist/metro.js" });
await build({ ...options, format: "iife", globalName: "golfBot", minify: true, outfile: "dist/golf-bot.js" });

for (const file of await readdir(CHAMPIONS)) {
  if (!file.endsWith(".onnx")) continue; // `golf export` fits the generalist to rules.
  const [name, content] = [
    `champions/${file.slice(0, -".onnx".length)}`,
    await readFile(`${CHAMPIONS}/${file}`),
  ];
  await writeFile(`${name}.onnx`, content);
  await embed(content, name);
}
