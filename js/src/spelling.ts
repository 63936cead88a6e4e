/** Ranks and moves as a view spells them. */

import { ViewError } from "./errors.js";
import type { Metadata } from "./types.js";

/** No card, an unknown card, no seat, or an unknown round. */
export const NONE = -1;

const FACES_BY_NUMBER: Record<string, string> = { 1: "A", 11: "J", 12: "Q", 13: "K" };
const WORDS: [string, RegExp][] = [
  ["A", /^(a|aces?)$/],
  ["10", /^(t|tens?)$/],
  ["J", /^(j|jacks?)$/],
  ["Q", /^(q|queens?)$/],
  ["K", /^(k|kings?)$/],
  ["X", /^(x|jokers?|star|[*★☆⭐🌟🃏])$/u],
];
const NUMBER = /^[-+]?\d{1,3}(\.0*)?$/;
const SUIT = /[-_ ]?(of[-_ ])?([shdc♠♥♦♣♤♡♢♧]|(spade|heart|diamond|club)s?)$/;
const LONGEST_SPELLING = 40;

export interface Move {
  action: number;
  verb: string;
  /** Its slot as a mask: 0 if it has none. */
  slot: number;
}

/** The rank's position in the file's `ranks`, or NONE for null. */
export function rankIn(field: string, spelling: unknown, { ranks }: Metadata): number {
  if (spelling == null) return NONE;
  const text = plain(spelling);
  const name = nameOf(text) ?? nameOf(text.replace(SUIT, "")) ?? "";
  const rank = ranks.indexOf(ranks.includes(name) ? name : FACES_BY_NUMBER[name]);
  if (rank === NONE) {
    throw new ViewError(`${field}: '${text}' is not a rank of this deck; choose from ${ranks.join(" ")}`);
  }
  return rank;
}

export function moveIn(field: string, spelling: unknown, { moves }: Metadata): Move {
  const text = plain(spelling).replace(/\s+/g, " ");
  const action = moves.indexOf(text);
  if (action === NONE)
    throw new ViewError(`${field}: '${text}' is not a move; choose from ${moves.join(", ")}`);
  const [verb, slot] = text.split(" ");
  return { action, verb, slot: slot === undefined ? 0 : 1 << Number(slot) };
}

function nameOf(text: string): string | undefined {
  return NUMBER.test(text) ? String(Number(text)) : WORDS.find(([, words]) => words.test(text))?.[0];
}

/** In lower case, without the typography that comes with pasting. */
function plain(spelling: unknown): string {
  return (typeof spelling === "object" ? JSON.stringify(spelling) : String(spelling))
    .slice(0, LONGEST_SPELLING)
    .replace(/[\u2010-\u2014\u2212]/g, "-")
    .replace(/[\u00a0\u202f\u2009]/g, " ")
    .replace(/\u200b|\ufeff|\ufe0e|\ufe0f|[\u2018\u2019\u201c-\u201e]/g, "")
    .trim()
    .toLowerCase();
}
