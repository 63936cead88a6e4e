/** The ONNX operators (of opset 17) that golf-env's own networks and features use. */

import { add, cast, each, mean, multiply, pairs, reduce, runningSum, softmax } from "./arithmetic.js";
import * as rearranging from "./rearranging.js";
import type { Tensor } from "./tensor.js";

type Operator = (inputs: Tensor[], attributes: Record<string, any>) => Tensor;

/** Those that `OPERATORS` heed. */
export const ATTRIBUTES = ["alpha", "axes", "axis", "batch_dims", "fmod", "keepdims", "perm", "to"];

export const OPERATORS: Record<string, Operator> = {
  Identity: ([x]) => x,
  Cast: cast,
  Reciprocal: each((x) => 1 / x),
  Relu: each((x) => Math.max(x, 0)),
  LeakyRelu: each((x, alpha = 0.01) => (x < 0 ? alpha * x : x)),
  Elu: each((x, alpha = 1) => (x < 0 ? alpha * Math.expm1(x) : x)),
  Sigmoid: each((x) => 1 / (1 + Math.exp(-x))),
  Tanh: each(Math.tanh),
  Sqrt: each(Math.sqrt),
  Log: each(Math.log),

  Add: pairs(add),
  Sub: pairs((a, b) => a - b),
  Mul: pairs((a, b) => a * b),
  Div: pairs((a, b) => a / b),
  Mod: (inputs, { fmod }) => pairs((a, b) => (fmod ? a % b : ((a % b) + b) % b))(inputs),
  Min: pairs(Math.min),
  Max: pairs(Math.max),
  Equal: pairs((a, b) => Number(a === b)),
  GreaterOrEqual: pairs((a, b) => Number(a >= b)),

  ReduceSum: ([x, axes], { keepdims }) => reduce(x, add, axes && [...axes.data], keepdims),
  ReduceMin: ([x], { axes, keepdims }) => reduce(x, Math.min, axes, keepdims),
  ReduceMax: ([x], { axes, keepdims }) => reduce(x, Math.max, axes, keepdims),
  ReduceMean: ([x], { axes, keepdims }) => mean(x, axes, keepdims),
  CumSum: runningSum,
  Softmax: softmax,
  MatMul: multiply,

  Shape: ([{ dims }]) => ({ dims: [dims.length], data: Int32Array.from(dims) }),
  Range: rearranging.range,
  Reshape: rearranging.reshape,
  Unsqueeze: rearranging.unsqueeze,
  Transpose: rearranging.transpose,
  Slice: rearranging.slice,
  Concat: rearranging.join,
  Gather: rearranging.gather,
  GatherElements: rearranging.gatherElements,
  GatherND: rearranging.gatherRows,
};
