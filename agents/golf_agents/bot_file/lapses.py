"""How an easier bot errs, as ONNX nodes. Bot files contain them, and Python runs them around any bot.

`dials` is [N, 3], from `format.dials_for`. Gains are in standard deviations of a card.
"""

from typing import Any

import numpy as np

from golf_agents.bot_file.extended import Hidden
from golf_agents.bot_file.features import FAR, Features
from golf_agents.bot_file.further import Further
from golf_agents.bot_file.graph import Graph, Value
from golf_env import Rules
from golf_env.moves import TARGETS, move_names
from golf_env.observers.raw import FIELDS, NONE, PHASES

PRIME, BY_RANK, BY_SLOT = 233, 144, 97
"""Of a hash that spreads what is forgotten evenly over the ranks and the slots."""
ROUNDING = 1e-3
FADING_ROUNDS, DISCARDS_FADE = 4, 2.5
"""More is forgotten in each of the first rounds, and a discard that many times as readily as a held card."""
GAMBLE = 0.6
"""What replacing an unknown card may be expected to lose, and still look sensible."""
GIFT_GAIN, GIFT_APPEAL = 0.5, 1.75
"""Nobody lets a card go that gains the first, if its gain and its lowness add up to the second."""
KNOCK_LEAD, IMPATIENCE = 1.6, 0.3
"""A beginner wants that lead for each slot to knock, and each round adds as much urge as the second."""
SHARPNESS = 8
"""The power of the bot's own chances, so that only its near-equal moves vary."""


def remembered(graph: Graph, rules: Rules, dials: Value) -> dict[str, Value]:
    """The inputs `cards` and `discards`, without some face-down cards and some ranks of the buried discards.

    The seed, the match and the card decide, and more goes with each round. So nothing comes back in a deal.
    """
    given = {name: Value(graph, name).floats() for name in (*FIELDS, "seed")}
    key = given["seed"] % PRIME + given["seat"] + given["deals_left"] + given["totals"].sum(1) % PRIME
    rounds = (given["round"] + given["round"].equals(NONE) * 3 + 1).cap(FADING_ROUNDS).unsqueeze(1)
    key, rate = (key + 3 * PRIME).unsqueeze(1), dials.columns(0, 1) * rounds * (PRIME / FADING_ROUNDS)
    cards, discards, ranks = given["cards"], given["discards"], np.arange(len(rules.ranks), dtype=np.float32)
    slots = graph.node("CumSum", (cards * 0 + BY_SLOT).reshape(0, -1), np.array(1, np.int64))
    sticks = ((key + slots + cards.reshape(0, -1) * BY_RANK) % PRIME).at_least(rate)
    counted = discards * ((key + ranks * BY_RANK) % PRIME).at_least(rate * DISCARDS_FADE)
    return {
        "cards": ((cards + 1) * sticks.reshape(0, -1, rules.slots).floor(given["face_up"]) - 1).integers(),
        "discards": counted.floor(given["top"].unsqueeze(1).equals(ranks).cap(discards)).integers(),
    }


def with_lapses(table: Features, memory: Features, chances: Value, legal: Value, dials: Value) -> Value:
    """Mixes a bot's `chances`, which come from its `memory` of the table, with a beginner's.

    A beginner leaves powers to the bot, and makes any move that looks nearly the best one turn ahead.
    """
    weakness, care = dials.columns(1, 2), dials.columns(2, 3)
    leeway = (0.3 - weakness).relu() * 6  # A bot that is hardly weakened keeps its unusual moves.
    sensible = _sensible(table, legal, leeway + GAMBLE)
    urge = (_lead(memory) + memory.given["round"].relu() * IMPATIENCE) * (3 / table.rules.slots)
    urge -= 3 * KNOCK_LEAD
    gains = _gains(memory) + _by_move(table, knock=urge, skip=_in_phase(table, "turn") * -9)

    best = (gains * sensible * _by_move(table, take=1, place=1)).max(1, keep=True)
    lowness = (memory.mean - memory.offer @ memory.values[:, None]) * table.unit
    is_gift = best.at_least(GIFT_GAIN) * (best + lowness - leeway).at_least(GIFT_APPEAL)
    sensible *= 1 - is_gift * _by_move(table, draw=1, discard=1, pass_=1, skip=1)

    # The weaker the beginner, the more moves look near the best, and the likelier the worse of them are.
    loss = (gains - (1 - sensible) * FAR).max(1, keep=True) - gains
    is_near = (weakness * (weakness + 0.4) + 0.5).at_least(loss)
    beginner = _softmax(gains * (4 - weakness * 10), sensible * is_near)

    liking = table.graph.node("Log", chances + _softmax(gains, sensible) * 1e-3 + 1e-30) * SHARPNESS
    own = _softmax(liking, sensible) * care + _softmax(liking, legal) * (1 - care)
    lapses = weakness * (1 - _in_phase(table, "peek", "target", "spy", "give", "get"))
    return (own * (1 - lapses) + beginner * lapses) * (1 - care.equals(0)) + chances * care.equals(0)


