/** The names of a view's fields as apps write them. It mirrors golf_env/views/fields.py. */

import { ViewError } from "../errors.js";
import { LONGEST_SPELLING } from "./spelling.js";

export type Fields = Record<string, any>;

/** What parsing a view finds besides its fields. */
export class Notes {
  /** By a remark on a key that names no field, the absent field whose name it nearly has. */
  readonly strays = new Map<string, string | undefined>();

  /** `correction` is the remark on a key that is to be read as the field that it nearly names. */
  constructor(readonly correction?: string) {}

  /** The fields among `given`, under their own names: `faceUp` and `is-face-up` are `face_up`. */
  fieldsIn(place: string, given: Fields, fields: readonly string[]): Fields {
    if (Object.keys(given).every((key) => fields.includes(key))) return { ...given };
    const entries = Object.entries(given).filter(([, value]) => value !== undefined);
    const found = Object.fromEntries(entries.filter(([key]) => fields.includes(key)));
    const absent = () => fields.filter((field) => !(field in found));
    const strays: typeof entries = [];
    for (const [key, value] of entries.filter(([key]) => !fields.includes(key))) {
      const word = letters(key);
      const name = absent().find((field) => letters(field) === word);
      if (name) found[name] = value;
      else if (word !== "suit") strays.push([key, value]);
    }
    for (const [key, value] of strays) {
      const meant = absent().find((field) => isNear(letters(key), letters(field)));
      const hint = meant ? `; did you mean '${meant}'?` : "";
      const remark = `${place}: '${key.slice(0, LONGEST_SPELLING)}' is not a field${hint}`;
      if (remark === this.correction) found[meant!] = value;
      else this.strays.set(remark, meant);
    }
    return found;
  }
}

export function isObject(value: unknown): value is Fields {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** An object's fields, with those of a Map and those that its class computes. */
export function fieldsOf(place: string, object: Fields): Fields {
  if (object instanceof Map)
    return Object.fromEntries([...object].map(([key, value]) => [String(key), value]));
  const names = new Set(Object.keys(object));
  // The last prototype is that of all objects, in whichever frame this one was made.
  for (let kind = object; Object.getPrototypeOf(kind); kind = Object.getPrototypeOf(kind)) {
    for (const name of Object.getOwnPropertyNames(kind))
      if (!/^(constructor$|__)/.test(name)) names.add(name);
  }
  const read = (name: string) => {
    try {
      return [name, object[name]];
    } catch (cause) {
      throw new ViewError(`${place}: its '${name}' cannot be read (${cause}); send a plain object`);
    }
  };
  return Object.fromEntries(Array.from(names, read));
}

export function withoutMethods(fields: Fields): Fields {
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => typeof value !== "function"));
}

/** For what depends on a field's name alone: every slot of every view has the same few. */
export function remembering<Result>(find: (name: string) => Result): (name: string) => Result {
  const known = new Map<string, Result>();
  return (name) => {
    if (known.size > 1024) known.clear();
    if (!known.has(name)) known.set(name, find(name));
    return known.get(name)!;
  };
}

export const letters = remembering((name) =>
  name
    .slice(0, LONGEST_SPELLING)
    .toLowerCase()
    .replace(/^_*is|[-_ ]/g, ""),
);

/** Whether a word begins with a name, or has one of its letters added, left out, mistyped or moved. */
function isNear(word: string, name: string): boolean {
  const slips = (text: string) => [
    text,
    ...Array.from(text, (_, at) => text.slice(0, at) + text.slice(at + 1)),
  ];
  return word.startsWith(name) || slips(word).some((slip) => slips(name).includes(slip));
}
