/** Runs a model: by our own operators where they are enough, and otherwise on onnxruntime-web. */

import { BotError } from "../errors.js";
import { survey } from "./checking.js";
import type { Model } from "./model.js";
import { OPERATORS } from "./operators.js";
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
  const { foreign, varying } = survey(model);
  if (!foreign.length) return evaluator(model, varying);
  runtime ??= (await importUnbundled("onnxruntime-web").catch((cause) => {
    throw new BotError(
      `this file's operators (${foreign.join(", ")}) need onnxruntime-web: \`npm install onnxruntime-web\`,` +
        ' and in a page or an app `import * as runtime from "onnxruntime-web"` and call `loadBot(file, { runtime })`',
      { cause },
    );
  })) as Runtime;
  return onRuntime(content, runtime);
}

/** A name that is no literal keeps bundlers from following it. Metro refuses one, so its build drops the line. */
export async function importUnbundled(name: string): Promise<any> {
  NOT_IN_METRO: return import(/* @vite-ignore */ /* webpackIgnore: true */ name);
  throw new Error(`Metro's build cannot import ${name}`);
}

function evaluator(model: Model, varying: Set<string>): Session {
  const plans = new Map<string, Plan>();
  return {
    async run(inputs) {
      const shapes = Object.values(inputs)
        .map(({ dims }) => dims)
        .join();
      if (!plans.has(shapes)) plans.set(shapes, planFor(model, varying, inputs));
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
function planFor({ nodes, constants }: Model, varying: Set<string>, inputs: Tensors) {
  const values = new Map([...(constants as Map<string, Tensor>), ...Object.entries(inputs)]);
  const steps: (() => void)[] = [];
  for (const { operator, inputs, outputs, attributes } of nodes) {
    const operands = inputs.map((name) => ({ ...values.get(name)!, isFixed: !varying.has(name) }));
    const { dims, data, compute } = OPERATORS[operator].run(operands, attributes);
    values.set(outputs[0], { dims, data });
    if (compute && varying.has(outputs[0])) steps.push(compute);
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
