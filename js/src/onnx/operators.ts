/** The ONNX operators (of opset 17) that golf-env's own networks and features use. */

import { cast, each, mean, multiply, Pair, pairs, reduce, runningSum, softmax } from "./arithmetic.js";
import * as rearranging from "./rearranging.js";
import type { Step, Tensor } from "./tensor.js";

type Operator = (inputs: Tensor[], attributes: Record<string, any>) => Step;

/** Those that `OPERATORS` heed. */
export const ATTRIBUTES = ["alpha", "axes", "axis", "batch_dims", "fmod", "keepdims", "perm", "to"];

export const OPERATORS: Record<string, Operator> = {
  Identity: ([{ dims, data }]) => ({ dims, data }),
  Cast: cast,
  Reciprocal: each((x) => 1 / x),
  Relu: ([x]) => pairs(Pair.Max)([x, { dims: [], data: new Float32Array(1) }]),
  LeakyRelu: each((x, alpha = 0.01) => (x < 0 ? alpha * x : x)),
  Elu: each((x, alpha = 1) => (x < 0 ? alpha * Math.expm1(x) : x)),
  Sigmoid: each((x) => 1 / (1 + Math.exp(-x))),
  Tanh: each(Math.tanh),
  Sqrt: each(Math.sqrt),
  Log: each(Math.log),

  Add: pairs(Pair.Add),
  Sub: pairs(Pair.Sub),
  Mul: pairs(Pair.Mul),
  Div: pairs(Pair.Div),
  Mod: pairs(Pair.Mod),
  Min: pairs(Pair.Min),
  Max: pairs(Pair.Max),
  Equal: pairs(Pair.Equal),
  GreaterOrEqual: pairs(Pair.AtLeast),

  ReduceSum: ([x, axes], { keepdims }) => reduce(x, Pair.Add, axes && [...axes.data], keepdims),
  ReduceMin: ([x], { axes, keepdims }) => reduce(x, Pair.Min, axes, keepdims),
  ReduceMax: ([x], { axes, keepdims }) => reduce(x, Pair.Max, axes, keepdims),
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
