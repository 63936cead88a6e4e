/** The operators that compute. */

import { BOOL, broadcast, expand, FLOAT, pick, stridesOf, walk, zeros } from "./tensor.js";
import type { Numbers, Tensor } from "./tensor.js";

type Combine = (first: number, second: number) => number;

export const add: Combine = (a, b) => a + b;

export function each(change: (x: number, alpha?: number) => number) {
  return ([{ dims, data }]: Tensor[], { alpha }: { alpha?: number }): Tensor => ({
    dims,
    data: data.map((x) => change(x, alpha)),
  });
}

export function pairs(combine: Combine): (inputs: Tensor[]) => Tensor {
  return (inputs) =>
    inputs.reduce((first, second) => {
      const result = zeros(broadcast(first.dims, second.dims), first.data);
      const [a, b] = [expand(first, result.dims), expand(second, result.dims)];
      for (let index = 0; index < a.length; index++) result.data[index] = combine(a[index], b[index]);
      return result;
    });
}

export function cast([{ dims, data }]: Tensor[], { to = FLOAT }): Tensor {
  if (to === BOOL) return { dims, data: Int32Array.from(data, (x) => Number(x !== 0)) };
  return { dims, data: to === FLOAT ? new Float32Array(data) : new Int32Array(data) };
}

export function reduce(x: Tensor, combine: Combine, axes = [...x.dims.keys()], keepdims = 1): Tensor {
  const isReduced = (axis: number) => axes.includes(axis) || axes.includes(axis - x.dims.length);
  const [kept, strides] = [x.dims.map((length, axis) => (isReduced(axis) ? 1 : length)), stridesOf(x.dims)];
  const [starts, steps] = [kept, x.dims.map((length, axis) => length / kept[axis])].map((dims) =>
    walk(dims, strides),
  );
  const result = pick(x, keepdims ? kept : kept.filter((_, axis) => !isReduced(axis)), starts);
  starts.forEach((start, index) => {
    for (let step = 1; step < steps.length; step++) {
      result.data[index] = combine(result.data[index], x.data[start + steps[step]]);
    }
  });
  return result;
}

export function mean(x: Tensor, axes?: number[], keepdims?: number): Tensor {
  const { dims, data } = reduce(x, add, axes, keepdims);
  return { dims, data: data.map((sum) => sum / (x.data.length / data.length)) };
}

export function runningSum([
  x,
  {
    data: [axis],
  },
]: Tensor[]): Tensor {
  const [data, stride] = [x.data.slice(), stridesOf(x.dims).at(axis)!];
  for (let index = 0; index < data.length; index++) {
    if (stride && Math.floor(index / stride) % x.dims.at(axis)!) data[index] += data[index - stride];
  }
  return { dims: x.dims, data };
}

export function softmax([x]: Tensor[], { axis = -1 }): Tensor {
  const weights = pairs((logit, most) => Math.exp(logit - most))([x, reduce(x, Math.max, [axis])]);
  return pairs((weight, sum) => weight / sum)([weights, reduce(weights, add, [axis])]);
}

export function multiply([a, b]: Tensor[]): Tensor {
  const [rows, columns] = [a.dims.slice(-2, -1), b.dims.slice(1).slice(-1)]; // Empty for a vector.
  const [height, depth, width] = [rows[0] ?? 1, a.dims.at(-1)!, columns[0] ?? 1];
  const batch = broadcast(a.dims.slice(0, -2), b.dims.slice(0, -2));
  const [lefts, rights] = [a, b].map(({ dims }) => walk(batch, stridesOf(dims).slice(0, -2)));
  const result = zeros([...batch, ...rows, ...columns], a.data);
  for (let index = 0; index < result.data.length; index++) {
    const [row, matrix] = [Math.floor(index / width) % height, Math.floor(index / width / height)];
    result.data[index] = dot(
      a.data,
      lefts[matrix] + row * depth,
      b.data,
      rights[matrix] + (index % width),
      width,
      depth,
    );
  }
  return result;
}

function dot(a: Numbers, left: number, b: Numbers, right: number, stride: number, length: number): number {
  let sum = 0;
  for (let step = 0; step < length; step++) sum += a[left + step] * b[right + step * stride];
  return sum;
}
