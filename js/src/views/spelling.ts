/** Ranks and moves as a view spells them. It mirrors golf_env/rules/ranks.py and views/spelling.py. */

import { ViewError } from "../errors.js";
import type { Metadata } from "../types.js";

/** No card, an unknown card, no seat, or an unknown round. */
export const NONE = -1;
export const LONGEST_SPELLING = 40;

const FACES_BY_NUMBER: Record<string, string> = { 1: "A", 11: "J", 12: "Q", 13: "K" };
const NUMBER_WORDS = "zero one two three four five six seven eight nine ten eleven twelve thirteen".split(
  " ",
);
const WORDS: [string, RegExp][] = [
  ...NUMBER_WORDS.map((word, number): [string, RegExp] => [String(number), new RegExp(`^${word}(e?s)?$`)]),
  ["2", /^deuces?$/],
  ["10", /^t$/],
  ["A", /^(a|aces?)$/],
  ["J", /^(j|jacks?|knaves?)$/],
  ["Q", /^(q|queens?)$/],
  ["K", /^(k|kings?)$/],
  ["X", /^(x|jokers?|star|[*★☆⭐🌟🃏])$/u],
];
const NUMBER = /^[-+]?\d{1,3}(\.0*)?$/;
const SUIT = /[-_ ]?(of[-_ ])?([shdc♠♥♦♣♤♡♢♧]|(spade|heart|diamond|club)s?)$/;

export interface Move {
  action: number;
  verb: string;
  /** NONE if it has none, and n - 1 for `target n`. */
  slot: number;
  /** The slot as a mask. */
  bit: number;
}

/** The one of `ranks` that a spelling means. */
export function rankName(spelling: unknown, ranks: readonly string[]): string | undefined {
  const text = plain(spelling);
  const name = nameOf(text) ?? nameOf(text.replace(SUIT, "")) ?? "";
  return [name, FACES_BY_NUMBER[name]].find((each) => ranks.includes(each));
}

/** The rank's position in the file's `ranks`, or NONE for null. */
export function rankIn(field: string, spelling: unknown, { ranks }: Metadata): number {
  if (spelling == null) return NONE;
  const name = ranks.find((rank) => rank === spelling) ?? rankName(spelling, ranks);
  if (name) return ranks.indexOf(name);
  throw new ViewError(
    `${field}: '${plain(spelling)}' is not a rank of this deck; choose from ${ranks.join(" ")}`,
  );
}

export function moveIn(field: string, spelling: unknown, { moves }: Metadata): Move {
  const text = moves.find((move) => move === spelling) ?? plain(spelling).replace(/\s+/g, " ");
  const action = moves.indexOf(text);
  if (action === NONE)
    throw new ViewError(`${field}: '${text}' is not a move; choose from ${moves.join(", ")}`);
  const [verb, number] = text.split(" ");
  const slot = number ? Number(number) - Number(verb === "target") : NONE;
  return { action, verb, slot, bit: slot === NONE ? 0 : 1 << slot };
}

/** In lower case, without the typography that comes with pasting. */
export function plain(spelling: unknown): string {
  return (typeof spelling === "object" ? JSON.stringify(spelling) : String(spelling))
    .slice(0, LONGEST_SPELLING)
    .normalize("NFKC")
    .replace(/[\u2010-\u2014\u2212]/g, "-")
    .replace(/\u200b|\ufeff|\ufe0e|\ufe0f|[\u2018\u2019\u201c-\u201e]/g, "")
    .trim()
    .toLowerCase();
}

function nameOf(text: string): string | undefined {
  return NUMBER.test(text) ? String(Number(text)) : WORDS.find(([, words]) => words.test(text))?.[0];
}
