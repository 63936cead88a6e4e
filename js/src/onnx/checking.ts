/** Finds what a model has that our evaluator would not compute just as onnxruntime does. */

import type { Model, Node } from "./model.js";
import { OPERATORS, OPSET } from "./operators.js";
import { BOOL, FLOAT, INT16, INT32, INT64, WIDE } from "./tensor.js";

const LETTERS = { [FLOAT]: "f", [BOOL]: "b", [INT16]: "s", [INT32]: "i", [INT64]: "l", [WIDE]: "w" };

/** The names of those parts; and the values that depend on the inputs' values, not only on their shapes. */
export function survey({ opset, inputs, outputs, nodes, constants }: Model) {
  const [foreign, varying] = [new Set(opset === OPSET ? [] : [`operator set ${opset}`]), new Set(inputs)];
  const types = new Map(inputs.map((name) => [name, INT32]));
  for (const [name, constant] of constants) types.set(name, varying.has(name) ? 0 : (constant?.type ?? 0));
  const letterOf = (name: string) => {
    const letter = LETTERS[types.get(name)!] ?? "?";
    return varying.has(name) ? letter : letter.toUpperCase();
  };
  const unexplained = new Set<string>();
  for (const node of nodes) {
    const [output] = node.outputs;
    types.set(output, resultOf(node, node.inputs.map(letterOf).join(""), types.get(node.inputs[0])));
    if (node.operator !== "Shape" && node.inputs.some((name) => varying.has(name))) varying.add(output);
    if (types.get(output)) continue;
    // A node that only inherits a foreign operand is not to blame.
    const inherits =
      Object.hasOwn(OPERATORS, node.operator) && node.inputs.some((name) => unexplained.has(name));
    if (!inherits) foreign.add(node.operator);
    node.outputs.forEach((name) => unexplained.add(name));
  }
  if (!foreign.size && outputs.some((name) => !types.get(name) || types.get(name) === WIDE))
    foreign.add("outputs");
  return { foreign: [...foreign], varying };
}

/** 0 if we cannot compute it. */
function resultOf({ operator, outputs, attributes }: Node, operands: string, first = 0): number {
  if (!Object.hasOwn(OPERATORS, operator) || outputs.length !== 1 || operands.includes("?")) return 0;
  const ours = OPERATORS[operator];
  const isHeeded = Object.entries(attributes).every(
    ([name, value]) => ours.attributes.includes(name) && value !== null,
  );
  return isHeeded && ours.operands.test(operands) ? (ours.result?.(attributes) ?? first) : 0;
}
