/** What a view says of one hand. It mirrors golf_env/views/claims.py. */

import { insist } from "../errors.js";
import type { Rules } from "../types.js";
import { ALL, columnOf, members, where } from "./masks.js";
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
      insist(
        rules.clear_columns ? !(columnOf(slot, rules) & this.present) : this.present,
        `${field}: ${rules.clear_columns ? "only whole columns can be gone" : "every slot is gone"}`,
      );
    }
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
