/** Puts the parts of a view together into the model's inputs. It mirrors golf_env/views/reading.py. */

import { insist } from "../errors.js";
import type { Metadata, Phase } from "../types.js";
import { Claims } from "./claims.js";
import { type Hand, readHand } from "./hands.js";
import { History } from "./history.js";
import { checkKnowledge } from "./knowledge.js";
import { ALL, count, flags, members, sum } from "./masks.js";
import { findPicks, phaseUnderPowers } from "./powers.js";
import { copiesOf, hasPowers, otherOptions } from "./rules.js";
import { type Form, PHASES, POWERS } from "./schema.js";
import { NONE, rankIn } from "./spelling.js";
import {
  checkPhase,
  findCloser,
  findMarked,
  inferPhase,
  type Offer,
  readOffer,
  statedPhase,
} from "./turn.js";

const [MOST_DEALS, MOST_SETS, MOST_STALLS, MOST_POINTS] = [10_000, 1001, 2 ** 15 - 1, 2 ** 30 - 1];
const SLOT_FLAGS = ["face_up", "looked_at", "locked", "public", "replaced", "gone"] as const;

export type Numbers = number | Numbers[];

export interface Reading {
  /** By the name of an input, its numbers for one decision. */
  inputs: Record<string, Numbers>;
  /** Whether the input `history` holds the deal's events, and not only zeros. */
  hasHistory: boolean;
  offer: Offer;
  otherOptions: string[];
  warnings: string[];
  /** The slots with a rank that the seat cannot have seen. */
  unseen: string[];
}

export function readView(view: Form, metadata: Metadata): Reading {
  const [{ rules, ranks }, { seat }, players] = [metadata, view, view.hands.length];
  const others = otherOptions(view.rules, Boolean(view.legal), metadata);
  checkSeats(view, metadata);
  const offer = readOffer(view, metadata);
  const claims = view.hands.map(
    (slots, owner) => new Claims(`hands[${owner}]`, slots, owner === seat ? offer.replaceable : 0, rules),
  );
  const discards = view.discards.map((card, index) => rankIn(`discards[${index}]`, card, metadata));
  insist(
    !discards.includes(NONE),
    `discards[${discards.indexOf(NONE)}]: null; list only the top cards that you know`,
  );
  const held = rankIn("drawn", view.drawn, metadata);
  const [pile, drawn] = offer.pickedUp ? [[...discards, held], NONE] : [discards, held];
  const history = new History(view, claims, pile, metadata);

  const handOf = (owner: number, phase?: Phase) => {
    const showsLocks = offer.replaceable || offer.verbs.some((verb) => ["skip", "discard"].includes(verb));
    const evidence = {
      ...{ seat, owner, everybody: history.everybody },
      ...{ past: history.hands[owner], pastPublic: history.public[owner], pastIsWhole: history.isWhole },
      hasHadATurn: phase !== "opening" && !(owner === seat && view.round === 0 && phase !== "call"),
      openingIsOver: phase !== undefined && phase !== "opening",
      lockable: owner === seat && showsLocks && phase !== "flip" && phase !== "call" ? ALL : 0,
    };
    return readHand(claims[owner], evidence, metadata);
  };
  const phase =
    statedPhase(view, offer, rules) ??
    (hasPowers(rules) ? phaseUnderPowers(view, offer, history) : undefined) ??
    inferPhase(view, offer, handOf(seat), history, rules);
  const hands = claims.map((_, owner) => handOf(owner, phase));
  const cards = hands.map((hand) => hand.cards);
  checkPhase(phase, hands[seat], rules);
  checkKnowledge(view, phase, claims, hands, history, rules);
  checkCards(view, { hands: cards.flat(), discards, drawn: [held] }, hands, metadata);
  const closer = findCloser(view, phase, hands, history, rules);
  const { power, target, given } = findPicks(view, phase, hands[seat], history);
  const marked = findMarked(claims[seat], phase, history, rules);
  const mayTake = offer.verbs.length ? offer.verbs.includes("take") : rules.start_pile;
  insist(
    pile.length || phase !== "turn" || !mayTake,
    "discards: empty; send at least the top card of the pile",
  );
  const isGuarded = rules.stall_guard && phase === "turn" && closer === NONE && pile.length > 0;

  const slots = cards[0].length;
  const isCounted = rules.failed_set_penalty && view.failed_sets?.length === players;
  const failedSets = isCounted ? view.failed_sets : undefined;
  const inputs = {
    ...Object.fromEntries(SLOT_FLAGS.map((name) => [name, hands.map((hand) => flags(hand[name], slots))])),
    ...{ cards, drawn, seat, closer, target, given, ...statedMatch(view, metadata) },
    seen_by: hands.map((hand) => hand.seenBy.map((seats) => flags(seats, players))),
    marked: flags(marked, slots),
    declined: hands.map((hand) => flags(hand.declined, ranks.length)),
    discards: ranks.map((_, rank) => pile.filter((card) => card === rank).length),
    failed_sets:
      failedSets?.map((sets) => Math.min(sets, MOST_SETS)) ?? history.hands.map((past) => past.failed_sets),
    top: history.top,
    phase: PHASES.indexOf(phase),
    power: power ? POWERS.indexOf(power) : NONE,
    round: Math.min(view.round ?? (history.isWhole ? history.round : NONE), rules.max_rounds),
    stall: findStall(view, offer, phase, hands[seat], history, isGuarded),
    history: history.rows(metadata.network.history_length ?? 0, cards, drawn),
  };
  const warnings = [
    others.length &&
      `rules: this file was made for other rules, and may play these badly (${others.join(", ")})`,
    view.history &&
      !history.isWhole &&
      "history: it does not account for the table, so it is taken as partial",
    view.totals &&
      view.totals.length !== players &&
      "totals: there is not one for each hand, so they are ignored",
    rules.failed_set_penalty &&
      view.statesFailedSets &&
      !failedSets &&
      "failed_sets: there is not a count for each hand, so they are ignored",
  ].filter((warning) => typeof warning === "string");
  const unseen = claims.flatMap(({ field, ranked }, owner) =>
    members(ranked & ~hands[owner].known).map((slot) => `${field}[${slot}]`),
  );
  return { inputs, hasHistory: history.hasEvents, offer, otherOptions: others, warnings, unseen };
}

