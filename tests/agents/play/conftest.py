import pytest

from golf_agents.play.lineup import Lineup
from golf_env import load_rules


@pytest.fixture
def lineup():
    """Makes a seeded lineup against `heuristic`. Keywords are options of the rules."""

    def make(rules="classic6", *, seat=0, seed=1, **options):
        return Lineup(load_rules(rules, **options), ("heuristic",), seat=seat, seed=seed)

    return make
