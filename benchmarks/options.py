"""`champion` over `heuristic` under each option that no variant has: alone, and in random mixes.

Values come from the options' own declarations. Margins are points a deal with 95% intervals, with one seat
against copies of the other bot. Under `total_resets`, for which a bot gives points up, the figure is the
share of real matches won. One in bold is not ahead beyond its interval. Small grids get more deals.
"""

import argparse
import json
import warnings
from contextlib import suppress
from random import Random

from comparing import ROOT, margin_text, print_row

from golf_agents import evaluate, load
from golf_env import VARIANTS, Rules, RulesError, load_rules

ALONE = [
    ({"knock_after_turn": True}, "cabo classic4 knock4 knock6"),
    ({"empty_turn": True}, "skyjo cabo knock4"),
    ({"clear_rows": True}, "skyjo"),
    ({"combinations": {"by_rank": {"J": {"column_bonus": {2: -20}}, "10": {"equal": {1: 1}}}}}, "classic6"),
    ({"combinations": {"by_rank": {"X": {"column": -10}}}}, "locked6"),
    ({"zero_at": 21}, "classic6 classic4 cabo"),
    ({"closing_bonus": 5}, "classic6 classic4 knock4 cabo"),
    ({"lowest_bonus": 3}, "classic6 classic4 cabo"),
    ({"tie_penalty": 5}, "classic6 classic4 cabo"),
    ({"failed_set_penalty": 5}, "cabo"),
    ({"total_resets": {100: 50}}, "cabo skyjo"),
]
EXAMPLES = ("cabo-call", "skyjo-rows", "lobby")
DEALS_A_MATCH = 8


def mix(number):
    """A variant at any of its table sizes up to six, with two or more of the options."""
    chance = Random(f"mix {number}")
    base = load_rules(VARIANTS[number % len(VARIANTS)])
    while True:
        rules, changes = load_rules(base, players=chance.choice(base.player_counts[:5])), {}
        for key in chance.sample([*Rules.added(), "combinations"], 5):
            with suppress(RulesError):
                rules = load_rules(rules, **{key: (value := rules.drawn(key, chance))})
                changes[key] = value
        if len(changes) > 1:
            return rules, changes


def measure(rules, changes, effort):
    deals = effort // rules.slots**2
    length = {"matches": deals // DEALS_A_MATCH} if rules.total_resets else {"deals": deals}
    with warnings.catch_warnings(action="ignore"):
        result = evaluate(load("champion", rules), "heuristic", rules, **length)
    options = changes if isinstance(changes, str) else json.dumps(changes).replace('"', "")[1:-1]
    at_limit = f"{result.deals_at_round_limit / result.deals:.1%}"
    figure, is_ahead = margin_text(result), result.margin > result.margin_ci95
    if rules.total_resets:
        figure = f"wins {result.match_win_rate:.0%} ± {result.match_win_rate_ci95:.0%}"
        is_ahead = result.match_win_rate - result.match_win_rate_ci95 > 1 / rules.players
    print_row(rules.base, rules.players, f"`{options}`", figure if is_ahead else f"**{figure}**", at_limit)
    return is_ahead


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--effort", type=int, default=100_000, help="deals times the square of the slots")
    parser.add_argument("--mixes", type=int, default=20)
    options = parser.parse_args()
    games = [(load_rules(base, **change), change) for change, bases in ALONE for base in bases.split()]
    games += [(load_rules(ROOT / f"configs/rules/{name}.yaml"), f"{name}.yaml") for name in EXAMPLES]
    games += map(mix, range(options.mixes))
    print_row("Base", "Players", "Options", "Against `heuristic`", "At the round limit", heading=True)
    ahead = sum(measure(rules, changes, options.effort) for rules, changes in games)
    print(f"\nAhead beyond the interval in {ahead} of {len(games)}.")
