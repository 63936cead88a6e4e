"""Shows a network that learned in the environments only inputs that it can have learned from.

There, a deal is by default a lone one, the round is always known, and the table has one size.
"""

from collections.abc import Callable, Mapping

import numpy as np

from golf_agents.bot_file.features import Features
from golf_agents.bot_file.graph import Value
from golf_env.arrays import Flags, Floats
from golf_env.observers import Observer
from golf_env.observers.observer import Observation

_ROWS = 2
_MAGNIFIED = 5
"""Times the effect of the weightiest input that varies."""


def learned_inputs(table: Features, reads_match: bool) -> dict[str, Value]:
    """`table.given`, as `golf_agents.bots.policy.as_learned` has it."""
    given, rules = table.given, table.rules
    shown = given["public"].sum(2).sum(1, keep=True) - table.players * (
        rules.opening_flips + len(rules.flip_slots)
    )
    turns = shown.floor(given["discards"].sum(1, keep=True) - 1).relu()
    rounds = ((turns - turns % table.players) / table.players).cap(rules.max_rounds)
    lone = {name: given[name] * 0 for name in ("totals", "deals_left") if not reads_match}
    return given | lone | {"round": given["round"] + given["round"].equals(-1) * (rounds + 1)}


def of_the_table_size(observer: Observer, players: int) -> Flags:
    """The numbers that are constant at a table of that size, and not at the others."""
    empty = range(players, observer.rules.player_counts.stop) if observer.is_raw else ()
    parts = [
        "deal.opponents",
        "deal.players",
        *(f"seats[{n}]." for n in empty),
        *(f"seen_by_{n}[" for n in empty),
    ]
    return np.array([any(part in name for part in parts) for name in observer.names])


def magnified(
    observer: Observer, samples: Mapping[int, Observation], read: Callable[[Observation], Floats]
) -> tuple[Flags, Floats]:
    """Those of them that a network has normalised by a variance of zero, and their values at its own table.

    `samples` are by the number of players, and `read` gives logits. Its own table is the one where those are
    smallest. At another, each such number alone outweighs any input that the network learned.
    """

    def logits_of(seen: Observation) -> Floats:
        return np.nan_to_num(read(seen), posinf=0, neginf=0)

    players = min(samples, key=lambda players: np.abs(logits_of(samples[players])).mean())
    is_constant, own = of_the_table_size(observer, players), samples[players]["observation"]
    away = np.concatenate([seen["observation"] for seen in samples.values()]) - own[0]
    steps = np.diag(np.where(is_constant, np.sqrt(np.square(away).mean(0)), own.std(0)))
    seen = {key: np.concatenate([part[:_ROWS]] * (len(steps) + 1)) for key, part in samples[players].items()}
    seen["observation"][_ROWS:] += steps.repeat(_ROWS, 0)
    logits = logits_of(seen).reshape(len(steps) + 1, -1)
    effects = np.abs(logits[1:] - logits[0]).mean(1)
    bound = _MAGNIFIED * effects[~is_constant].max()
    return is_constant & (effects > bound) & (bound > 0), own[0]
