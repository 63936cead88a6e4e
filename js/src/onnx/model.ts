/** The parts of an ONNX model that a bot needs. Field numbers are those of onnx.proto. */

import { Message } from "./protobuf.js";
import { FLOAT, INT16, INT32, INT64, sizeOf, type Tensor, WIDE } from "./tensor.js";

const MODEL = { graph: 7, opset: 8, metadata: 14 };
const OPSET = { domain: 1, version: 2 };
const ENTRY = { key: 1, value: 2 };
const GRAPH = { node: 1, initializer: 5, input: 11, output: 12 };
const NODE = { input: 1, output: 2, operator: 4, attribute: 5, domain: 7 };
const ATTRIBUTE = { name: 1, float: 2, int: 3, ints: 8 };
const TENSOR = { dims: 1, type: 2, name: 8, content: 9 };
const VALUE = { name: 1 };
const ARRAYS = { [FLOAT]: Float32Array, [INT16]: Int16Array, [INT32]: Int32Array, [INT64]: BigInt64Array };

export interface Node {
  operator: string;
  inputs: string[];
  outputs: string[];
  /** null for one of a kind that our own files never have. */
  attributes: Record<string, number | number[] | null>;
}

type Constant = Tensor & { type: number };

export interface Model {
  metadata: Map<string, string>;
  /** The version of the standard operators. */
  opset?: number;
  /** The graph as it is stored. */
  graph: Uint8Array;
  inputs: string[];
  outputs: string[];
  nodes: Node[];
  /** null for one of a type that our own files never have. */
  constants: Map<string, Constant | null>;
}

export function readModel(content: Uint8Array): Model {
  const model = new Message(content);
  const [graph] = model.messages(MODEL.graph);
  if (!graph) throw new RangeError("it is not an ONNX model");
  const names = (field: number) => graph.messages(field).map((value) => value.texts(VALUE.name)[0]);
  return {
    metadata: new Map(
      model.messages(MODEL.metadata).map((entry) => [entry.texts(ENTRY.key)[0], entry.texts(ENTRY.value)[0]]),
    ),
    opset: model
      .messages(MODEL.opset)
      .find((each) => !each.texts(OPSET.domain)[0])
      ?.numbers(OPSET.version)[0],
    graph: graph.bytes,
    inputs: names(GRAPH.input),
    outputs: names(GRAPH.output),
    nodes: graph.messages(GRAPH.node).map(readNode),
    constants: new Map(
      graph.messages(GRAPH.initializer).map((tensor) => [tensor.texts(TENSOR.name)[0], readTensor(tensor)]),
    ),
  };
}

function readNode(node: Message): Node {
  return {
    operator: [...node.texts(NODE.domain), ...node.texts(NODE.operator)].filter(Boolean).join("."),
    inputs: node.texts(NODE.input),
    outputs: node.texts(NODE.output),
    attributes: Object.fromEntries(node.messages(NODE.attribute).map(readAttribute)),
  };
}

function readAttribute(attribute: Message): [string, number | number[] | null] {
  const [float] = attribute.contents(ATTRIBUTE.float).map((bytes) => new Float32Array(aligned(bytes))[0]);
  const [int] = attribute.numbers(ATTRIBUTE.int);
  const ints = attribute.numbers(ATTRIBUTE.ints);
  return [attribute.texts(ATTRIBUTE.name)[0], float ?? int ?? (ints.length ? ints : null)];
}

function readTensor(tensor: Message): Constant | null {
  const [dims, [type]] = [tensor.numbers(TENSOR.dims), tensor.numbers(TENSOR.type)];
  const [content] = tensor.contents(TENSOR.content).map(aligned);
  const numbers = content && ARRAYS[type] && new ARRAYS[type](content);
  if (!numbers || numbers.length !== sizeOf(dims)) return null;
  if (numbers instanceof Float32Array) return { dims, type, data: numbers };
  const data = Int32Array.from(numbers as ArrayLike<number | bigint>, clamped);
  return { dims, type: data.every((number, index) => number == numbers[index]) ? type : WIDE, data };
}

function aligned(bytes: Uint8Array): ArrayBuffer {
  return bytes.slice().buffer;
}

/** Only the open end of a slice needs more than 32 bits. */
function clamped(number: number | bigint): number {
  return Math.max(-(2 ** 31), Math.min(Number(number), 2 ** 31 - 1));
}
