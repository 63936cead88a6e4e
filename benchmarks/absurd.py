"""Counts the moves that a beginner would see to be absurd, with the champion at one level in every seat.

A move is judged by every card that its seat has seen, forgotten or not, and by none of the bots' code.

- A blind set: cards are marked or exchanged that are not all known to be equal.
- A bad trade: known cards are replaced or swapped for a known one, and the known cards' sum rises.
- A bad knock: with unknown cards at the mean of the unseen ones, the hand is worse than an opponent's, or
  than a hand of such cards.
"""

import argparse
from collections import Counter

import numpy as np

from golf_agents import load
from golf_env import VARIANTS, load_rules
from golf_env.moves import move_names
from golf_env.rules import score_table
from golf_env.tables import Tables

KINDS = ("blind set", "bad trade", "bad knock")


def known_sum(table, cards):
    masks = Counter()
    for slot, card in enumerate(cards):
        masks[card] |= 1 << slot
    return sum(int(table[mask, card]) for card, mask in masks.items() if card >= 0)


def absurdity(rules, table, sight, move):
    verb, _, number = move.partition(" ")
    hands, seat = sight["hands"][: sight["players"]], sight["seat"]
    own = hands["cards"][seat].tolist()
    if verb == "knock":
        values = [rules.values[rank] for rank in rules.ranks]
        mean = np.dot(values, sight["unseen"][: len(values)]) / max(sight["unseen"].sum(), 1)
        unknown = np.bitwise_count(hands["present"] & ~hands["known"])
        sums = [known_sum(table, cards) for cards in hands["cards"].tolist()] + unknown * mean
        return "bad knock" if sums[seat] > min(*sums, mean * rules.slots) + 0.01 else None
    if verb == "get":
        slots, new = [sight["given"]], hands["cards"][sight["target"], int(number)]
    else:
        slots = [int(number), *(slot for slot in range(rules.slots) if sight["marked"] >> slot & 1)]
        new = sight["drawn"] if verb == "place" else sight["top"]
    old = {own[slot] for slot in slots}
    if (verb == "mark" or len(slots) > 1) and (-1 in old or len(old) > 1):
        return "blind set"
    if verb == "mark" or -1 in old or new < 0:
        return None
    after = [new if slot == slots[0] else -1 if slot in slots else card for slot, card in enumerate(own)]
    return "bad trade" if known_sum(table, after) > known_sum(table, own) else None


def count(rules, level, deals):
    """By kind; and how many moves there were, and how many deals reached the round limit."""
    bot, tables = load("champion", rules, difficulty=level, seed=0), Tables(rules, deals, seed=0)
    names, table, found = move_names(rules), score_table(rules), Counter()
    judged = np.array([name.split()[0] in ("take", "place", "mark", "get", "knock") for name in names])
    tables.deal(tables.rows)
    while len(rows := np.flatnonzero(~tables.public["over"])):
        actions = bot.choose(tables.decisions(rows))
        some = judged[actions]
        for sight, action in zip(tables.sights(rows[some]), actions[some], strict=True):
            found[absurdity(rules, table, sight, names[action])] += 1
        found["moves"] += len(rows)
        tables.play(rows, actions)
    return found + Counter(limit=int(tables.state["hit_limit"].sum()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rules", nargs="+", default=VARIANTS)
    parser.add_argument("--levels", nargs="+", default=["easy", "medium", "hard"])
    parser.add_argument("--deals", type=int, default=1000)
    options = parser.parse_args()
    print(f"Each cell: {', '.join(kind + 's' for kind in KINDS)}; and deals that reached the round limit.\n")
    print(f"| Rules | {' | '.join(options.levels)} |\n|---|{'---|' * len(options.levels)}")
    moves = Counter()
    for name in options.rules:
        counts = {level: count(load_rules(name), level, options.deals) for level in options.levels}
        cells = [
            f"{', '.join(f'{each[kind]:,}' for kind in KINDS)}; {each['limit']}" for each in counts.values()
        ]
        print(f"| {name} | {' | '.join(cells)} |", flush=True)
        moves.update({level: each["moves"] for level, each in counts.items()})
    print(f"| All moves | {' | '.join(f'{number:,}' for number in moves.values())} |")


if __name__ == "__main__":
    main()
