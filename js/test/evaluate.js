/**
 * Runs ONNX models on our own evaluator, for tests/javascript to compare with onnxruntime.
 * It reads a JSON list of {model, runs} on stdin, and prints for each run its outputs or its refusal.
 */

import { json } from "node:stream/consumers";
import { fileURLToPath } from "node:url";

import { build } from "esbuild";

const contents = 'export * from "./model.js"; export * from "./session.js";';
const resolveDir = fileURLToPath(new URL("../src/onnx", import.meta.url));
const { outputFiles } = await build({
  stdin: { contents, resolveDir },
  bundle: true,
  format: "esm",
  write: false,
});
const { openSession, readModel } = await import(
  `data:text/javascript,${encodeURIComponent(outputFiles[0].text)}`
);

const noRuntime = { InferenceSession: { create: () => Promise.reject("none") } };

function refusal(error) {
  if (error.name !== "BotError") throw error;
  return null;
}

const results = [];
for (const { model, runs } of await json(process.stdin)) {
  const content = new Uint8Array(Buffer.from(model, "base64"));
  const session = await openSession(content, readModel(content), noRuntime).catch(refusal);
  results.push([]);
  for (const numbers of runs) {
    const outputs = await session
      ?.run({ x: { dims: [numbers.length], data: Int32Array.from(numbers) } })
      .catch(refusal);
    results.at(-1).push(outputs ? { dims: outputs.y.dims, data: Array.from(outputs.y.data, String) } : null);
  }
}
console.log(JSON.stringify(results));
