"""How often a champion gives up two points or more in the last turn of a deal.

The positions are from deals that `heuristic` played with random slips, at any table size: at the start of the
last player's turn, and after its draw. Every way to play the rest of the turn is counted, on the same
shuffles of the cards that nobody has seen, and so is the bot's. A loss of over a point is counted again, on
many more. Under powers all hands are shown first, so that the mover knows as much as the count does. Each
champion plays through its file. Games without last turns are left out.
"""

import argparse

import numpy as np
from comparing import CHAMPIONS, print_row
from scipy.stats import binomtest

from golf_agents import load
from golf_agents.search.positions import reshuffled, sloppy_last_turns
from golf_env import load_rules, state_from_view
from golf_env.moves import action_of, legal_masks
from golf_env.state import tables_of
from golf_env.tables import Tables

SHUFFLES, LEAST_LOSS = 128, 2


def holding(rules, states):
    tables = Tables(rules, 1, 0)
    tables.hold(states.view(np.uint8).copy().view(states.dtype))
    return tables


def positions(rules, count, seed):
    """A table for each."""
    tables = sloppy_last_turns(rules, 4 * count, seed)
    for row in np.flatnonzero(tables.public["legal"] >> action_of(rules, "draw") & 1)[:count]:
        one = holding(rules, tables.state[row : row + 1])
        yield laid_open(one) if rules.powers else one


def laid_open(tables):
    """As its mover would see it if all hands were known to all."""
    rules, table, sight = tables.rules, tables.state[0], tables.sights(tables.rows)[0]
    hands = [
        [
            {"card": rules.ranks[cards[slot]], "public": True} if present >> slot & 1 else {"gone": True}
            for slot in range(rules.slots)
        ]
        for present, cards in zip(sight["hands"]["present"][: sight["players"]], table["cards"], strict=False)
    ]
    view = {field: int(sight[field]) for field in ("seat", "closer")} | {"hands": hands, "round": 10}
    view |= {"discards": [rules.ranks[rank] for rank in table["pile"][: table["pile_size"]]]}
    return tables_of([state_from_view(view, 0, rules=rules)])


def best_margin(tables, seat):
    """Over all ways to end the turn. The mover can tell the tables apart only by the card that it draws."""
    if tables.public["over"][0]:
        return tables.margins()[:, seat].mean()
    margins = []
    for action in np.flatnonzero(legal_masks(tables.rules, tables.public["legal"][:1])[0]):
        after = holding(tables.rules, tables.state)
        after.play(after.rows, np.full(len(after.rows), action))
        if action == action_of(tables.rules, "draw"):
            cards, counts = np.unique(drawn := after.state["drawn"], return_counts=True)
            by_card = [best_margin(holding(tables.rules, after.state[drawn == card]), seat) for card in cards]
            margins.append(np.average(by_card, weights=counts))
        else:
            margins.append(best_margin(after, seat))
    return max(margins)


def loss(bot, table, shuffles):
    seat, copies = (
        table.movers(table.rows)[0],
        holding(table.rules, reshuffled(table, table.rows, shuffles)[0]),
    )
    best = best_margin(copies, seat)
    while len(rows := np.flatnonzero(~copies.public["over"])):
        _, firsts, kinds = np.unique(copies.state["drawn"][rows], return_index=True, return_inverse=True)
        copies.play(rows, bot.choose(copies.decisions(rows[firsts]))[kinds])
    return best - copies.margins()[:, seat].mean()


def gives_up(bot, table):
    return loss(bot, table, SHUFFLES) > 1 and loss(bot, table, 32 * SHUFFLES) >= LEAST_LOSS


def share_text(found):
    share = binomtest(sum(found), len(found))
    return "{:.1%} ({:.1%} to {:.1%})".format(share.statistic, *share.proportion_ci())


def measure(name, bot, rules, count, seed):
    turns, draws = [], []
    for table in positions(rules, count, seed):
        turns.append(gives_up(bot, table))
        table.play(table.rows, [action_of(rules, "draw")])
        draws.append(gives_up(bot, table))
    print_row(name, f"{len(turns):,}", share_text(turns), share_text(draws))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", nargs="*", default=list(CHAMPIONS))
    parser.add_argument("--bot", default="champion")
    parser.add_argument("--positions", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    print_row("Rules", "Positions", "In the whole turn", "After a draw", heading=True)
    for name in options.games:
        if (rules := load_rules(CHAMPIONS[name])).last_turn:
            measure(name, load(options.bot, rules), rules, options.positions, options.seed)
