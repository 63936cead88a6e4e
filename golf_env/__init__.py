"""The card game Golf for reinforcement learning: rules, a compiled engine and environments."""

import re
from functools import partial
from typing import Any

import gymnasium
import pettingzoo
from gymnasium.vector import AutoresetMode
from numpy.typing import ArrayLike

from golf_env.envs.aec import GolfEnv
from golf_env.envs.batch import Batch, Step
from golf_env.envs.gpu_batch import GpuBatch
from golf_env.envs.gym import GolfGymEnv
from golf_env.envs.illegal import IllegalMoveWarning
from golf_env.envs.opponents import PoolLike
from golf_env.envs.vector import GolfVectorEnv
from golf_env.errors import GolfError, IllegalMoveError, RulesError, ViewError
from golf_env.observers import observer_for
from golf_env.records import Record, read_records
from golf_env.rules import VARIANTS, Rules, RulesLike, load_rules, score
from golf_env.state import State, new_state
from golf_env.tables import Seed
from golf_env.views.states import state_from_view

__all__ = [
    "OBSERVATION_VERSION",
    "VARIANTS",
    "Batch",
    "GolfEnv",
    "GolfError",
    "GolfGymEnv",
    "GolfVectorEnv",
    "IllegalMoveError",
    "IllegalMoveWarning",
    "Record",
    "Rules",
    "RulesError",
    "RulesLike",
    "State",
    "Step",
    "ViewError",
    "batch",
    "env",
    "gym_env",
    "load_rules",
    "new_state",
    "observation_names",
    "read_records",
    "score",
    "state_from_view",
    "vector_env",
]

__version__ = "0.2.0"

OBSERVATION_VERSION = 1
"""The layout of the features in every game that it can describe."""


def env(
    rules: RulesLike,
    *,
    reward: str = "margin",
    episode: str = "deal",
    observation: str = "features",
    history_length: int | None = None,
    render_mode: str | None = None,
    render_view: int | str | None = None,
    **options: Any,
) -> GolfEnv:
    """One table as a PettingZoo AEC environment.

    `rules` is a variant's name, a rules file's path or a dict, and other keywords override its options.
    `reward` is `margin`, `points` or `win`; an `episode` is one `deal` or a whole `match`.
    The `observation` is `features`, or `raw` or `table` with the latest `history_length` events.
    `render_view` is the seat whose knowledge is rendered, or `"all"`; by default, the seat to move.
    """
    return GolfEnv(
        load_rules(rules, **options),
        reward=reward,
        episode=episode,
        observation=observation,
        history_length=history_length,
        render_mode=render_mode,
        render_view=render_view,
    )


def gym_env(
    rules: RulesLike,
    opponent: PoolLike = "heuristic",
    *,
    seat: int | None = None,
    illegal: str = "penalize",
    **options: Any,
) -> GolfGymEnv:
    """One seat as a Gymnasium environment, with bots in the others. It also takes the keywords of `env`.

    `opponent` is a bot's name, a path, a `golf_agents.Bot`, or a list from which each episode draws one.
    Each episode also draws the `seat`, unless it is given. An illegal move is replaced and costs more
    than any deal can win; `illegal="raise"` makes it an error.
    """
    return GolfGymEnv(rules, opponent=opponent, seat=seat, illegal=illegal, **options)


def vector_env(
    rules: RulesLike,
    num_envs: int = 1024,
    *,
    autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
    **options: Any,
) -> GolfVectorEnv:
    """Many `gym_env`s as a Gymnasium vector environment, on the compiled engine. It takes their keywords."""
    return GolfVectorEnv(rules, num_envs, autoreset_mode=autoreset_mode, **options)


def batch(
    rules: RulesLike,
    tables: int = 1024,
    seed: Seed = None,
    *,
    reward: str = "margin",
    episode: str = "deal",
    observation: str = "features",
    history_length: int | None = None,
    threads: int = 1,
    shared_buffers: bool = False,
    table_sizes: ArrayLike | None = None,
    least_views: ArrayLike | None = None,
    record: bool = False,
    device: str = "cpu",
    **options: Any,
) -> Batch:
    """Many tables a call. The results do not depend on `threads`.

    With `shared_buffers`, every call writes into the same arrays. `table_sizes` has the number of players
    at each table, and `least_views` a flag for each table whose seats observe only what the least view holds.
    `record` keeps every event of a deal, for bots that need views or a longer history. With
    `device="cuda"` the tables and the arrays are on a GPU.
    """
    if not (named := re.fullmatch(r"cpu|(cuda)(?::([0-9]{1,4}))?", str(device).strip().lower())):
        raise GolfError(f"device: {device!r:.40} is unknown; choose from cpu, cuda, cuda:0, cuda:1 and so on")
    make = partial(GpuBatch, int(named[2]) if named[2] else None) if named[1] else Batch
    return make(
        load_rules(rules, **options),
        tables,
        seed,
        reward=reward,
        episode=episode,
        observation=observation,
        history_length=history_length,
        threads=threads,
        shared_buffers=shared_buffers,
        table_sizes=table_sizes,
        least_views=least_views,
        record=record,
    )


def observation_names(rules: RulesLike, observation: str = "features", **options: Any) -> list[str]:
    """A name for each number of an observation, such as `own[2].gain`."""
    return list(observer_for(load_rules(rules, **options), observation).names)


for _variant in VARIANTS:
    _id = f"golf/{_variant}-v1"  # An id keeps its cards and its layout; a change to either gets a new one.
    pettingzoo.register("aec", _id, "golf_env:env", kwargs={"rules": _variant})
    gymnasium.register(
        _id, "golf_env:GolfGymEnv", vector_entry_point="golf_env:vector_env", kwargs={"rules": _variant}
    )
