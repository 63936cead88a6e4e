"""The card game Golf for reinforcement learning: rules, a compiled engine and environments."""

from typing import Any

import pettingzoo

from golf_env.aec import GolfEnv
from golf_env.batched import Batch, Step
from golf_env.engine import layout
from golf_env.engine.layout import OBSERVATION_VERSION
from golf_env.errors import GolfError, IllegalMoveError, RulesError, ViewError
from golf_env.rules import VARIANTS, Rules, RulesLike, load_rules, score

__all__ = [
    "OBSERVATION_VERSION",
    "VARIANTS",
    "Batch",
    "GolfEnv",
    "GolfError",
    "IllegalMoveError",
    "Rules",
    "RulesError",
    "RulesLike",
    "Step",
    "ViewError",
    "batch",
    "env",
    "load_rules",
    "observation_names",
    "score",
]


def env(
    rules: RulesLike,
    *,
    reward: str = "margin",
    episode: str = "deal",
    render_mode: str | None = None,
    **options: Any,
) -> GolfEnv:
    """One table as a PettingZoo AEC environment.

    `rules` is a variant's name, a rules file's path or a dict, and other keywords override its options.
    `reward` is `margin`, `points` or `win`; an `episode` is one `deal` or a whole `match`.
    """
    return GolfEnv(load_rules(rules, **options), reward=reward, episode=episode, render_mode=render_mode)


def batch(
    rules: RulesLike,
    tables: int = 1024,
    seed: int | None = None,
    *,
    reward: str = "margin",
    episode: str = "deal",
    threads: int = 1,
    shared_buffers: bool = False,
    **options: Any,
) -> Batch:
    """Many tables a call. The results do not depend on `threads`.

    With `shared_buffers`, every call writes into the same arrays.
    """
    return Batch(
        load_rules(rules, **options),
        tables,
        seed,
        reward=reward,
        episode=episode,
        threads=threads,
        shared_buffers=shared_buffers,
    )


def observation_names(rules: RulesLike, **options: Any) -> list[str]:
    """A name for each number of an observation, such as `own[2].gain`."""
    return layout.observation_names(load_rules(rules, **options))


for _variant in VARIANTS:
    pettingzoo.register(
        "aec", f"golf/{_variant}-v{OBSERVATION_VERSION}", "golf_env:env", kwargs={"rules": _variant}
    )
