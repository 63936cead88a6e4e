"""The heuristic: the lowest expected sum one turn ahead, and a tuned rule for knocking."""

from typing import Any, NamedTuple

import numpy as np

from golf_agents.bot import Bot
from golf_agents.bots.points import counted_sum, further_gain
from golf_agents.bots.powers import choose_power_move, gain_from_power
from golf_env import Rules
from golf_env.arrays import Ints, Records
from golf_env.engine.compiler import compiled, kernel
from golf_env.engine.intrinsics import count, lowest, scratch
from golf_env.engine.legal import face_down, moves, unknown, unlocked
from golf_env.engine.spec import spec_of
from golf_env.engine.structs import NONE, AfterDiscard, Hand, Phase, Sight, Spec, Verb, record
from golf_env.limits import MAX_SLOTS
from golf_env.observers.further import line_saving
from golf_env.observers.outlook import ODDS, ZERO, Odds, card_on_offer, cost, count_unseen, value_range
from golf_env.tables import Decisions

STAKES = record(slot=(np.float32, MAX_SLOTS))
"""By slot, the expected points that replacing its card takes away."""

TIE = 1e-4
"""Gains closer than this are equal, so that rounding never decides a move."""

HASTE = 0.25
"""By how many standard deviations of a card's value the wish to end an overlong deal grows each round."""

AT_STAKE = 0.3
"""The share of a bonus that hangs on turning the last card up now, and not in a later turn."""


class Nerve(NamedTuple):
    """When to knock. `benchmarks/tune_knock.py` tunes these."""

    respect: float
    """How far below the mean an opponent's secret card is taken to be, in standard deviations."""
    caution: float
    """The lead needed at first, in standard deviations of the unknown cards."""
    haste: float
    """How much `caution` falls each round."""
    greed: float
    """The further lead needed for each point that an ordinary turn would gain."""


KNOCKER_SCORES = Nerve(respect=1.3, caution=0.5, haste=0.02, greed=8.5)
ALL_SCORE = Nerve(respect=0.9, caution=0.5, haste=0.02, greed=1.0)


def nerve_for(rules: Rules) -> Nerve:
    return KNOCKER_SCORES if rules.scoring == "knocker" else ALL_SCORE


class HeuristicBot(Bot):
    """Picks the move with the lowest expected sum one turn ahead, counting the unseen cards."""

    def __init__(self, rules: Rules, nerve: Nerve | None = None) -> None:
        super().__init__("heuristic", rules)
        self._nerve = nerve or nerve_for(rules)

    def choose(self, decisions: Decisions) -> Ints:
        actions = np.empty(len(decisions), np.int64)
        choose_moves(spec_of(self.rules), self._nerve, decisions.sights, actions)
        return actions


@kernel
def choose_moves(spec: Spec, nerve: Nerve, sights: Records, actions: Ints) -> None:
    for index in range(len(sights)):
        actions[index] = choose_move(spec, nerve, sights[index])


