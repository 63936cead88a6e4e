/** The parts of an ONNX model that a bot needs. Field numbers are those of onnx.proto. */

import { Message } from "./protobuf.js";
import { FLOAT, INT16, INT32, INT64, type Tensor } from "./tensor.js";

const MODEL = { graph: 7, metadata: 14 };
const ENTRY = { key: 1, value: 2 };
const GRAPH = { node: 1, initializer: 5, input: 11, output: 12 };
const NODE = { input: 1, output: 2, operator: 4, attribute: 5 };
const ATTRIBUTE = { name: 1, float: 2, int: 3, ints: 8 };
const TENSOR = { dims: 1, type: 2, name: 8, content: 9 };
const VALUE = { name: 1 };

export interface Node {
  operator: string;
  inputs: string[];
  output: string;
  attributes: Record<string, number | number[]>;
}

export interface Model {
  metadata: Map<string, string>;
  /** The graph as it is stored. */
  graph: Uint8Array;
  inputs: string[];
  outputs: string[];
  nodes: Node[];
  /** null for one of a type that our own files never have. */
  constants: Map<string, Tensor | null>;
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
    operator: node.texts(NODE.operator)[0],
    inputs: node.texts(NODE.input),
    output: node.texts(NODE.output)[0],
    attributes: Object.fromEntries(node.messages(NODE.attribute).map(readAttribute)),
  };
}

function readAttribute(attribute: Message): [string, number | number[]] {
  const [float] = attribute.contents(ATTRIBUTE.float).map((bytes) => new Float32Array(aligned(bytes))[0]);
  const [int] = attribute.numbers(ATTRIBUTE.int);
  return [attribute.texts(ATTRIBUTE.name)[0], float ?? int ?? attribute.numbers(ATTRIBUTE.ints)];
}

function readTensor(tensor: Message): Tensor | null {
  const [dims, [type]] = [tensor.numbers(TENSOR.dims), tensor.numbers(TENSOR.type)];
  const [content] = tensor.contents(TENSOR.content).map(aligned);
  if (content && type === FLOAT) return { dims, data: new Float32Array(content) };
  if (content && type === INT16) return { dims, data: Int32Array.from(new Int16Array(content)) };
  if (content && type === INT32) return { dims, data: new Int32Array(content) };
  if (content && type === INT64) return { dims, data: Int32Array.from(new BigInt64Array(content), clamped) };
  return null;
}

function aligned(bytes: Uint8Array): ArrayBuffer {
  return bytes.slice().buffer;
}

/** Only the open end of a slice needs more than 32 bits. */
function clamped(number: bigint): number {
  return Math.max(-(2 ** 31), Math.min(Number(number), 2 ** 31 - 1));
}
