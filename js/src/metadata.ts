/** Reads a bot file's metadata, which onnxruntime-web does not expose. Field numbers are onnx.proto's. */

import { BotError } from "./errors.js";
import type { Metadata } from "./types.js";

const FORMAT_VERSION = 1;
const [MODEL_METADATA, ENTRY_KEY, ENTRY_VALUE] = [14, 1, 2];
const [VARINT, BYTES] = [0, 2];
const NOT_A_BOT = "the file is not a bot, or is cut short; `golf export` makes bot files";

export function readMetadata(model: Uint8Array): Metadata {
  const text = new TextDecoder();
  for (const [field, content] of fields(model)) {
    const entry = new Map(field === MODEL_METADATA ? fields(content) : []);
    if (text.decode(entry.get(ENTRY_KEY)) === "golf") return parse(text.decode(entry.get(ENTRY_VALUE)));
  }
  throw new BotError(NOT_A_BOT);
}

function parse(json: string): Metadata {
  let metadata: Metadata | null;
  try {
    metadata = JSON.parse(json);
  } catch (cause) {
    throw new BotError("the file's metadata is damaged; export it again", { cause });
  }
  if (metadata && metadata.format > FORMAT_VERSION) {
    throw new BotError(`the file has the newer format ${metadata.format}; upgrade this package to play it`);
  }
  if (!metadata?.rules || !metadata.ranks || !metadata.moves) throw new BotError(NOT_A_BOT);
  return metadata;
}

/** The number and the content of each field of a protobuf message that holds text or a message. */
function* fields(message: Uint8Array): Generator<[number, Uint8Array]> {
  let position = 0;
  const varint = () => {
    let number = 0;
    for (let scale = 1; position < message.length; scale *= 128) {
      const byte = message[position++];
      number += (byte & 127) * scale;
      if (byte < 128) return number;
    }
    throw new BotError(NOT_A_BOT);
  };
  while (position < message.length) {
    const [tag, number] = [varint(), varint()];
    if (tag % 8 === VARINT) continue;
    if (tag % 8 !== BYTES || !(position + number <= message.length)) throw new BotError(NOT_A_BOT);
    yield [Math.floor(tag / 8), message.subarray(position, (position += number))];
  }
}
