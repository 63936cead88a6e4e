/**
 * One hand of a view: how its cards lie, and which of its ranks the seat can have seen.
 * It mirrors golf_env/views/hands.py. Nothing here looks at a rank before it is kept.
 */

import { insist } from "../errors.js";
import { at } from "../lists.js";
import type { Metadata, Rules } from "../types.js";
import type { Claims } from "./claims.js";
import { ALL, columnOf, count, lowest, members, where } from "./masks.js";
import type { Past } from "./replay.js";
import { hasPowers } from "./rules.js";
import { NONE, rankIn } from "./spelling.js";

/** What the rest of the view says of a hand. */
export interface Evidence {
  /** The view's. */
  seat: number;
  owner: number;
  everybody: number;
  /** From the history, which may be missing or partial. */
  past: Past;
  pastPublic: number;
  pastIsWhole: boolean;
  hasHadATurn: boolean;
  openingIsOver: boolean;
  /** Face-up slots to take as locked, where slots are once-only and the view does not say. */
  lockable: number;
}

export type Hand = ReturnType<typeof readHand>;

/** The names of the masks in the result are those of the model's inputs. */
export function readHand(claims: Claims, evidence: Evidence, metadata: Metadata) {
  const [{ rules }, { past, owner, everybody }] = [metadata, evidence];
  const own = evidence.seat === owner;
  const faceUp = claims.lyingFaceUp(rules.new_cards === "face_up" ? ALL : past.face_up);
  const unseen = claims.unseenBy(evidence.seat);
  checkFlags(claims, faceUp, unseen, rules);
  const hidden = claims.ranked & ~faceUp & ~unseen;

  // A face-down rank came in by a replacement, or was seen in the opening, or is not the seat's to know.
  const brought = hidden & replaceable(claims, evidence, rules);
  const needsLook = (own ? hidden & ~brought : 0) | (rules.replace_once ? brought & claims.unlocked : 0);
  let { lookedAt, unsaid, spare } = looks(claims, evidence, rules);
  const found = needsLook & unsaid;
  if (count(found) <= spare) [lookedAt, spare] = [lookedAt | found, spare - count(found)];
  const seen = (brought & ~needsLook) | (needsLook & lookedAt);
  let known = faceUp | seen;

  const mayBeLocked = rules.replace_once && !evidence.pastIsWhole ? known : 0;
  const guessedLocks = mayBeLocked & ~lookedAt & ~claims.locked.yes & ~claims.unlocked;
  const guessedLooks = evidence.openingIsOver
    ? lowest(unsaid & ~lookedAt & (own ? known : ~known), spare)
    : 0;
  lookedAt |= guessedLooks;

  let fromPile = own ? claims.public.yes | (evidence.pastPublic & ~claims.public.no) : ALL;
  if (rules.stock === "pass") fromPile |= ~lookedAt;
  let locked = where(claims.slots, (_, slot) => rules.column_locks && !(columnOf(slot, rules) & ~faceUp));
  if (rules.replace_once) {
    const byPlay = (past.replaced & claims.present) | (guessedLocks & (seen | evidence.lockable));
    locked |= claims.locked.yes | (byPlay & ~lookedAt & ~claims.unlocked);
  }
  const [isPublic, replaced] = [faceUp | (seen & brought & fromPile), past.replaced & claims.present];
  const ownerKnows = known | (own ? 0 : lookedAt | replaced);
  const seenBy = claims.slots.map((_, slot) => {
    if (hasPowers(rules)) return knowers(claims, evidence, lookedAt, slot);
    return (isPublic >> slot) & 1 ? everybody : ((ownerKnows >> slot) & 1) << owner;
  });
  if (hasPowers(rules)) known = where(seenBy, (seats) => (seats >> evidence.seat) & 1);
  return {
    cards: claims.slots.map(({ card }, slot) =>
      (known >> slot) & 1 ? rankIn(`${claims.field}[${slot}]`, card, metadata) : NONE,
    ),
    ...{ seenBy, known, guessedLocks, guessedLooks, locked, replaced, declined: past.declined },
    ...{ present: claims.present, gone: claims.gone.yes, face_up: faceUp, looked_at: lookedAt },
    public: where(seenBy, (seats) => seats === everybody),
  };
}

/** The seats that know a slot's card, where powers move knowledge about. A rank not sent is not known. */
function knowers(claims: Claims, evidence: Evidence, lookedAt: number, slot: number): number {
  const [{ card, gone, seen_by, public: isPublic }, viewer] = [claims.slots[slot], 1 << evidence.seat];
  if (gone) return 0;
  let seats = isPublic ? evidence.everybody : viewer | (((lookedAt >> slot) & 1) << evidence.owner);
  if (evidence.pastIsWhole) seats = evidence.past.cards[slot].seenBy;
  if (seen_by) {
    const players = count(evidence.everybody);
    insist(
      Math.max(...seen_by) < players,
      `${claims.field}[${slot}].seen_by: there are only ${players} hands`,
    );
    seats = seen_by.reduce((mask, seat) => mask | (1 << seat), 0);
    // With its looks, the history begins with the deal.
    if (evidence.pastIsWhole && evidence.past.looked_at) seats &= evidence.past.cards[slot].seenBy | ~viewer;
  }
  return card === undefined ? seats & ~viewer : seats;
}

/** The slots where a replacement can have laid a card face down that the seat saw. */
function replaceable(claims: Claims, evidence: Evidence, rules: Rules): number {
  if (rules.new_cards === "face_up") return 0;
  const sawDraws = evidence.seat === evidence.owner && rules.stock === "draw";
  let slots = evidence.hasHadATurn ? ALL : claims.public.yes;
  if (evidence.pastIsWhole) slots = evidence.pastPublic | (sawDraws ? evidence.past.replaced : 0);
  return sawDraws ? slots : slots & ~claims.public.no;
}

/** The slots certainly looked at, those that may have been, and how many more looks the rules give. */
function looks(claims: Claims, { past, pastIsWhole }: Evidence, rules: Rules) {
  let lookedAt = past.looked_at & claims.present;
  if (!rules.opening_peeks) return { lookedAt, unsaid: 0, spare: 0 };
  lookedAt |= claims.lookedAt.yes;
  const allowed = rules.opening_peeks + rules.peek_slots.length;
  insist(
    count(lookedAt) <= allowed,
    `${claims.field}: ${count(lookedAt)} slots are looked_at; the rules allow ${allowed}`,
  );
  const unsaid = claims.present & ~lookedAt & ~claims.lookedAt.no & ~claims.locked.yes;
  return { lookedAt, unsaid: pastIsWhole ? 0 : unsaid, spare: allowed - count(lookedAt) };
}

function checkFlags(claims: Claims, faceUp: number, unseen: number, rules: Rules): void {
  const { field, ranked, locked } = claims;
  const denied = members(unseen & (faceUp | (claims.public.yes & ranked)));
  insist(
    !denied.length,
    `${field}[${at(denied, -1)}].seen_by: it lacks this seat, though the card is face up or public`,
  );
  const blank = members(faceUp & ~ranked);
  insist(!blank.length, `${field}[${at(blank, -1)}].card: missing, though it is face up`);
  const wrong = members(rules.replace_once ? 0 : locked.yes & ~(rules.column_locks ? faceUp : 0));
  insist(!wrong.length, `${field}[${at(wrong, -1)}].locked: these rules cannot lock this slot`);
}
