/** Runs a model: by our own operators where they are enough, and otherwise on onnxruntime-web. */

import { BotError } from "../errors.js";
import type { Model, Node } from "./model.js";
import { ATTRIBUTES, OPERATORS } from "./operators.js";
import type { Tensor } from "./tensor.js";

type Tensors = Record<string, Tensor>;

export interface Session {
  run(inputs: Tensors): Promise<Tensors>;
  release(): Promise<void>;
}

/** The module onnxruntime-web. Its own types are not named here, since an app need not have it. */
export interface Runtime {
  InferenceSession: { create(model: Uint8Array): Promise<any> };
  Tensor: new (type: any, data: any, dims: readonly number[]) => unknown;
}

export async function openSession(content: Uint8Array, model: Model, runtime?: Runtime): Promise<Session> {
  const foreign = new Set(model.nodes.filter((node) => !isOurs(node, model)).map((node) => node.operator));
  if (!foreign.size) return evaluator(model);
  runtime ??= (await importUnbundled("onnxruntime-web").catch((cause) => {
    throw new BotError(
      `this file's operators (${[...foreign].join(", ")}) need onnxruntime-web: \`npm install onnxruntime-web\`,` +
        ' and in a page `import * as runtime from "onnxruntime-web"` and call `loadBot(file, { runtime })`',
      { cause },
    );
  })) as Runtime;
  return onRuntime(content, runtime);
}

/** A name that is no literal keeps bundlers from following it. */
export function importUnbundled(name: string): Promise<any> {
  return import(/* @vite-ignore */ /* webpackIgnore: true */ name);
}

function isOurs({ operator, inputs, attributes }: Node, { constants }: Model): boolean {
  return (
    Object.hasOwn(OPERATORS, operator) &&
    (operator !== "Mod" || attributes.fmod === 1) &&
    Object.keys(attributes).every((name) => ATTRIBUTES.includes(name)) &&
    inputs.every((name) => constants.get(name) !== null)
  );
}

function evaluator(model: Model): Session {
  const plans = new Map<string, Plan>();
  return {
    async run(inputs) {
      const shapes = Object.values(inputs)
        .map(({ dims }) => dims)
        .join();
      if (!plans.has(shapes)) plans.set(shapes, planFor(model, inputs));
      const { values, steps } = plans.get(shapes)!;
      for (const [name, { data }] of Object.entries(inputs)) values.get(name)!.data.set(data);
      for (const step of steps) step();
      const copyOf = ({ dims, data }: Tensor) => ({ dims, data: data.slice() });
      return Object.fromEntries(model.outputs.map((name) => [name, copyOf(values.get(name)!)]));
    },
    release: async () => plans.clear(),
  };
}

type Plan = ReturnType<typeof planFor>;

/** Makes every array once for inputs of these shapes, and computes at once what depends on no more than that. */
function planFor({ nodes, constants }: Model, inputs: Tensors) {
  const values = new Map([...(constants as Map<string, Tensor>), ...Object.entries(inputs)]);
  const [varying, steps] = [new Set(Object.keys(inputs)), [] as (() => void)[]];
  for (const { operator, inputs, output, attributes } of nodes) {
    const { compute, ...result } = OPERATORS[operator](
      inputs.map((name) => values.get(name)!),
      attributes,
    );
    values.set(output, result);
    if (operator !== "Shape" && inputs.some((name) => varying.has(name))) varying.add(output);
    if (compute && varying.has(output)) steps.push(compute);
    else compute?.();
  }
  return { values, steps };
}

async function onRuntime(content: Uint8Array, { InferenceSession, Tensor }: Runtime): Promise<Session> {
  const session = await InferenceSession.create(content).catch((cause) => {
    throw new BotError(`onnxruntime-web cannot open the file: ${cause}`, { cause });
  });
  return {
    run(inputs) {
      const tensors = Object.entries(inputs).map(([name, { data, dims }]) => [
        name,
        new Tensor("int32", data, dims),
      ]);
      return session.run(Object.fromEntries(tensors));
    },
    release: () => session.release(),
  };
}
