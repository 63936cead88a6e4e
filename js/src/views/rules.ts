/** How the rules that a view states differ from those of the file. */

import { insist } from "../errors.js";
import { ADDED, SCOPES } from "../options.js";
import type { Metadata, Rules } from "../types.js";
import { type Fields, fieldsOf, isObject, letters, withoutMethods } from "./fields.js";
import { plain, rankName } from "./spelling.js";

const EXPORT = "`golf export champion --rules FILE --out FILE.onnx` makes one for these";
const CHOSEN_OR_FIXED = [
  ["opening_flips", "flip_slots"],
  ["opening_peeks", "peek_slots"],
];

/** The options that differ, but for those of the match. It refuses rules that the file cannot play. */
export function otherOptions(stated: unknown, hasLegal: boolean, metadata: Metadata): string[] {
  if (stated === undefined) return [];
  const own: Fields = { ...ADDED, ...metadata.rules };
  const asked = merged(typeof stated === "string" ? { base: stated } : stated, own, metadata);
  const others = Object.keys(own).filter(
    (key) =>
      JSON.stringify(own[key]) !== JSON.stringify(asked[key]) &&
      !SCOPES.match.includes(key) &&
      meaning([key], own[key], metadata) !== meaning([key], asked[key], metadata),
  );
  const changesMoves = (key: string) => SCOPES.moves.includes(key); // With `legal`, the app is their judge.
  const refused = others.filter((key) => !SCOPES.limit.includes(key) && !(hasLegal && changesMoves(key)));
  const orLegal = refused.every(changesMoves) ? ", or send `legal`" : "";
  insist(
    !refused.length,
    `rules: this file was made for other rules (${refused.join(", ")}); ${EXPORT}${orLegal}`,
  );
  return others;
}

export function copiesOf({ rules, ranks }: Metadata, players: number): number[] {
  return ranks.map((rank) => rules.deck[rank] * (players >= (rules.double_deck_from ?? Infinity) ? 2 : 1));
}

export function hasPowers(rules: Rules): boolean {
  return Object.values(rules.powers).some(Boolean);
}

export function openingMoves(rules: Rules): number {
  return rules.opening_flips + rules.opening_peeks;
}

/** The options of the file's variant, with those that are stated laid over them. */
function merged(stated: unknown, own: Fields, { rules, variant = rules }: Metadata): Fields {
  const ranks = Object.keys(rules.deck);
  insist(isObject(stated), "rules: should be a variant's name, or the content of a rules file as an object");
  const given = Object.entries(plainData(stated) as Fields);
  const base = String(given.find(([key]) => letters(key) === "base")?.[1] ?? rules.base);
  insist(letters(base) === rules.base, `rules: this file plays ${rules.base}, not ${base}; ${EXPORT}`);
  const options: Fields = {};
  for (const [key, value] of given) {
    const name = Object.keys(own).find((name) => letters(name) === letters(key));
    insist(name || key === "$schema", `rules: '${key}' is not an option`);
    if (name) options[name] = value;
  }
  const asked: Fields = { ...ADDED, ...variant, ...("deck" in options && { double_deck_from: null }) };
  for (const pair of CHOSEN_OR_FIXED) {
    if (pair.some((name) => name in options)) pair.forEach((name) => (asked[name] = null));
  }
  for (const [name, value] of Object.entries(options)) {
    const keyOf = (key: string) => (name !== "total_resets" && rankName(key, ranks)) || key;
    const entries = Object.entries(value ?? {}).map(([key, each]) => [keyOf(key), each]);
    asked[name] = isObject(value) ? { ...asked[name], ...Object.fromEntries(entries) } : value;
  }
  return asked;
}

/** With Maps and instances of classes as plain objects. */
function plainData(value: unknown): unknown {
  if (!isObject(value)) return value;
  const entries = Object.entries(withoutMethods(fieldsOf("rules", value)));
  return Object.fromEntries(entries.map(([key, each]) => [key, plainData(each)]));
}

/** A text that is the same for all ways of writing the value at a path of keys; empty if it is off. */
function meaning(path: string[], value: unknown, metadata: Metadata): string {
  const ofOneRank = path[1] === "byrank" && path.length === 4; // There, null removes a combination.
  if (Array.isArray(value)) return value.map(plain).sort().join();
  if (isObject(value)) {
    const entries = Object.entries(value).map(([spelling, each]) => {
      const rank = path[1] === "byrank" && path.length === 2 && rankName(spelling, metadata.ranks);
      const key = rank || (/^-\d/.test(spelling) ? spelling : letters(spelling));
      return [key, meaning([...path, key], each, metadata)];
    });
    const stated = entries.filter(([, text]) => text);
    return stated.sort().join() || (ofOneRank ? "null" : "");
  }
  const text = plain(value ?? "").replace(/(?<=\D)[-_ ]/g, "");
  const isZeroOff = !["values", "combinations", "total_resets"].includes(path[0]);
  if (/^(|false|no|none|nothing)$/.test(text) || (text === "0" && isZeroOff)) return ofOneRank ? "null" : "";
  return text.replace(/^yes$/, "true");
}
