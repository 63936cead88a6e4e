/** The ONNX operators that golf-env's own networks and features use, and just how much of each. */

import { cast, each, mean, multiply, Pair, pairs, reduce, runningSum, softmax } from "./arithmetic.js";
import * as rearranging from "./rearranging.js";
import { BOOL, FLOAT, INT32, INT64, type Step, type Tensor } from "./tensor.js";

export const OPSET = 17;

type Attributes = Record<string, any>;

export interface Operator {
  /**
   * It must match a letter for each operand: `f` float32, `b` bool, `s` int16, `i` int32, `l` int64, and `w` an
   * int64 constant beyond 32 bits. A capital is an operand that depends on no input's values; only such a one
   * may give a shape.
   */
  operands: RegExp;
  /** The attributes that it heeds. */
  attributes: string[];
  run(inputs: Tensor[], attributes: Attributes): Step;
  /** The type of its result, if that is not its first operand's. It gives 0 for attributes that it refuses. */
  result?(attributes: Attributes): number;
}

const [ONE, TWO, ANY] = [/^f$/i, /^ff$/i, /^[fbsil]$/i];
const ofOne = (run: Operator["run"], ...attributes: string[]) => ({ operands: ONE, attributes, run });
const ofTwo = (pair: Pair) => ({ operands: TWO, attributes: [], run: pairs(pair) });
const reducing = (pair: Pair) =>
  ofOne(([x], { axes, keepdims }) => reduce(x, pair, axes, keepdims), "axes", "keepdims");
const picking = (run: Operator["run"], attribute: string) => ({
  operands: /^[fbsil][il]$/i,
  attributes: [attribute],
  run,
});

export const OPERATORS: Record<string, Operator> = {
  Identity: { operands: ANY, attributes: [], run: ([{ dims, data }]) => ({ dims, data }) },
  Cast: {
    ...{ operands: ANY, attributes: ["to"], run: cast },
    result: ({ to }) => ([FLOAT, INT32, INT64, BOOL].includes(to) ? to : 0),
  },
  Reciprocal: ofOne(each((x) => 1 / x)),
  Relu: ofOne(([x]) => pairs(Pair.Max)([x, { dims: [], data: new Float32Array(1) }])),
  LeakyRelu: ofOne(
    each((x, alpha = 0.01) => (x < 0 ? alpha * x : x)),
    "alpha",
  ),
  Elu: ofOne(
    each((x, alpha = 1) => (x < 0 ? alpha * Math.expm1(x) : x)),
    "alpha",
  ),
  Sigmoid: ofOne(each((x) => 1 / (1 + Math.exp(-x)))),
  Tanh: ofOne(each(Math.tanh)),
  Sqrt: ofOne(each(Math.sqrt)),
  Log: ofOne(each(Math.log)),

  Add: ofTwo(Pair.Add),
  Sub: ofTwo(Pair.Sub),
  Mul: {
    ...{ operands: /^(ff|ii)$/i, attributes: [] },
    run: (inputs) => pairs(inputs[0].data instanceof Int32Array ? Pair.WholeMul : Pair.Mul)(inputs),
  },
  Div: ofTwo(Pair.Div),
  Mod: { ...ofTwo(Pair.Mod), attributes: ["fmod"], result: ({ fmod }) => (fmod === 1 ? FLOAT : 0) },
  Min: ofTwo(Pair.Min),
  Max: ofTwo(Pair.Max),
  Equal: { ...ofTwo(Pair.Equal), result: () => BOOL },
  GreaterOrEqual: { ...ofTwo(Pair.AtLeast), result: () => BOOL },

  ReduceSum: {
    ...{ operands: /^[fF]L?$/, attributes: ["keepdims"] },
    run: ([x, axes], { keepdims }) => reduce(x, Pair.Add, axes && [...axes.data], keepdims),
  },
  ReduceMin: reducing(Pair.Min),
  ReduceMax: reducing(Pair.Max),
  ReduceMean: ofOne(([x], { axes, keepdims }) => mean(x, axes, keepdims), "axes", "keepdims"),
  CumSum: { operands: /^[fF][IL]$/, attributes: [], run: runningSum },
  Softmax: ofOne(softmax, "axis"),
  MatMul: { operands: TWO, attributes: [], run: multiply },

  Shape: {
    ...{ operands: ANY, attributes: [], result: () => INT64 },
    run: ([{ dims }]) => ({ dims: [dims.length], data: Int32Array.from(dims) }),
  },
  Range: { operands: /^FFF$/, attributes: [], run: rearranging.range },
  Reshape: { operands: /^[^W]L$/, attributes: [], run: rearranging.reshape },
  Unsqueeze: { operands: /^[^W]L$/, attributes: [], run: rearranging.unsqueeze },
  Transpose: { operands: ANY, attributes: ["perm"], run: rearranging.transpose },
  Slice: { operands: /^[^W][LW]{2}L{0,2}$/, attributes: [], run: rearranging.slice },
  Concat: { operands: /^([fbsil])\1*$/i, attributes: ["axis"], run: rearranging.join },
  Gather: picking(rearranging.gather, "axis"),
  GatherElements: picking(rearranging.gatherElements, "axis"),
  GatherND: picking(rearranging.gatherRows, "batch_dims"),
};
