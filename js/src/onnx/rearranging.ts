/** The operators that only move numbers about. */

import { pick, sizeOf, stridesOf, type Tensor, walk, wrap, zeros } from "./tensor.js";

export function range(inputs: Tensor[]): Tensor {
  const [start, stop, step] = inputs.map(({ data }) => data[0]);
  const { dims, data } = zeros([Math.max(Math.ceil((stop - start) / step), 0)], inputs[0].data);
  return { dims, data: data.map((_, index) => start + index * step) };
}

export function reshape([{ dims, data }, shape]: Tensor[]): Tensor {
  const asked = Array.from(shape.data, (length, axis) => length || dims[axis]);
  return { dims: asked.map((length) => (length < 0 ? data.length / -sizeOf(asked) : length)), data };
}

export function unsqueeze([x, axes]: Tensor[]): Tensor {
  const dims = [...x.dims];
  for (const axis of axes.data.map((axis) => wrap(axis, dims.length + axes.data.length)).sort()) {
    dims.splice(axis, 0, 1);
  }
  return { dims, data: x.data };
}

export function transpose([x]: Tensor[], { perm = [...x.dims.keys()].reverse() }): Tensor {
  const [dims, strides] = [x.dims, stridesOf(x.dims)].map((numbers) => perm.map((axis) => numbers[axis]));
  return pick(x, dims, walk(dims, strides));
}

export function slice([x, starts, ends, axes, steps]: Tensor[]): Tensor {
  const [dims, strides] = [[...x.dims], stridesOf(x.dims)];
  let first = 0;
  starts.data.forEach((_, index) => {
    const [axis, step] = [wrap(axes?.data[index] ?? index, dims.length), steps?.data[index] ?? 1];
    const [start, end] = [starts, ends].map(
      ({ data }) =>
        Math.max(0, Math.min(wrap(data[index], dims[axis]) + Number(step < 0), dims[axis])) -
        Number(step < 0),
    );
    first += start * strides[axis];
    [dims[axis], strides[axis]] = [Math.max(Math.ceil((end - start) / step), 0), strides[axis] * step];
  });
  return pick(x, dims, walk(dims, strides, first));
}

export function join(parts: Tensor[], { axis = 0 }): Tensor {
  const dims = [...parts[0].dims];
  axis = wrap(axis, dims.length);
  dims[axis] = parts.reduce((length, part) => length + part.dims[axis], 0);
  const [result, strides] = [zeros(dims, parts[0].data), stridesOf(dims)];
  let start = 0;
  for (const part of parts) {
    walk(part.dims, strides, start).forEach((position, index) => (result.data[position] = part.data[index]));
    start += part.dims[axis] * strides[axis];
  }
  return result;
}

/** The blocks of `x` that begin at `starts`, each of the shape `block`. */
function blocks(x: Tensor, starts: number[], dims: readonly number[], block: readonly number[]): Tensor {
  const [result, size] = [zeros([...dims, ...block], x.data), sizeOf(block)];
  for (let index = 0; index < result.data.length; index++) {
    result.data[index] = x.data[starts[Math.floor(index / size)] + (index % size)];
  }
  return result;
}

export function gather([x, indices]: Tensor[], { axis = 0 }): Tensor {
  axis = wrap(axis, x.dims.length);
  const [before, strides, starts] = [x.dims.slice(0, axis), stridesOf(x.dims), [] as number[]];
  for (const start of walk(before, strides.slice(0, axis))) {
    for (const index of indices.data) starts.push(start + wrap(index, x.dims[axis]) * strides[axis]);
  }
  return blocks(x, starts, [...before, ...indices.dims], x.dims.slice(axis + 1));
}

export function gatherElements([x, { dims, data }]: Tensor[], { axis = 0 }): Tensor {
  const strides = stridesOf(x.dims);
  const [[stride], length] = [strides.splice(axis, 1, 0), x.dims.at(axis)!];
  const positions = walk(dims, strides).map((start, index) => start + wrap(data[index], length) * stride);
  return pick(x, dims, positions);
}

export function gatherRows([x, indices]: Tensor[], { batch_dims: shared = 0 }): Tensor {
  const [dims, depth, strides] = [indices.dims.slice(0, -1), indices.dims.at(-1)!, stridesOf(x.dims)];
  const starts = walk(
    dims,
    dims.map((_, axis) => (axis < shared ? strides[axis] : 0)),
  );
  indices.data.forEach((index, position) => {
    const axis = shared + (position % depth);
    starts[Math.floor(position / depth)] += wrap(index, x.dims[axis]) * strides[axis];
  });
  return blocks(x, starts, dims, x.dims.slice(shared + depth));
}
