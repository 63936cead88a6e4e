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
    Object.keys(attributes).every((name) => ATTRIBUTES.includes(name)) &&
    inputs.every((name) => constants.get(name) !== null)
  );
}

function evaluator({ nodes, constants, outputs }: Model): Session {
  const values = new Map(constants as Map<string, Tensor>);
  const compute = ({ operator, inputs, output, attributes }: Node) => {
    const operands = inputs.map((name) => values.get(name)!);
    values.set(output, OPERATORS[operator](operands, attributes));
  };
  // What depends on no input, such as a transposed weight, is computed once.
  const varying: Node[] = [];
  for (const node of nodes) {
    if (node.inputs.every((name) => values.has(name))) compute(node);
    else varying.push(node);
  }
  return {
    async run(inputs) {
      for (const [name, tensor] of Object.entries(inputs)) values.set(name, tensor);
      varying.forEach(compute);
      return Object.fromEntries(outputs.map((name) => [name, values.get(name)!]));
    },
    release: async () => values.clear(),
  };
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
