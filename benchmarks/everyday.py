"""`champion` against `heuristic` under the house rules that people write most.

Each set is a variant with one or two changes from the list here, at any table size that it allows. The list
is apart from the training's draw. Margins are points a deal with 95% intervals. A set that is not ahead
beyond its interval is played again with eight times the deals, and listed if that still holds.
"""

import argparse
from contextlib import suppress
from random import Random
from statistics import median

from comparing import changes_text, in_torch, margin_text, print_row

from golf_agents import evaluate
from golf_env import VARIANTS, RulesError, load_rules
from golf_env.rules import differences

POWER_CARDS = {"7": "peek", "8": "peek", "9": "spy", "10": "spy", "J": "swap", "Q": "swap"}
CHANGES = [
    *({"closer_penalty": points} for points in (0, 5, 10, 20)),
    *({"opening_flips": cards} for cards in (0, 1, 3)),
    *({"opening_peeks": cards} for cards in (0, 1, 3, 4)),
    *({"columns": columns} for columns in (2, 3, 4, 5)),
    *({"rows": rows} for rows in (2, 3)),
    *({"after_discard": flip} for flip in ("nothing", "may_flip", "must_flip")),
    *({"deck": {"X": jokers}, "values": {"X": value}} for jokers, value in ((2, -2), (4, -5), (2, 0))),
    *(
        {"values": values}
        for values in ({"K": 0}, {"K": 13, "Q": 12, "J": 11}, {"2": 2}, {"J": 0}, {"5": -5})
    ),
    *(
        {"combinations": each}
        for each in (None, {"column": 0}, {"row": 0}, {"equal": {2: 0}}, {"square": -20})
    ),
    *(
        {key: on}
        for key in ("last_turn", "flip_turn", "exchange_sets", "closer_doubled")
        for on in (True, False)
    ),
    *(
        {key: True}
        for key in ("knock_after_turn", "empty_turn", "clear_rows", "closer_immune", "column_locks")
    ),
    *(
        {"powers": powers}
        for powers in (POWER_CARDS, {"J": "swap", "Q": "peek"}, {"11": None, "12": None}, None)
    ),
    *(
        {key: 5}
        for key in ("closer_bonus", "closing_bonus", "lowest_bonus", "tie_penalty", "failed_set_penalty")
    ),
    {"discard_drawn": False},
    {"stock": "draw"},
    {"ends_by": "either"},
    {"zero_for": "closer"},
    {"zero_at": 21},
    {"others_score_hand": True},
]


def everyday_rules(number):
    chance = Random(f"everyday {number}")
    rules, wanted = load_rules(VARIANTS[number % len(VARIANTS)]), chance.choice([1, 2])
    while wanted:
        with suppress(RulesError):
            if differences(rules, changed := load_rules(rules, **chance.choice(CHANGES))):
                rules, wanted = changed, wanted - 1
    return load_rules(rules, players=chance.choice(rules.player_counts))


def measure(rules, deals):
    champion = in_torch("champion", rules)
    result = evaluate(champion, "heuristic", rules, deals=deals)
    if result.margin <= result.margin_ci95:
        result = evaluate(champion, "heuristic", rules, deals=8 * deals, seed=1)
    if result.margin <= result.margin_ci95:
        print_row(rules.base, rules.players, changes_text(rules), margin_text(result))
    return result


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rules", type=int, default=200)
    parser.add_argument("--deals", type=int, default=1000)
    options = parser.parse_args()
    print_row("Base", "Players", "Changes", "Against `heuristic`", heading=True)
    results = [measure(everyday_rules(number), options.deals) for number in range(options.rules)]
    ahead = sum(result.margin > result.margin_ci95 for result in results)
    behind = sum(result.margin < -result.margin_ci95 for result in results)
    at_limit = max(result.deals_at_round_limit / result.deals for result in results)
    print(f"\nBeyond the interval, it is ahead in {ahead} of {len(results)} and behind in {behind}.")
    print(f"The median margin is {median(result.margin for result in results):+.2f}.")
    print(f"At most {at_limit:.1%} of a set's deals reach the round limit.")
