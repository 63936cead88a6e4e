/** The operators that compute. */

import { at } from "../lists.js";
import {
  axisIn,
  BOOL,
  broadcast,
  FLOAT,
  isWithin,
  need,
  sizeOf,
  type Step,
  stridesOf,
  type Tensor,
  walk,
  zeros,
} from "./tensor.js";

export enum Pair {
  Add,
  Sub,
  Mul,
  WholeMul,
  Div,
  Mod,
  Min,
  Max,
  Equal,
  AtLeast,
}

/** One function for all of them, so that the engine inlines it in the loops below. */
function combine(pair: Pair, a: number, b: number): number {
  switch (pair) {
    case Pair.Add:
      return a + b;
    case Pair.Sub:
      return a - b;
    case Pair.Mul:
      return a * b;
    case Pair.WholeMul:
      return Math.imul(a, b);
    case Pair.Div:
      return a / b;
    case Pair.Mod:
      return a % b;
    case Pair.Min:
      return Math.min(a, b);
    case Pair.Max:
      return Math.max(a, b);
    case Pair.Equal:
      return a === b ? 1 : 0;
    case Pair.AtLeast:
      return a >= b ? 1 : 0;
  }
}

export function pairs(pair: Pair) {
  return ([first, second]: Tensor[]): Step => {
    const dims = broadcast(first.dims, second.dims);
    const [data, a, b] = [zeros(dims, first), first.data, second.data];
    const [inA, inB] = [first, second].map((operand) => walk(dims, stridesOf(operand.dims)));
    function compute() {
      for (let index = 0; index < data.length; index++)
        data[index] = combine(pair, a[inA[index]], b[inB[index]]);
    }
    return { dims, data, compute };
  };
}

export function each(change: (x: number, alpha?: number) => number) {
  return ([x]: Tensor[], { alpha }: { alpha?: number }): Step => {
    const data = zeros(x.dims, x);
    function compute() {
      for (let index = 0; index < data.length; index++) data[index] = change(x.data[index], alpha);
    }
    return { dims: x.dims, data, compute };
  };
}

export function cast([x]: Tensor[], { to }: { to?: number }): Step {
  if (to === BOOL) return each((number) => Number(number !== 0))([x], {});
  const data = new (to === FLOAT ? Float32Array : Int32Array)(x.data.length);
  function compute() {
    data.set(x.data);
    if (to !== FLOAT) need(isWithin(x, 2 ** 31), "a whole number beyond 32 bits");
  }
  return { dims: x.dims, data, compute };
}

export function reduce(x: Tensor, pair: Pair, axes: number[] = [], keepdims = 1): Step {
  need(x.data.length > 0, "a reduction of no numbers");
  const named = axes.map((axis) => axisIn(axis, x.dims.length));
  const isReduced = (axis: number) => !named.length || named.includes(axis);
  const kept = x.dims.map((length, axis) => (isReduced(axis) ? 1 : length));
  const reduced = x.dims.map((length, axis) => length / kept[axis]);
  const [starts, steps] = [kept, reduced].map((dims) => walk(dims, stridesOf(x.dims)));
  const [data, source] = [zeros(kept, x), x.data];
  function compute() {
    for (let index = 0; index < data.length; index++) {
      let result = source[starts[index]];
      for (let step = 1; step < steps.length; step++)
        result = combine(pair, result, source[starts[index] + steps[step]]);
      data[index] = result;
    }
  }
  return { dims: keepdims ? kept : kept.filter((_, axis) => !isReduced(axis)), data, compute };
}

export function mean(x: Tensor, axes?: number[], keepdims?: number): Step {
  const sums = reduce(x, Pair.Add, axes, keepdims);
  return chain(sums, each((sum) => sum / (x.data.length / sums.data.length))([sums], {}));
}

export function softmax([x]: Tensor[], { axis = -1 }): Step {
  const highest = reduce(x, Pair.Max, [axis]);
  const lowered = pairs(Pair.Sub)([x, highest]);
  const weights = each(Math.exp)([lowered], {});
  const sums = reduce(weights, Pair.Add, [axis]);
  return chain(highest, lowered, weights, sums, pairs(Pair.Div)([weights, sums]));
}

export function runningSum([x, along]: Tensor[]): Step {
  const axis = axisIn(along.data[0], x.dims.length);
  const [data, stride, length] = [zeros(x.dims, x), stridesOf(x.dims)[axis], x.dims[axis]];
  function compute() {
    for (let index = 0; index < data.length; index++) {
      data[index] =
        x.data[index] + (stride && Math.floor(index / stride) % length ? data[index - stride] : 0);
    }
  }
  return { dims: x.dims, data, compute };
}

export function multiply([left, right]: Tensor[]): Step {
  const [rows, columns] = [left.dims.slice(-2, -1), right.dims.slice(1).slice(-1)]; // Empty for a vector.
  const [depth, width] = [at(left.dims, -1)!, sizeOf(columns)];
  need(depth === right.dims.slice(-2)[0] && left.dims.length > 0, "shapes that do not fit");
  const skipsZeros = right.isFixed && right.data.every(Number.isFinite); // Zero times infinity is no zero.
  const batch = broadcast(left.dims.slice(0, -2), right.dims.slice(0, -2));
  const allRows = [...batch, sizeOf(rows)];
  const inA = walk(allRows, stridesOf(left.dims).slice(0, -1));
  const inB = walk(allRows, [...stridesOf(right.dims).slice(0, -2), 0]);
  const [dims, a, b, sums] = [
    [...batch, ...rows, ...columns],
    left.data,
    right.data,
    new Float64Array(width),
  ];
  const data = zeros(dims, left);
  function compute() {
    for (let row = 0; row < inA.length; row++) {
      sums.fill(0);
      for (let step = 0; step < depth; step++) {
        const factor = a[inA[row] + step];
        const start = inB[row] + step * width;
        if (factor !== 0 || !skipsZeros)
          for (let column = 0; column < width; column++) sums[column] += factor * b[start + column];
      }
      data.set(sums, row * width);
    }
  }
  return { dims, data, compute };
}

function chain(...steps: Step[]): Step {
  return { ...at(steps, -1)!, compute: () => steps.forEach((step) => step.compute?.()) };
}