def _in_phase(table: Features, *names: str) -> Value:
    return table.given["phase"].equals([PHASES.index(name) for name in names]).sum(1, keep=True)


def _lead(table: Features, over: Value | None = None) -> Value:
    """Of the mover's expected sum, by default over the best opponent's."""
    own = table.expected.columns(0, 1) - Further(table, in_match=table.mean * 0).now
    return ((over or table.expected.columns(1).min(1, keep=True)) - own) * table.unit


def _gains(table: Features) -> Value:
    """[N, moves]: how far each lowers the mover's expected sum, one turn ahead."""
    outlook, unit = table.survey(0), table.unit
    gain = (outlook.gain + (outlook.worth * table.given["marked"]).sum(1, keep=True)) * unit
    gain += Further(table, in_match=table.mean * 0).lines()["gain"] if table.rules.is_further else 0
    sets = Hidden(table).secrets()["set_gain"]
    return _by_move(table, take=gain, place=gain, mark=sets, draw=outlook.draw_gain * unit)


def _sensible(table: Features, legal: Value, gamble: Value) -> Value:
    """The legal moves that are not absurd by all that the seat has seen; or if all are, the least costly.

    Replacing an unknown card may lose `gamble`, and a known one must gain.
    """
    rules, given, hidden, down = table.rules, table.given, Hidden(table), table.face_down.pick(0, 1)
    sets, is_behind = hidden.secrets(), 1 - _lead(table).at_least(-ROUNDING)
    # Where only turning cards up ends a deal, a long one must be brought to its end at any price.
    in_time = 1 - down * given["round"].at_least(rules.slots + 8) * (rules.ends_by == "all_face_up")
    closes = down * down.sum(1, keep=True).equals(1) * given["closer"].equals(NONE) * in_time
    rash = closes * is_behind * (rules.ends_by != "knock" and rules.closer_doubled + rules.closer_penalty > 0)
    blind = given["marked"].max(1, keep=True) * (1 - sets["fits"]) if rules.exchange_sets else 0
    fill = (rash + blind) * FAR + 2 * ROUNDING - (1 - table.known.pick(0, 1)) * gamble - (1 - in_time) * 99
    is_poor = 1 - _lead(table, table.mean * rules.slots).at_least(0.25 * rules.slots)
    swaps = table.padded(hidden.targets()["swap_gain"].unsqueeze(2), TARGETS).pick(0, 2)
    mark, target = (1 - sets["twins"]).relu() * FAR + 2 * ROUNDING, swaps * hidden.power()["swapping"]
    least = _by_move(table, take=fill, place=fill, flip=rash, mark=mark, knock=is_behind + is_poor)
    least -= _by_move(table, target=target, give=sets["give_gain"], get=hidden.theirs()["get_gain"])
    surplus = _gains(table) - least.cap(50) - (1 - legal) * FAR  # Over the least gain that makes sense.
    return surplus.at_least(surplus.max(1, keep=True).cap(0) - ROUNDING)


def _by_move(table: Features, **by_verb: Any) -> Value:
    """[N, moves], from numbers for the moves of some verbs. Other moves have 0."""
    verbs = [name.split()[0].replace("pass", "pass_") for name in move_names(table.rules)]
    zeros = {verb: table.mean * np.zeros(verbs.count(verb), np.float32) for verb in verbs}
    return table.graph.join([zero + by_verb.get(verb, 0) for verb, zero in zeros.items()], 1)


def _softmax(logits: Value, among: Value) -> Value:
    return logits.graph.node("Softmax", logits - (1 - among) * FAR, axis=1) * among
