/**
 * Whether a field of an app's own may say that a card is seen or gone. It mirrors views/own_fields.py.
 * Any field may, unless its name or its value shows that it does not.
 */

import { remembering } from "./fields.js";

const TELLING = new RegExp(
  "\\b(un|in)?(face ?(up|down)|hid(e|den)|visib\\w+|reveal(ed)?|conceal(ed)?|covered|masked|obscured|secret" +
    "|private|public|expos(ed)?|show(n|ing)?|open(ed)?|closed|flipped|turned|seen|known|peek(ed)?|looked" +
    "|viewed|gone|removed|cleared|deleted|eliminated|discarded|destroyed|empty|vacant|present|exists|in play" +
    "|up|down|back|front)\\b",
);
const OF_THE_PLACE =
  "(uu|gu)?id|key|typename|index|idx|order|x|y|z|row|col|column|slot|pos|position|left|top|width|height" +
  "|angle|rotation|scale|delay|duration|owner|player|seat|deck|theme|skin";
const OF_THE_CARD =
  "suit|colou?r|value|points?|score|number|code|name|label|title|text|symbol|emoji|description|power" +
  "|image|img|src|url|sprite|icon|texture|asset";
const PLACE = new RegExp(`^(.* )?(${OF_THE_PLACE})$`);
const NOUN = new RegExp(`^(.* )?(${OF_THE_PLACE}|${OF_THE_CARD})$`);
const SWITCH = new RegExp(
  "^(is )?(select(ed|able)|highlight(ed)?|hover(ed)?|focused|dragg(ing|able)|clickable|animat(ing|ed)" +
    "|wild|joker|red|black)$",
);
const STATE = /\b(state|status|side|facing|orientation|mode|flags?|zone)\b/;
const RANK = /^(.* )?(rank|card|face|value|number|code)$/;
const SHORT_NAME = /^(10|[2-9AJQKT])[-_]?[SHDCshdc♠♥♦♣]$/;
const QUESTION = /^(is|has|was|get) /;
const CHOICE = /^(\d|[\p{L}_ -]+)$/u;
const LONGEST = 80;

export enum Risk {
  None,
  /** It is harmless only beside fields of ours that say how the card lies. */
  Unclear,
  /** It may contradict even those. */
  Telling,
}

export function riskOf(name: string, value: unknown): Risk {
  const words = wordsOf(name);
  if (value == null || SWITCH.test(words)) return Risk.None;
  const tells = TELLING.test(words) || (typeof value === "string" && TELLING.test(wordsOf(value)));
  const unclearIf = (condition: boolean) => (condition ? Risk.Unclear : Risk.None);
  if (NOUN.test(words) && typeof value !== "boolean") return unclearIf(tells || STATE.test(words));
  if (typeof value === "function") return unclearIf(QUESTION.test(words) || (tells && words.endsWith("ed")));
  if (tells) return Risk.Telling;
  if (typeof value === "string") return unclearIf(CHOICE.test(value.slice(0, LONGEST)));
  return unclearIf(typeof value !== "number" || (Number.isInteger(value) && value >= -1 && value < 10));
}

/** `besideNull`: the card has a `card` or a `rank` that says it is unknown. */
export function mayHoldTheRank(name: string, value: unknown, besideNull: boolean): boolean {
  if (value == null || typeof value === "boolean") return false;
  if (typeof value === "string" && SHORT_NAME.test(value)) return true;
  return besideNull ? RANK.test(wordsOf(name)) : !PLACE.test(wordsOf(name));
}

/** Whether a field beside `hands`, such as `revealed: [[0, 3], [1]]`, may say how their cards lie. */
export function mayListCards(name: string, value: unknown): boolean {
  return typeof value === "object" && value !== null && TELLING.test(wordsOf(name));
}

const wordsOf = remembering((text) =>
  (text.slice(0, LONGEST).match(/[A-Z]?[a-z]+|[A-Z]+(?![a-z])/g) ?? []).join(" ").toLowerCase(),
);
