"""Test vectors of a bot file, for an app that builds the model's inputs itself.

The positions come from random play under the file's rules, so they have every phase that those rules
reach, and do not depend on how the bot plays.
"""

from collections import defaultdict
from collections.abc import Iterator
from itertools import count
from typing import Any

import numpy as np
from numpy.typing import NDArray

from golf_agents.bot import BotError
from golf_agents.bots.trained import TrainedBot
from golf_env import Rules, load_rules
from golf_env.arrays import Ints, Records
from golf_env.moves import legal_masks, move_names
from golf_env.rules.compare import obstacles
from golf_env.tables import Tables
from golf_env.views.doubts import read_with_care
from golf_env.views.reading import decisions_of
from golf_env.views.schema import parse_view
from golf_env.views.writing import View

TABLES, DECISIONS = 256, 30_000
"""At each table size, deals are played until they have had this many decisions to pick from."""
VECTORS = 60
"""About as many at each table size; more, where there are many kinds of decision."""
LIKING = {"knock": 0.1, "draw": 2, "discard": 2}
"""How much likelier than another a verb is played. Powers follow a discard, and a knock ends the deal."""
OF_THE_PAST = ("history", "buried", "round", "stock", "totals", "deals_left")


def vectors_of(file: TrainedBot, seed: int = 0, difficulty: float = 1) -> Iterator[dict[str, Any]]:
    """At the smallest table, the file's own and the largest. A bot that samples gives its likeliest move."""
    if difficulty < 1 and "calibration" not in file.metadata:
        raise BotError(
            f"difficulty: {file.name} is not calibrated; give the file that `golf export` makes of it"
        )
    file = file.twin()
    file.seed(seed)
    bot, counts = file.at(difficulty), file.rules.player_counts
    bot.samples = False
    for players in sorted({counts[0], file.rules.players, counts[-1]}):
        rules = load_rules(file.rules, players=players)
        for view in () if obstacles(file.trained_for, rules) else _views(rules, seed):
            decisions = decisions_of([read_with_care(parse_view(view), rules)])
            inputs = file.inputs_for(decisions.sights, file.observer.histories(decisions))
            answer = bot.answer(view).as_json()
            if difficulty < 1:
                inputs["difficulty"] = np.array([round(100 * difficulty)], np.int32)
                inputs["seed"] = np.array([file.memory_seed], np.int32)
                view["difficulty"] = difficulty
            tensors = {name: tensor.tolist() for name, tensor in inputs.items()}
            yield {"view": view, "inputs": tensors, "legal": view["legal"], "answer": answer}


def _views(rules: Rules, seed: int) -> Iterator[View]:
    """As many of each kind of decision, in the order of play. Every third has nothing of the deal's past."""
    places = defaultdict(list)
    for step, (_, rows, sights) in enumerate(_random_play(rules, seed)):
        for row, kind in zip(rows.tolist(), _kinds(rules, sights), strict=True):
            places[kind].append((step, row))
    random, picked = np.random.default_rng([seed, 0]), defaultdict(list)
    for found in places.values():
        for number, index in enumerate(random.permutation(len(found))[: max(3, VECTORS // len(places))]):
            step, row = found[index]
            picked[step].append((row, number % 3 == 2))
    for step, (tables, _, _) in enumerate(_random_play(rules, seed)):  # The same deals again.
        for row, is_least in picked[step]:
            view = tables.view(row, int(tables.public["mover"][row]))
            yield _least(view) if is_least else view


def _kinds(rules: Rules, sights: Records) -> Iterator[tuple[int, ...]]:
    """By phase, legal verbs, and whether the deal is closed, a slot is gone, or the stall guard acts."""
    verbs = _verbs(rules)
    verbs_legal = legal_masks(rules, sights["legal"]) @ (verbs[:, None] == np.unique(verbs))
    has_gone = (np.bitwise_count(sights["hands"]["present"][:, : rules.players]) < rules.slots).any(axis=1)
    is_closed, is_stalled = sights["closer"] >= 0, sights["stall"] >= rules.players
    traits = np.column_stack([sights["phase"], verbs_legal, is_closed, has_gone, is_stalled])
    return map(tuple, traits.tolist())


def _random_play(rules: Rules, seed: int) -> Iterator[tuple[Tables, Ints, Records]]:
    """Before each move: the tables, the rows whose deal goes on, and what their movers know."""
    random, verbs = np.random.default_rng([seed, 1]), _verbs(rules)
    weights = np.array([LIKING.get(verb, 1) / (verbs == verb).sum() for verb in verbs])
    tables, decisions = Tables(rules, TABLES, seed, episode="match", record=True), 0
    for deal in count():
        if deal >= 2 and decisions >= DECISIONS:  # The second deal has totals.
            return
        tables.deal(tables.rows, new_match=deal == 0)
        while len(rows := np.flatnonzero(~tables.public["over"])):
            yield tables, rows, (sights := tables.sights(rows))
            reach = (legal_masks(rules, sights["legal"]) * weights).cumsum(axis=1)
            tables.play(rows, (reach <= random.random((len(rows), 1)) * reach[:, -1:]).sum(axis=1))
            decisions += len(rows)


def _verbs(rules: Rules) -> NDArray[np.str_]:
    """By action."""
    return np.array([move.split()[0] for move in move_names(rules)])


def _least(view: View) -> View:
    least = {field: value for field, value in view.items() if field not in OF_THE_PAST}
    return least | {"discards": view["discards"][-1:]}
