/**
 * One hand of a view: how its cards lie, and which of its ranks the seat can have seen.
 * It mirrors golf_agents/reading/hands.py. Nothing here looks at a rank before it is kept.
 */

import { ViewError } from "./errors.js";
import type { Marks } from "./history.js";
import { ALL, count, lowest, where } from "./masks.js";
import { NONE, rankIn } from "./spelling.js";
import type { LongSlot, Metadata, Rules, Slot } from "./types.js";

/** The slots for which a view says true, and those for which it says false. */
interface Flag {
  yes: number;
  no: number;
}

/** What a view says of a hand. */
export class Claims {
  readonly slots: LongSlot[];
  readonly ranked: number;
  readonly faceUp: Flag;
  readonly public: Flag;
  readonly lookedAt: Flag;
  readonly locked: Flag;
  readonly unlocked: number;

  /** `offered` are the slots that `legal` would let it replace. */
  constructor(
    readonly field: string,
    slots: readonly Slot[],
    offered: number,
  ) {
    this.slots = Array.from(slots, (slot) => (slot && typeof slot === "object" ? slot : { card: slot }));
    const flag = (name: keyof LongSlot) => ({
      yes: where(this.slots, (slot) => slot[name]),
      no: where(this.slots, (slot) => slot[name] != null && !slot[name]),
    });
    this.ranked = where(this.slots, (slot) => slot.card != null);
    [this.faceUp, this.public] = [flag("face_up"), flag("public")];
    [this.lookedAt, this.locked] = [flag("looked_at"), flag("locked")];
    this.unlocked = this.locked.no | offered;
  }

  lyingFaceUp(byDefault: number): number {
    return this.faceUp.yes | (this.ranked & byDefault & ~this.faceUp.no & ~this.public.no);
  }

  /** The slots that some move must have touched. */
  played(rules: Rules): number {
    if (rules.new_cards === "face_up") return this.lyingFaceUp(ALL);
    let taken = this.public.yes & this.ranked;
    if (rules.replace_once) taken = (taken & ~(this.unlocked & this.lookedAt.no)) | this.locked.yes;
    return this.faceUp.yes | taken;
  }
}

/** What the rest of the view says of a hand. */
export interface Evidence {
  own: boolean;
  /** From the history, which may be missing or partial. */
  past: Marks;
  pastIsWhole: boolean;
  hasHadATurn: boolean;
  openingIsOver: boolean;
  /** Face-up slots to take as locked, where slots are once-only and the view does not say. */
  lockable: number;
}

export interface Hand extends Marks {
  cards: number[];
  known: number;
}

export function readHand(claims: Claims, evidence: Evidence, metadata: Metadata): Hand {
  const [{ rules }, { own, past }] = [metadata, evidence];
  const faceUp = claims.lyingFaceUp(rules.new_cards === "face_up" ? ALL : past.face_up);
  const hidden = claims.ranked & ~faceUp;

  // A face-down rank came in by a replacement, or was seen in the opening, or is not the seat's to know.
  const brought = hidden & replaceable(claims, evidence, rules);
  const needsLook = (own ? hidden & ~brought : 0) | (rules.replace_once ? brought & claims.unlocked : 0);
  let { lookedAt, unsaid, spare } = looks(claims, evidence, rules);
  const found = needsLook & unsaid;
  if (count(found) <= spare) [lookedAt, spare] = [lookedAt | found, spare - count(found)];
  const seen = (brought & ~needsLook) | (needsLook & lookedAt);
  const known = faceUp | seen;
  if (evidence.openingIsOver) lookedAt |= lowest(unsaid & ~lookedAt & (own ? known : ~known), spare);

  let fromPile = own ? claims.public.yes | (past.public & ~claims.public.no) : ALL;
  if (rules.stock === "pass") fromPile |= ~lookedAt;
  let locked = rules.column_locks ? fullColumns(faceUp, rules) : 0;
  if (rules.replace_once) {
    const guessed = evidence.pastIsWhole ? 0 : known & (seen | evidence.lockable);
    locked |= claims.locked.yes | ((past.replaced | guessed) & ~lookedAt & ~claims.unlocked);
  }
  const cards = claims.slots.map(({ card }, slot) => {
    if (!((known >> slot) & 1)) return NONE;
    if (card == null) throw new ViewError(`${claims.field}[${slot}].card: missing, though it is face up`);
    return rankIn(`${claims.field}[${slot}]`, card, metadata);
  });
  const isPublic = faceUp | (seen & brought & fromPile);
  return { ...past, cards, known, face_up: faceUp, public: isPublic, looked_at: lookedAt, locked };
}

/** The slots where a replacement can have laid a card face down that the seat saw. */
function replaceable(claims: Claims, evidence: Evidence, rules: Rules): number {
  if (rules.new_cards === "face_up") return 0;
  const sawDraws = evidence.own && rules.stock === "draw";
  let slots = evidence.hasHadATurn ? ALL : claims.public.yes;
  if (evidence.pastIsWhole) slots = evidence.past.replaced & (sawDraws ? ALL : evidence.past.public);
  return sawDraws ? slots : slots & ~claims.public.no;
}

/** The slots certainly looked at, those that may have been, and how many more looks the rules give. */
function looks(claims: Claims, { past, pastIsWhole }: Evidence, rules: Rules) {
  if (!rules.opening_peeks) return { lookedAt: past.looked_at, unsaid: 0, spare: 0 };
  const [lookedAt, allowed] = [
    past.looked_at | claims.lookedAt.yes,
    rules.opening_peeks + rules.peek_slots.length,
  ];
  if (count(lookedAt) > allowed) {
    throw new ViewError(
      `${claims.field}: ${count(lookedAt)} slots are looked_at; the rules allow ${allowed}`,
    );
  }
  const unsaid = ((1 << claims.slots.length) - 1) & ~lookedAt & ~claims.lookedAt.no & ~claims.locked.yes;
  return { lookedAt, unsaid: pastIsWhole ? 0 : unsaid, spare: allowed - count(lookedAt) };
}

function fullColumns(faceUp: number, { rows, columns }: Rules): number {
  let [full, slots] = [(1 << columns) - 1, 0];
  for (let row = 0; row < rows; row++) full &= faceUp >> (row * columns);
  for (let row = 0; row < rows; row++) slots |= full << (row * columns);
  return slots;
}
