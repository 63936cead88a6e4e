/** The shape of a view, whatever the rules. It mirrors golf_env/views/schema.py. */

import { insist } from "../errors.js";
import type { Metadata, Phase, Power } from "../types.js";
import { fieldsOf, isObject, Notes, withoutMethods } from "./fields.js";
import { mayListCards } from "./own-fields.js";
import { type Doubts, FLAGS, isBlank, readObject } from "./slots.js";

export const PHASES = "opening turn drawn flip peek target spy give get call".split(" ") as Phase[];
export const POWERS = ["peek", "spy", "swap"] as const;

const MOVE_FIELDS = ["seat", "move", "top", "cleared"];
const FIELDS = `seat hands discards rules phase drawn closer legal stock round stall history totals deals_left
  power target given buried failed_sets difficulty strict`.split(/\s+/);

export type FlagName = (typeof FLAGS)[number];
export type SlotForm = { card?: unknown; seen_by?: number[]; doubts?: Doubts } & {
  [name in FlagName]?: boolean;
};
export type Form = ReturnType<typeof parseView>;
type Reader<Value> = (field: string, value: any) => Value;

/** A field that is null, blank or left out becomes undefined. Ranks and moves stay as they are spelled. */
export function parseView(view: unknown, { rules, ranks }: Metadata, notes = new Notes()) {
  insist(isObject(view), "view: should be an object with seat, hands and discards");
  const sent = withoutMethods(fieldsOf("view", view));
  const listing = Object.keys(sent).find((key) => !FIELDS.includes(key) && mayListCards(key, sent[key]));
  insist(!listing, `view: '${listing}' may say which cards are seen or gone; say that in each slot`);
  const given = notes.fieldsIn("view", sent, FIELDS);
  const get = <Value>(name: string, read: Reader<Value>) => read(name, given[name]);
  const slot: Reader<SlotForm> = (field, value) => readSlot(field, value, notes, ranks);
  const card: Reader<unknown> = (field, value) => cardOf(field, slot(field, value));
  // An error is no rank, so rules that read the card refuse it.
  const buried: Reader<unknown> = (field, value) => {
    try {
      return card(field, value);
    } catch (error) {
      return [String(error)];
    }
  };
  const grid: Reader<SlotForm[]> = (field, value) => {
    const isNested = Array.isArray(value) && value.every(Array.isArray);
    insist(
      !isNested || value.every((row) => row.length === rules.columns),
      `hands: a row should have ${rules.columns} slots under these rules`,
    );
    return list(slot)(field, isNested ? value.flat() : value);
  };
  const clearedCard = (field: string, value: any) => {
    insist(value.card !== undefined, `${field}.card: missing`);
    return { slot: count(field, value.slot), card: card(field, value.card) };
  };
  const pastMove = (field: string, value: unknown) => {
    insist(isObject(value), `${field}: should be an object with seat and move`);
    const { seat, move, top, cleared } = notes.fieldsIn(
      "history",
      withoutMethods(fieldsOf(field, value)),
      MOVE_FIELDS,
    );
    return {
      seat: count(`${field}.seat`, seat),
      move,
      top: card(`${field}.top`, top),
      hasTop: top !== undefined,
      cleared: ifValid(list(clearedCard))(`${field}.cleared`, cleared),
    };
  };
  return {
    seat: get("seat", count),
    hands: get("hands", list(grid)),
    discards: get("discards", list(card)),
    rules: given.rules ?? undefined,
    phase: get("phase", optional(oneOf<Phase>(PHASES))),
    drawn: get("drawn", card),
    closer: get("closer", optional(count)),
    legal: get("legal", nullable(list((_, move) => move))),
    stock: get("stock", optional(count)),
    round: get("round", optional(count)),
    stall: get("stall", optional(count)),
    history: get("history", nullable(list(pastMove))),
    totals: get("totals", nullable(list(whole))),
    deals_left: get("deals_left", optional(count)),
    statesDealsLeft: given.deals_left !== undefined,
    power: get("power", ifValid(oneOf<Power>(POWERS))),
    target: get("target", ifValid(count)),
    given: get("given", ifValid(count)),
    buried: get("buried", ifValid(list(buried))),
    failed_sets: get("failed_sets", ifValid(list(count))),
    statesFailedSets: given.failed_sets !== undefined,
    difficulty: given.difficulty as unknown,
    strict: get("strict", flag),
  };
}

function readSlot(field: string, value: unknown, notes: Notes, ranks: string[]): SlotForm {
  const slot = isObject(value) ? readObject(field, value, notes, ranks) : { card: value };
  const form: SlotForm = { seen_by: nullable(list(count))(`${field}.seen_by`, slot.seen_by) };
  for (const name of FLAGS) form[name] = flag(`${field}.${name}`, slot[name]);
  if (typeof slot.card === "string" && slot.card.trim() === "-") {
    insist(form.gone !== false, `${field}: '-' says that it is gone, and 'gone' that it is not`);
    form.gone = true;
  } else if (!isBlank(slot.card)) form.card = slot.card;
  form.doubts = slot.doubts;
  return form;
}

/** A card outside the hands: the seat has seen it, so it must have a rank or be plainly null. */
function cardOf(field: string, { card, doubts, ...slot }: SlotForm): unknown {
  const refusal = doubts?.always ?? doubts?.ifSecret;
  insist(!refusal, `${field}: ${refusal}`);
  if (card === undefined) return card;
  insist(
    field === "drawn" || (slot.face_up !== false && slot.public !== false),
    `${field}: its face_up or public is false, but all see a discard; send only its rank`,
  );
  insist(
    field !== "drawn" || !(slot.gone || slot.seen_by?.length === 0),
    "drawn: its gone or seen_by says that the seat does not hold it; send its rank, or null",
  );
  return card;
}

function flag(field: string, value: any): boolean | undefined {
  insist([true, false, 1, 0].includes(value ?? false), `${field}: should be true or false`);
  return value == null ? undefined : Boolean(value);
}

function whole(field: string, value: any): number {
  insist(value !== undefined, `${field}: missing`);
  const number = typeof value === "string" && /^\s*[-+]?\d{1,9}\s*$/.test(value) ? Number(value) : value;
  insist(Number.isInteger(number), `${field}: should be a whole number`);
  return number;
}

function count(field: string, value: any): number {
  insist(whole(field, value) >= 0, `${field}: should be a whole number from 0 up`);
  return Number(value);
}

function oneOf<Name extends string>(names: readonly Name[]): Reader<Name> {
  return (field, value) => {
    const name = names.find((name) => name === String(value).toLowerCase());
    insist(name, `${field}: should be one of ${names.join(", ")}`);
    return name;
  };
}

function list<Item>(read: Reader<Item>): Reader<Item[]> {
  return (field, value) => {
    insist(Array.isArray(value), `${field}: ${value === undefined ? "missing" : "should be a list"}`);
    return Array.from(value, (item, index) => read(`${field}[${index}]`, item));
  };
}

function nullable<Value>(read: Reader<Value>): Reader<Value | undefined> {
  return (field, value) => (value == null ? undefined : read(field, value));
}

function optional<Value>(read: Reader<Value>): Reader<Value | undefined> {
  return (field, value) => ([null, undefined, "", -1, "-1"].includes(value) ? undefined : read(field, value));
}

/** For the fields that only some games have, whose names other games' apps may use for their own. */
function ifValid<Value>(read: Reader<Value>): Reader<Value | undefined> {
  return (field, value) => {
    try {
      return optional(read)(field, value);
    } catch {
      return undefined;
    }
  };
}
