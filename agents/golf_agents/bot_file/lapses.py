"""The lapses of an easier bot, computed inside the ONNX file.

It mirrors `golf_agents.bots.mistakes`, and a test holds the two equal.
"""

import numpy as np
from numpy.typing import NDArray

from golf_agents.bot_file.features import Features
from golf_agents.bot_file.graph import Value
from golf_agents.bots.difficulty import LEVELS, Level
from golf_agents.bots.mistakes import FACTOR, LEAST_GAIN, PRIME
from golf_env import Rules
from golf_env.limits import MAX_PLAYERS
from golf_env.moves import move_names
from golf_env.observers.raw import NONE, PHASES

_BY_NUMBER = np.array([Level(0, 0), LEVELS["medium"], LEVELS["easy"]], np.float32)
"""The level for each value of the input `difficulty`."""


def with_lapses(table: Features, probabilities: Value, legal: Value, difficulty: Value) -> Value:
    """Where the position brings a lapse, the best move and a plausible mistake swap their probabilities."""
    level = difficulty.look_up(table.graph.constant(_BY_NUMBER))
    percent, size = level.columns(0, 1), level.columns(1, 2)
    best = _nth(probabilities.equals(probabilities.max(1, keep=True)), 1)
    mistakes = _plausible(table, size, best) * legal * (1 - best)

    number = _fingerprint(table)
    luck = number * number % PRIME * number % PRIME
    position = number % mistakes.sum(1, keep=True).floor(1)
    mistake = _nth(mistakes, position + 1) * (1 - (luck % 100).at_least(percent))
    best *= mistake.sum(1, keep=True)
    of_best, of_mistake = ((probabilities * move).sum(1, keep=True) for move in (best, mistake))
    return probabilities * (1 - best - mistake) + best * of_mistake + mistake * of_best


def _plausible(table: Features, size: Value, best: Value) -> Value:
    rules, given, outlook = table.rules, table.given, table.survey(0)
    gains = outlook.gain @ _by_slot(rules, "take", "place") + outlook.draw_gain * _with_verb(rules, "draw")
    is_near = gains.at_least((gains * best).sum(1, keep=True) - size / table.unit)

    is_poor, face_down = 1 - outlook.gain.at_least(LEAST_GAIN), table.face_down.pick(0, 1)
    blunders = is_poor @ _by_slot(rules, "take") + (is_poor * table.known.pick(0, 1)) @ _by_slot(
        rules, "place"
    )
    if rules.ends_by != "knock":
        last_card = face_down * face_down.sum(1, keep=True).equals(1) * given["closer"].equals(NONE)
        blunders += last_card @ _by_slot(rules, "take", "place", "flip")
    blunders += _with_verb(rules, "knock", "mark")

    in_a_turn = given["phase"].equals([PHASES.index(name) for name in ("turn", "drawn", "flip")])
    is_settled = given["marked"].sum(1, keep=True) + (best * _with_verb(rules, "knock")).sum(1, keep=True)
    return is_near * (blunders + is_settled).equals(0) * in_a_turn.sum(1, keep=True)


def _fingerprint(table: Features) -> Value:
    """No number here reaches 2**24, so float32 holds each exactly."""
    given, slots = table.given, table.rules.slots
    facts = table.graph.join([given["round"], given["phase"], table.offer_rank], 1)
    weights = np.array([pow(FACTOR, 1 + n, PRIME) for n in range(3 + MAX_PLAYERS * slots)], np.float32)
    by_seat = table.order.look_up(table.graph.constant(weights[3:].reshape(-1, slots)))
    of_cards = (((given["cards"] + 1) * by_seat).sum(2) % PRIME).sum(1, keep=True)
    return (((facts + 1) * weights[:3]).sum(1, keep=True) + of_cards) % PRIME


def _nth(flags: Value, number: Value | int) -> Value:
    """Of each row's flags, just that one, counted from 1."""
    return flags * flags.graph.node("CumSum", flags, np.array(1, np.int64)).equals(number)


def _with_verb(rules: Rules, *verbs: str) -> NDArray[np.float32]:
    return np.array([name.split()[0] in verbs for name in move_names(rules)], np.float32)


def _by_slot(rules: Rules, *verbs: str) -> NDArray[np.float32]:
    """[S, moves]: it spreads a number for each slot over the moves of those verbs."""
    names = move_names(rules)
    return np.array(
        [np.isin(names, [f"{verb} {slot}" for verb in verbs]) for slot in range(rules.slots)], np.float32
    )
