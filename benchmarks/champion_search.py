"""What a search with the champion as its policy and value would win from the champion, in an open game.

At each decision it tries the champion's likeliest moves on the same guesses at the hidden cards, plays two
rounds on, and takes the network's value. It leaves the champion's move for one that leads beyond its
interval. Each such departure is then measured on other guesses, played to the end of the deal. Summed over a
seat's deal, that is the search's margin to first order, with the luck taken out as in search.py.
"""

import argparse

import numpy as np
from comparing import in_torch, print_row

from golf_agents.arena.figures import with_interval
from golf_agents.arena.intervals import Mean
from golf_agents.review.playouts import Dispute, Plan, losses
from golf_env import load_rules, new_state
from golf_env.state import tables_of

RIVALS, HORIZON = 2, 2


def departure(state, ranked, bot, guesses):
    """None, or what the search gains here by another move than the champion's."""
    rivals = [Dispute(state, ranked[0], action) for action in ranked[1 : 1 + RIVALS]]
    leads = [Mean().add(row) for row in losses(rivals, bot, Plan(guesses, HORIZON))] if rivals else []
    clear = [place for place, lead in enumerate(leads) if lead.value > lead.ci95]
    if not clear:
        return None
    chosen = rivals[max(clear, key=lambda place: leads[place].value)]
    # The first guesses are those that chose the move, and would flatter it.
    return losses([chosen], bot, Plan(3 * guesses, state.rules.max_rounds))[0, guesses:].mean()


def departures(state, seat, bot, guesses):
    while not state.is_over:
        tables = tables_of([state])
        chances = bot.judge(tables.decisions(tables.rows))[0][0]
        ranked = sorted(map(state.action_of, state.legal), key=lambda action: -chances[action])
        if state.seat == seat and (gain := departure(state, ranked, bot, guesses)) is not None:
            yield gain
        state.play(ranked[0])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rules", default="classic6")
    parser.add_argument("--players", type=int, default=2)
    parser.add_argument("--deals", type=int, default=200)
    parser.add_argument("--guesses", type=int, default=200)
    options = parser.parse_args()
    rules = load_rules(options.rules, players=options.players)
    bot = in_torch("champion", rules)
    gains = [
        [*departures(new_state(rules, deal), deal % rules.players, bot, options.guesses)]
        for deal in range(options.deals)
    ]
    margin = Mean().add(np.array([sum(each) for each in gains]))
    print_row(
        "Rules", "Players", "Guesses", "Deals", "Departures a deal", "Margin over the champion", heading=True
    )
    often = f"{sum(map(len, gains)) / options.deals:.2f}"
    print_row(
        options.rules,
        rules.players,
        options.guesses,
        options.deals,
        often,
        with_interval(margin.value, margin.ci95),
    )
