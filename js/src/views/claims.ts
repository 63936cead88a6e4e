/** What a view says of one hand. It mirrors golf_env/views/claims.py. */

import { insist } from "../errors.js";
import type { Rules } from "../types.js";
import { ALL, columnOf, members, rowOf, where } from "./masks.js";
import type { FlagName, SlotForm } from "./schema.js";

/** The slots for which a view says true, and those for which it says false. */
interface Flag {
  yes: number;
  no: number;
}

export class Claims {
  readonly slots: SlotForm[];
  readonly present: number;
  readonly ranked: number;
  readonly unlocked: number;
  readonly gone: Flag;
  readonly marked: Flag;
  readonly faceUp: Flag;
  readonly public: Flag;
  readonly lookedAt: Flag;
  readonly locked: Flag;

  /** `offered` are the slots that `legal` would let it replace. */
  constructor(
    readonly field: string,
    slots: SlotForm[],
    offered: number,
    rules: Rules,
  ) {
    const size = rules.rows * rules.columns;
    insist(
      slots.length === size,
      `${field}: has ${slots.length} slots, but these rules have ${size} (${rules.rows} by ${rules.columns});` +
        " list them row by row, with null for an unknown card",
    );
    slots.forEach((slot, index) => {
      const refusal = contradiction(slot) ?? doubt(slot, rules);
      insist(!refusal, `${field}[${index}]: ${refusal}`);
    });
    this.slots = slots.map((slot) => (slot.gone ? { gone: true, marked: slot.marked } : slot));
    const flag = (name: FlagName) => ({
      yes: where(this.slots, (slot) => slot[name]),
      no: where(this.slots, (slot) => slot[name] === false),
    });
    [this.gone, this.marked, this.faceUp] = [flag("gone"), flag("marked"), flag("face_up")];
    [this.public, this.lookedAt, this.locked] = [flag("public"), flag("looked_at"), flag("locked")];
    this.present = ((1 << size) - 1) & ~this.gone.yes;
    this.ranked = where(this.slots, (slot) => slot.card !== undefined);
    this.unlocked = this.locked.no | offered;
    for (const slot of members(this.gone.yes)) {
      insist(
        rules.clear_columns || rules.exchange_sets,
        `${field}[${slot}]: gone, but these rules take no slot away`,
      );
      const lines = [columnOf(slot, rules), ...(rules.clear_rows ? [rowOf(slot, rules)] : [])];
      const whole = `only whole ${rules.clear_rows ? "rows and " : ""}columns can be gone`;
      insist(
        rules.clear_columns ? lines.some((line) => !(line & this.present)) : this.present,
        `${field}: ${rules.clear_columns ? whole : "every slot is gone"}`,
      );
    }
  }

  /** Nothing says who has seen its cards. */
  get isSilent(): boolean {
    return !this.public.yes && this.slots.every((slot) => !slot.seen_by);
  }

  /** Every card has a rank and is said to lie face down, and no more. */
  get isLaidBare(): boolean {
    return this.isSilent && (this.ranked & this.faceUp.no) === this.present;
  }

  /** The slots whose `seen_by` lacks that seat. */
  unseenBy(seat: number): number {
    return where(this.slots, ({ seen_by }) => seen_by && !seen_by.includes(seat));
  }

  /** The slots that are said not to be known to all. */
  private(players: number): number {
    return this.public.no | where(this.slots, ({ seen_by }) => seen_by && new Set(seen_by).size < players);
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

function contradiction(slot: SlotForm): string | undefined {
  if (slot.face_up && slot.public === false && !slot.gone)
    return "'face_up' and 'public' contradict each other";
}

/** Why the app's own fields keep the slot from being read under these rules. */
function doubt({ doubts, ...slot }: SlotForm, rules: Rules): string | undefined {
  if (!doubts) return undefined;
  const hasSecrets = rules.new_cards === "face_down" || rules.opening_peeks || rules.peek_slots.length;
  const saysGone = slot.gone !== undefined || !(rules.clear_columns || rules.exchange_sets);
  const saysWho = !hasSecrets || slot.public !== undefined || slot.seen_by;
  const saysSeen = slot.card === undefined || slot.face_up || (slot.face_up === false && saysWho);
  const isStated = slot.gone || (saysGone && saysSeen);
  return (
    doubts.always ??
    (hasSecrets ? doubts.ifSecret : undefined) ??
    (isStated ? undefined : doubts.unlessStated)
  );
}