@compiled
def choose_move(spec: Spec, nerve: Nerve, sight: Sight) -> int:
    """One of the actions in `sight.legal`, which may be any non-empty part of the legal ones."""
    if sight.phase == Phase.OPENING:
        return lowest(sight.legal)
    hand, odds, stakes = sight.hands[sight.seat], scratch(ODDS), scratch(STAKES)
    count_unseen(spec, sight, odds)
    if Phase.PEEK <= sight.phase <= Phase.GET:
        return choose_power_move(spec, sight, odds)
    closing = cost_of_closing(spec, sight, odds) - impatience(spec, sight, odds)
    if sight.phase != Phase.FLIP:
        for slot in range(spec.slots):
            stakes.slot[slot] = stake(spec, hand, odds, slot) + stake_of_set(spec, sight, slot)
            if spec.new_cards_face_up and face_down(hand) >> slot & 1:
                stakes.slot[slot] -= closing
    # Only where a turn can be skipped is a flip that must follow a discard a reason not to draw.
    must_flip = spec.empty_turn and spec.after_discard == AfterDiscard.MUST_FLIP and face_down(hand) != 0
    discarding = -closing * must_flip
    drawing = 0.0
    if sight.legal & moves(spec, Verb.DRAW, 1) or (sight.phase == Phase.CALL and not spec.passes):
        drawing = gain_from_drawing(spec, sight, odds, stakes, discarding)

    best, best_gain, pending = lowest(sight.legal), -np.inf, sight.legal & ~moves(spec, Verb.KNOCK, 1)
    while pending:
        action = lowest(pending)
        pending &= pending - 1
        verb, slot = spec.verb[action], spec.slot[action]
        if verb == Verb.TAKE or verb == Verb.PLACE:
            gain = gain_from_card(spec, sight, odds, stakes, card_on_offer(sight), slot) - 2 * TIE
        elif verb == Verb.DRAW or sight.phase == Phase.CALL:  # Not to call is to have another turn.
            gain = drawing
        elif verb == Verb.DISCARD:
            gain = gain_from_power(spec, sight, odds, int(sight.drawn)) + discarding
        elif verb == Verb.MARK:
            gain = -np.inf
        elif verb == Verb.FLIP:  # The sum stays, but an unknown card is worth seeing.
            gain = -closing + (0 if hand.known >> slot & 1 else 2 * TIE)
        else:
            gain = 0.0
        if gain > best_gain + TIE:
            best, best_gain = action, gain
    if sight.legal & moves(spec, Verb.KNOCK, 1) and dares_to_knock(spec, nerve, sight, odds, best_gain):
        return int(spec.first_action[Verb.KNOCK.value])
    if spec.exchange_sets and (spec.verb[best] == Verb.TAKE or spec.verb[best] == Verb.PLACE):
        slot = int(spec.slot[best])
        marks = sight.legal & moves(spec, Verb.MARK, twins(hand, slot))
        if marks and stake_of_set(spec, sight, slot) > 0:
            return lowest(marks)
    return best


@compiled
def twins(hand: Hand, slot: int) -> int:
    """The other slots that are known to hold this one's rank."""
    return int(hand.holds[hand.cards[slot]] & ~(1 << slot)) if hand.cards[slot] != NONE else 0


@compiled
def stake_of_set(spec: Spec, sight: Sight, slot: int) -> float:
    """The points that go with a slot's equals. An exchange that is not sure to succeed is never tried."""
    hand = sight.hands[sight.seat]
    if not spec.exchange_sets:
        return 0.0
    if sight.marked & ~twins(hand, slot):
        return -1e6
    return float(max(spec.values[hand.cards[slot]], 0) * count(twins(hand, slot)))


@compiled
def expected_cost(spec: Spec, hand: Hand, odds: Odds, rank: int, slot: int) -> float:
    """What a card adds to the expected sum in a slot, with its chances of combining with an unknown card."""
    others = hand.holds[rank] & ~(1 << slot)
    points = cost(spec, others, rank, slot)
    if spec.combines:
        hidden = unknown(hand) & ~(1 << slot)
        bonus = bonuses(spec, others | 1 << slot, rank, hidden) - bonuses(spec, others, rank, hidden)
        points += odds.rank[rank] * bonus
    return float(points - expected_saving(spec, hand, odds, rank, slot) if spec.clear_rows else points)


@compiled
def expected_saving(spec: Spec, hand: Hand, odds: Odds, rank: int, slot: int) -> float:
    """From a row or a shortened column that a card completes, or would with one unknown card."""
    holds, hidden = int(hand.holds[rank]), unknown(hand) & (spec.row[slot] | spec.column[slot]) & ~(1 << slot)
    saving = sure = line_saving(spec, hand, holds, rank, slot)
    while hidden:
        saving += odds.rank[rank] * (line_saving(spec, hand, holds | 1 << lowest(hidden), rank, slot) - sure)
        hidden &= hidden - 1
    return saving


@compiled
def bonuses(spec: Spec, holds: int, rank: int, slots: int) -> np.float32:
    """What one more card of the rank would score beyond its value, summed over `slots`."""
    total, pending = ZERO, spec.completes[holds, rank] & slots
    while pending:
        total += cost(spec, holds, rank, lowest(pending)) - spec.values[rank]
        pending &= pending - 1
    return total