function checkSeats({ seat, hands: { length: players } }: Form, metadata: Metadata): void {
  const { min_players, max_players, rows, columns } = metadata.rules;
  const hasCards = sum(copiesOf(metadata, players)) >= players * rows * columns + 2;
  insist(
    players >= min_players && players <= max_players && hasCards,
    `hands: has ${players}, but these rules seat ${min_players} to ${max_players}, as far as the deck has cards`,
  );
  insist(seat < players, `seat: ${seat}, but there are only ${players} hands, counted from 0`);
}

/** `cards` has, for each field of the view, the ranks that it shows. */
function checkCards(view: Form, cards: Record<string, number[]>, hands: Hand[], metadata: Metadata): void {
  const [copies, shown] = [copiesOf(metadata, hands.length), Object.values(cards).flat()];
  metadata.ranks.forEach((name, rank) => {
    const many = shown.filter((card) => card === rank).length;
    const fields = Object.keys(cards).filter((field) => cards[field].includes(rank));
    insist(
      many <= copies[rank],
      `${fields.join(" and ")}: ${many} cards are ${name}, but the deck has ${copies[rank]}`,
    );
  });
  const undealt = sum(copies) - sum(hands.map((hand) => count(hand.present)));
  const outside = `only ${undealt} cards are outside the hands`;
  insist(
    view.discards.length + Number(view.drawn !== undefined) <= undealt,
    `discards: too many; ${outside}`,
  );
  insist((view.stock ?? 0) <= undealt, `stock: ${view.stock}, but ${outside}`);
}

/** The guard's count. Without `legal`, also insists on all that the legal moves depend on. */
function findStall(
  view: Form,
  offer: Offer,
  phase: Phase,
  hand: Hand,
  history: History,
  isGuarded: boolean,
): number {
  const players = view.hands.length;
  let stall = view.stall ?? (history.isWhole ? history.stall : undefined);
  if (view.legal) {
    if (isGuarded && !(offer.replaceable & hand.looked_at)) stall ??= players;
  } else if (["turn", "drawn"].includes(phase)) {
    const missing = [
      hand.guessedLocks && "locked",
      hand.guessedLooks && isGuarded && (stall ?? players) >= players && "looked_at",
      isGuarded && stall === undefined && "stall",
    ].filter(Boolean);
    insist(
      !missing.length,
      `${missing.join(", ")}: missing, so the legal moves are open; send that, or \`legal\``,
    );
  }
  return history.metadata.rules.stall_guard ? Math.min(stall ?? 0, MOST_STALLS) : 0;
}

/** The totals and the deals left, if the view sends both; otherwise those of a lone deal. */
function statedMatch({ hands, totals, deals_left, statesDealsLeft }: Form, { rules }: Metadata) {
  deals_left ??= rules.deals === null && statesDealsLeft ? MOST_DEALS : undefined;
  if (totals?.length !== hands.length || deals_left === undefined)
    return { totals: hands.map(() => 0), deals_left: 0 };
  return { totals: totals.map((total) => Math.max(-MOST_POINTS, Math.min(total, MOST_POINTS))), deals_left };
}
