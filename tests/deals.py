"""Deals of random moves, as states."""

import random

import golf_env
from rulebook.house_rules import any_rules, random_rules

FEW_CARDS = dict.fromkeys(["3", "4", "5", "6", "7", "8", "9"], 0)
RESHUFFLING = [
    golf_env.load_rules("classic4", deck=FEW_CARDS, players=3),
    golf_env.load_rules("skyjo", deck={str(rank): 0 for rank in range(2, 13)}, players=2),
    golf_env.load_rules("cabo", deck={str(rank): 0 for rank in (1, 2, 3, 4, 5, 6, 8, 10, 12)}, players=3),
]
MANY_RULES = [*map(golf_env.load_rules, golf_env.VARIANTS), *RESHUFFLING, *map(random_rules, range(6))]
MANY_RULES += map(any_rules, range(14))


def random_move(state, chance):
    """A player who seldom knocks, and likes to draw."""
    liking = {"knock": 0.02, "draw": 4, "pass": 4, "discard": 3}
    return chance.choices(state.legal, [liking.get(move, 0.5) for move in state.legal])[0]


def states_of(rules, seed=0, every=1, most=150):
    """Clones of a deal as it goes, and of its end, if that comes in time."""
    state, chance = golf_env.new_state(rules, seed), random.Random(seed)
    for made in range(most):
        if made % every == 0 or state.is_over:
            yield state.clone()
        if state.is_over:
            return
        state.play(random_move(state, chance))


def played_out(state, seed):
    chance = random.Random(seed)
    while not state.is_over:
        state.play(random_move(state, chance))
    return state


def views(state):
    return [state.view(seat) for seat in range(state.rules.players)]
