/** Arrays of several axes, stored row by row, and the ways to walk them. */

import { BotError } from "../errors.js";
import { at } from "../lists.js";

/** ONNX's numbers for types. */
export const [FLOAT, INT16, INT32, INT64, BOOL] = [1, 5, 6, 7, 9];
/** An int64 constant that 32 bits cannot hold. */
export const WIDE = -1;

type Numbers = Float32Array | Int32Array;

export interface Tensor {
  dims: readonly number[];
  /** Integers of any width are held in 32 bits, and truth values as 0 and 1. */
  data: Numbers;
  /** Of an operand: its data never change. */
  isFixed?: boolean;
}

/** For what only running a model shows. */
export function need(condition: boolean, fault: string): void {
  if (!condition) throw new BotError(`this package cannot run the file's network: it has ${fault}`);
}

/** Whether every number is at least `-bound` and less than `bound`. */
export function isWithin({ data }: Tensor, bound: number): boolean {
  for (let index = 0; index < data.length; index++)
    if (!(data[index] >= -bound && data[index] < bound)) return false;
  return true;
}

/** Counted from the first. */
export function axisIn(axis: number, rank: number): number {
  need(axis >= -rank && axis < rank, "an axis out of range");
  return wrap(axis, rank);
}

export function sizeOf(dims: readonly number[]): number {
  return dims.reduce((size, length) => size * length, 1);
}

/** An operator's result. Its shape is fixed; `compute` fills its data anew from the operands' data. */
export interface Step extends Tensor {
  compute?(): void;
}

/** Data for `dims`, of the same type as that of `like`. */
export function zeros(dims: readonly number[], like: Tensor): Numbers {
  return new (like.data instanceof Int32Array ? Int32Array : Float32Array)(sizeOf(dims));
}

/** The step in the data for a step along each axis. It is 0 for an axis of one, which thus broadcasts. */
export function stridesOf(dims: readonly number[]): number[] {
  return dims.map((length, axis) => (length === 1 ? 0 : sizeOf(dims.slice(axis + 1))));
}

/** The positions that a walk over `dims` visits. `strides` are matched with `dims` from the last axis. */
export function walk(dims: readonly number[], strides: readonly number[], start = 0): number[] {
  const positions = sizeOf(dims) ? [start] : [];
  for (let back = 1; back <= dims.length; back++) {
    const [stride, block] = [at(strides, -back) ?? 0, positions.length];
    const end = block * dims[dims.length - back];
    for (let index = block; index < end; index++) positions.push(positions[index - block] + stride);
  }
  return positions;
}

export function broadcast(first: readonly number[], second: readonly number[]): number[] {
  const [short, long] = first.length < second.length ? [first, second] : [second, first];
  return long.map((length, axis) => {
    const other = at(short, axis - long.length) ?? 1;
    need(length === other || length === 1 || other === 1, "shapes that do not fit");
    return length === 1 ? other : length;
  });
}

/** A negative index counts from the end. */
export function wrap(index: number, length: number): number {
  return index < 0 ? index + length : index;
}
