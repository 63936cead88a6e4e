/** Makes all that the package ships but its types: the two scripts, and the champions. */

import { mkdir, readdir, readFile, rm, writeFile } from "node:fs/promises";

import { build } from "esbuild";

const CHAMPIONS = "../agents/golf_agents/champions";

for (const folder of ["dist", "champions"]) {
  await rm(folder, { recursive: true, force: true });
  await mkdir(folder);
}

const options = { entryPoints: ["src/index.ts"], bundle: true, target: "es2022" };
await build({ ...options, format: "esm", outfile: "dist/index.js" });
await build({ ...options, format: "iife", globalName: "golfBot", minify: true, outfile: "dist/golf-bot.js" });

// By default no bundler takes in an .onnx file, so each champion is also a module that exports its bytes.
for (const file of await readdir(CHAMPIONS)) {
  if (!file.endsWith(".onnx")) continue; // `golf export` fits the generalist to rules.
  const [name, content] = [
    `champions/${file.slice(0, -".onnx".length)}`,
    await readFile(`${CHAMPIONS}/${file}`),
  ];
  const bytes = `Uint8Array.from(atob("${content.toString("base64")}"), (byte) => byte.charCodeAt(0))`;
  await writeFile(`${name}.onnx`, content);
  await writeFile(`${name}.js`, `export default ${bytes};\n`);
  await writeFile(`${name}.d.ts`, "declare const file: Uint8Array;\nexport default file;\n");
}
