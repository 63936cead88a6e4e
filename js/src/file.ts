/** Gets a bot file, and checks what it says. */

import { BotError, damaged } from "./errors.js";
import { type Model, readModel } from "./onnx/model.js";
import { importUnbundled } from "./onnx/session.js";
import type { Metadata } from "./types.js";

/** A bot file's content, its URL, or in Node its path. */
export type Source = Uint8Array | ArrayBuffer | { href: string } | string;

const FORMATS = [1, 2, 3];
const ADDED_OPTIONS = { flip_slots: [], powers: {} };

export async function contentOf(source: Source): Promise<Uint8Array> {
  const address = typeof source === "string" ? source : (source as { href?: string })?.href;
  if (address === undefined) return new Uint8Array(source as ArrayBuffer);
  try {
    return new Uint8Array(await download(address));
  } catch (cause) {
    throw new BotError(`cannot load ${address}: ${(cause as Error).message}`, { cause });
  }
}

export function checkFile(content: Uint8Array): [Model, Metadata] {
  const model = modelIn(content);
  const [text, digest] = [model.metadata.get("golf")!, model.metadata.get("golf_digest")];
  const metadata = parse(text);
  if (metadata?.format > Math.max(...FORMATS)) {
    throw new BotError(`the file has the newer format ${metadata.format}; upgrade this package to play it`);
  }
  if (
    !FORMATS.includes(metadata?.format) ||
    !metadata.rules ||
    !metadata.ranks ||
    !metadata.moves ||
    !metadata.network
  ) {
    throw damaged("its metadata is incomplete");
  }
  if ((digest || metadata.format > 1) && digest !== crc32(model.graph, bytesOf(text))) {
    throw damaged("its content does not match its digest");
  }
  if (metadata.format === 1) metadata.rules = { ...ADDED_OPTIONS, ...metadata.rules };
  return [model, metadata];
}

async function download(address: string): Promise<ArrayBuffer> {
  NOT_IN_METRO: if (!(globalThis as any).location && !/^(https?|data|blob):/.test(address)) {
    const [{ readFile }, { URL }] = await Promise.all(["node:fs/promises", "node:url"].map(importUnbundled));
    return readFile(address.startsWith("file:") ? new URL(address) : address);
  }
  const response = await fetch(address);
  if (!response.ok) throw new Error(`status ${response.status}`);
  return response.arrayBuffer();
}

function modelIn(content: Uint8Array): Model {
  try {
    const model = readModel(content);
    if (model.metadata.has("golf")) return model;
    throw new Error("it has no Golf metadata");
  } catch (cause) {
    throw new BotError(`the file is not a bot: ${(cause as Error).message}. \`golf export\` makes bot files`);
  }
}

function parse(text: string): Metadata {
  try {
    return JSON.parse(text);
  } catch {
    throw damaged("its metadata cannot be read");
  }
}

function bytesOf(text: string): Uint8Array {
  return Uint8Array.from(text, (character) => character.charCodeAt(0));
}

function crc32(...parts: Uint8Array[]): string {
  let remainder = -1;
  for (const part of parts) {
    for (const byte of part) {
      remainder ^= byte;
      for (let bit = 0; bit < 8; bit++) remainder = (remainder >>> 1) ^ (0xedb88320 & -(remainder & 1));
    }
  }
  return (~remainder >>> 0).toString(16).padStart(8, "0");
}
