/** The operators that only move numbers about. */

import { at } from "../lists.js";
import {
  axisIn,
  isWithin,
  need,
  sizeOf,
  type Step,
  stridesOf,
  type Tensor,
  walk,
  wrap,
  zeros,
} from "./tensor.js";

export function range(inputs: Tensor[]): Tensor {
  const [start, stop, step] = inputs.map(({ data }) => data[0]);
  need(Number.isFinite((stop - start) / step), "a range without an end");
  const dims = [Math.max(Math.ceil((stop - start) / step), 0)];
  return { dims, data: zeros(dims, inputs[0]).map((_, index) => start + index * step) };
}

export function reshape([{ dims, data }, shape]: Tensor[]): Tensor {
  const asked = Array.from(shape.data, (length, axis) => length || dims[axis]);
  const found = asked.map((length) => (length < 0 ? data.length / -sizeOf(asked) : length));
  need(
    found.every((length) => Number.isInteger(length) && length >= 0),
    "shapes that do not fit",
  );
  need(sizeOf(found) === data.length, "shapes that do not fit");
  return { dims: found, data };
}

export function unsqueeze([x, axes]: Tensor[]): Tensor {
  const dims = [...x.dims];
  for (const axis of axes.data.map((axis) => axisIn(axis, dims.length + axes.data.length)).sort()) {
    dims.splice(axis, 0, 1);
  }
  return { dims, data: x.data };
}

export function transpose([x]: Tensor[], { perm = [...x.dims.keys()].reverse() }): Step {
  const [dims, strides] = [x.dims, stridesOf(x.dims)].map((numbers) => perm.map((axis) => numbers[axis]));
  return pick(x, dims, walk(dims, strides));
}

export function slice([x, starts, ends, axes, steps]: Tensor[]): Step {
  const [dims, strides] = [[...x.dims], stridesOf(x.dims)];
  need(dims.length > 0, "a slice of one number");
  let first = 0;
  starts.data.forEach((_, index) => {
    const [axis, step] = [axisIn(axes?.data[index] ?? index, dims.length), steps?.data[index] ?? 1];
    // Onnxruntime has its own meaning for a backward slice that ends at the largest integer.
    need(step > 0 || (step < 0 && ends.data[index] < 2 ** 31 - 1), "a slice without an end");
    const last = dims[axis] - Number(step < 0);
    const start = Math.min(Math.max(wrap(starts.data[index], dims[axis]), 0), last);
    const end = Math.min(Math.max(wrap(ends.data[index], dims[axis]), -Number(step < 0)), last);
    first += start * strides[axis];
    [dims[axis], strides[axis]] = [Math.max(Math.ceil((end - start) / step), 0), strides[axis] * step];
  });
  return pick(x, dims, walk(dims, strides, first));
}

export function join(parts: Tensor[], { axis = 0 }): Step {
  const dims = [...parts[0].dims];
  axis = axisIn(axis, dims.length);
  const others = ({ dims }: Tensor) => dims.filter((_, each) => each !== axis).join();
  need(
    parts.every((part) => others(part) === others(parts[0])),
    "shapes that do not fit",
  );
  const offset = (count: number) => parts.slice(0, count).reduce((sum, part) => sum + part.dims[axis], 0);
  dims[axis] = offset(parts.length);
  const [data, strides] = [zeros(dims, parts[0]), stridesOf(dims)];
  const places = parts.map((part, number) => walk(part.dims, strides, offset(number) * strides[axis]));
  function compute() {
    parts.forEach(({ data: source }, number) => {
      for (let index = 0; index < source.length; index++) data[places[number][index]] = source[index];
    });
  }
  return { dims, data, compute };
}

export function gather([x, indices]: Tensor[], { axis = 0 }): Step {
  axis = axisIn(axis, x.dims.length);
  const spliced = (numbers: readonly number[], middle: readonly number[]) => [
    ...numbers.slice(0, axis),
    ...middle,
    ...numbers.slice(axis + 1),
  ];
  const dims = spliced(x.dims, indices.dims);
  const starts = walk(
    dims,
    spliced(
      stridesOf(x.dims),
      indices.dims.map(() => 0),
    ),
  );
  return lookUp(
    x,
    axis,
    indices,
    dims,
    starts,
    walk(
      dims,
      spliced(
        x.dims.map(() => 0),
        stridesOf(indices.dims),
      ),
    ),
  );
}

export function gatherElements([x, indices]: Tensor[], { axis = 0 }): Step {
  const [{ dims }, strides] = [indices, stridesOf(x.dims)];
  axis = axisIn(axis, x.dims.length);
  const fits = dims.every((length, each) => each === axis || length <= x.dims[each]);
  need(fits && dims.length === x.dims.length, "shapes that do not fit");
  strides.splice(axis, 1, 0);
  return lookUp(x, axis, indices, dims, walk(dims, strides), walk(dims, stridesOf(dims)));
}

/** For indices of one number each. */
export function gatherRows([x, indices]: Tensor[], { batch_dims: axis = 0 }): Step {
  const [outer, inner, strides] = [indices.dims.slice(0, -1), x.dims.slice(axis + 1), stridesOf(x.dims)];
  need(at(indices.dims, -1) === 1, "indices of several numbers each");
  need(
    axis < x.dims.length && `${outer.slice(0, axis)}` === `${x.dims.slice(0, axis)}`,
    "shapes that do not fit",
  );
  const dims = [...outer, ...inner];
  const starts = walk(dims, [
    ...outer.map((_, each) => (each < axis ? strides[each] : 0)),
    ...strides.slice(axis + 1),
  ]);
  return lookUp(x, axis, indices, dims, starts, walk(dims, [...stridesOf(outer), ...inner.map(() => 0)]));
}

/** Each number comes from its position in `starts`, moved along the axis by the index that `which` names. */
function lookUp(
  x: Tensor,
  axis: number,
  indices: Tensor,
  dims: readonly number[],
  starts: number[],
  which: number[],
): Step {
  const [data, length, stride] = [zeros(dims, x), at(x.dims, axis)!, at(stridesOf(x.dims), axis)!];
  function compute() {
    need(isWithin(indices, length), "an index out of range");
    for (let index = 0; index < data.length; index++) {
      data[index] = x.data[starts[index] + wrap(indices.data[which[index]], length) * stride];
    }
  }
  return { dims, data, compute };
}

function pick(x: Tensor, dims: readonly number[], positions: number[]): Step {
  const data = zeros(dims, x);
  function compute() {
    for (let index = 0; index < data.length; index++) data[index] = x.data[positions[index]];
  }
  return { dims, data, compute };
}