@compiled
def stake(spec: Spec, hand: Hand, odds: Odds, slot: int) -> float:
    if hand.cards[slot] != NONE:
        return expected_cost(spec, hand, odds, hand.cards[slot], slot)
    if not spec.combines:
        return float(odds.mean)
    total = 0.0
    for rank in range(spec.ranks):
        total += odds.rank[rank] * expected_cost(spec, hand, odds, rank, slot)
    return total


@compiled
def gain_from_card(spec: Spec, sight: Sight, odds: Odds, stakes: Any, rank: int, slot: int) -> float:
    gain = stakes.slot[slot] - expected_cost(spec, sight.hands[sight.seat], odds, rank, slot)
    if spec.has_further or spec.lowest_bonus or spec.tie_penalty:
        gain += further_gain(spec, sight, odds, rank, slot, max(stake_of_set(spec, sight, slot), 0.0))
    return float(gain)


@compiled
def gain_from_drawing(spec: Spec, sight: Sight, odds: Odds, stakes: Any, discarding: float) -> float:
    total, hand = 0.0, sight.hands[sight.seat]
    for rank in range(spec.ranks):
        best = gain_from_power(spec, sight, odds, rank) + discarding if spec.discard_drawn else -1e9
        slots = unlocked(hand)
        while slots:
            slot = lowest(slots)
            slots &= slots - 1
            best = max(best, gain_from_card(spec, sight, odds, stakes, rank, slot))
        total += odds.rank[rank] * best
    return total


@compiled
def cost_of_closing(spec: Spec, sight: Sight, odds: Odds) -> float:
    """The points at risk in turning the last card up, less its bonuses; zero if no move can do that."""
    hand = sight.hands[sight.seat]
    if not spec.ends_face_up or sight.closer != NONE or count(face_down(hand)) != 1:
        return 0.0
    own = counted_sum(spec, hand, odds)
    for seat in range(sight.players):
        if counted_sum(spec, sight.hands[seat], odds) < own - TIE:
            penalty = spec.closer_penalty + (max(own, 0) if spec.closer_doubled else 0)
            return float(penalty + AT_STAKE * (spec.lowest_bonus - spec.closing_bonus) + 4 * TIE)
    return float(-AT_STAKE * spec.closing_bonus)


@compiled
def impatience(spec: Spec, sight: Sight, odds: Odds) -> float:
    """The points that it would give up to turn a card up, so that a deal ends where closing costs both sides.

    A view without the round shows a long deal by there being no unseen card left that is worth waiting for.
    """
    hand = sight.hands[sight.seat]
    if not spec.ends_face_up or sight.closer != NONE:
        return 0.0
    if sight.round == NONE:
        return 3 / spec.unit if face_down(hand) and not unknown(hand) and is_stuck(spec, hand, odds) else 0.0
    usual_rounds = min(spec.slots + 8, spec.max_rounds // 2)
    return float(HASTE * max(sight.round - usual_rounds, 0) / spec.unit)


@compiled
def is_stuck(spec: Spec, hand: Hand, odds: Odds) -> bool:
    return bool(value_range(spec, hand, odds)[1] < odds.mean)


@compiled
def dares_to_knock(spec: Spec, nerve: Nerve, sight: Sight, odds: Odds, gain: float) -> bool:
    """Whether the lead over every opponent is safe enough to give up a turn that would gain `gain`."""
    hand, deviation = sight.hands[sight.seat], 1 / spec.unit
    own = counted_sum(spec, hand, odds) + nerve.greed * max(gain, 0.0) - spec.closing_bonus
    own -= deviation * HASTE * max(sight.round - spec.max_rounds // 2, 0) * spec.slots
    caution = nerve.caution - nerve.haste * max(sight.round, 0)
    for seat in range(sight.players):
        other = sight.hands[seat]
        secrets = count((other.looked_at | other.replaced) & unknown(other))
        theirs = counted_sum(spec, other, odds) - nerve.respect * deviation * secrets
        doubt = deviation * np.sqrt(count(unknown(hand)) + count(unknown(other)))
        if seat != sight.seat and theirs - own < caution * doubt:
            return False
    return True
