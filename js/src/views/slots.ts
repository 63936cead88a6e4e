/**
 * A slot or a card that an app holds as an object. It mirrors golf_env/views/slots.py.
 * Each of its fields is read, or shown to be harmless, or refused.
 */

import { insist, ViewError } from "../errors.js";
import { type Fields, fieldsOf, isObject, letters, type Notes, withoutMethods } from "./fields.js";
import { mayHoldTheRank, Risk, riskOf } from "./own-fields.js";
import { LONGEST_SPELLING, plain, rankName } from "./spelling.js";

export const FLAGS = ["face_up", "looked_at", "locked", "public", "gone", "marked"] as const;
const FIELDS = ["card", ...FLAGS, "seen_by", "face_down"];
/** They say which way up a card lies only where a seat knows no face-down card. */
const VAGUE = ["visible", "revealed", "hidden", "concealed"];
const OPPOSITES = ["hidden", "concealed", "facedown"];
/** Our field, by the letters of a name. */
const MEANINGS = new Map([
  ...FIELDS.map((name) => [letters(name), name] as const),
  ...[...VAGUE, "facedown"].map((word) => [word, "face_up"] as const),
  ["removed", "gone"],
  ["cleared", "gone"],
  ["rank", "card"],
]);
const DEEPEST = 3;
const GIVE_THE_RANK = "give the rank, or null, as 'card'";

/** The refusals that depend on the rules. */
export interface Doubts {
  /** For a field that may contradict the others. */
  always?: string;
  /** It holds unless our own fields say whether the card is seen and whether it is gone. */
  unlessStated?: string;
  /** It holds where a seat can know a face-down card. */
  ifSecret?: string;
}

type Entry = [key: string, value: any];

/** Its fields under our names, with `doubts` if it has fields of its own. */
export function readObject(field: string, given: Fields, notes: Notes, ranks: string[]): Fields {
  const isOurs = (key: string) => key !== "face_down" && FIELDS.includes(key) && !isObject(given[key]);
  if (isPlain(given) && Object.getOwnPropertyNames(given).every(isOurs)) return { ...given };

  const fields = flattened(field, given, DEEPEST);
  const slot = ourFields(field, fields, ranks);
  const own = withoutMethods(Object.fromEntries(fields.filter(([key]) => !MEANINGS.has(letters(key)))));
  const refusal = (level: Risk) => {
    const key = fields.find((entry) => risk(entry, slot) === level)?.[0];
    const advice = "send that as face_up and gone, or leave it out";
    return key === undefined ? key : `'${key}' may say whether the card is seen or gone; ${advice}`;
  };
  const doubts: Doubts = { always: refusal(Risk.Telling), unlessStated: refusal(Risk.Unclear) };
  if (!slot.gone && isBlank(slot.card)) doubts.ifSecret = unread(field, slot, own, isMapping(given));
  else if (!slot.gone) {
    const vague = fields.find(([key, value]) => VAGUE.includes(letters(key)) && value !== null)?.[0];
    doubts.ifSecret =
      vague && `'${vague}' may mean face down or unseen here; send face_up, and null if unseen`;
  }
  const { face_down, ...found } = notes.fieldsIn("hands", { ...slot, ...own }, FIELDS);
  if (face_down != null) found.face_up = !face_down; // A near miss, read as that.
  return { ...found, doubts };
}

export function isBlank(card: unknown): boolean {
  return card == null || (typeof card === "string" && /^[\s?]*$/.test(card));
}

function isPlain(object: Fields): boolean {
  const kind = Object.getPrototypeOf(object);
  return !kind || !Object.getPrototypeOf(kind);
}

function isMapping(object: Fields): boolean {
  return isPlain(object) || object instanceof Map;
}

/** Its fields, with those of an object that it has as `card` or `rank`. */
function flattened(field: string, card: Fields, depth: number): Entry[] {
  return Object.entries(fieldsOf(field, card)).flatMap(([name, value]): Entry[] => {
    const key = name.slice(0, LONGEST_SPELLING);
    if (value === undefined) return isPlain(card) ? [] : [[key, null]];
    if (!namesTheCard([key, value]) || !isObject(value)) return [[key, value]];
    const inner = depth ? flattened(field, value, depth - 1) : [];
    insist(
      (inner.length && isMapping(value)) || inner.some(namesTheCard),
      `${field}: ${GIVE_THE_RANK}; '${key}' holds neither`,
    );
    return inner;
  });
}

function namesTheCard([key, value]: Entry): boolean {
  return MEANINGS.get(letters(key)) === "card" && typeof value !== "function";
}

function ourFields(field: string, fields: Entry[], ranks: string[]): Fields {
  const [slot, sources]: Fields[] = [{}, {}];
  for (let [key, value] of fields) {
    const name = MEANINGS.get(letters(key));
    if (!name || typeof value === "function") continue;
    if (FLAGS.some((flag) => flag === name) && value !== null) {
      insist([true, false, 1, 0].includes(value), `${field}: '${key}' should be true or false`);
      value = Boolean(value) !== OPPOSITES.includes(letters(key));
    }
    const meaning = (each: unknown) => (name === "card" && rankName(each, ranks)) || plain(each);
    if (slot[name] == null) [slot[name], sources[name]] = [value, key];
    else if (value !== null && meaning(value) !== meaning(slot[name])) {
      throw new ViewError(`${field}: '${sources[name]}' and '${key}' contradict each other`);
    }
  }
  return slot;
}

/** A method with one of our names counts where no field says what it would. */
function risk([key, value]: Entry, slot: Fields): Risk {
  const name = MEANINGS.get(letters(key));
  if (!name) return riskOf(key, value);
  return typeof value === "function" && !(name in slot) ? Risk.Telling : Risk.None;
}

/** For a card without a rank, which may lie in a field that is not read. Only a face-down one may pass. */
function unread(field: string, slot: Fields, own: Fields, isMapping: boolean): string | undefined {
  const [hasCard, keys] = ["card" in slot, Object.keys(own)];
  const holder = keys.find((key) => mayHoldTheRank(key, own[key], hasCard));
  const isDoubtful = holder || (!hasCard && !isMapping);
  const refusal = GIVE_THE_RANK + (holder ? `; '${holder}' is not read` : "");
  insist(slot.face_up === false || !(isDoubtful || (keys.length && !hasCard)), `${field}: ${refusal}`);
  return isDoubtful ? refusal : undefined;
}
