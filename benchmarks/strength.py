"""The champions against `heuristic`: at every number of players, and with random opening moves.

Margins are points a deal with 95% intervals, over all seatings of the same decks. For the openings, a
champion whose opening moves are random plays its usual self, once against opponents that open as usual and
once at a table where all open at random; there the figure is the change in its margin over `heuristic`.
"""

import argparse

import numpy as np
from comparing import CHAMPIONS, in_torch, print_row

import golf_agents
from golf_agents.arena.intervals import Mean
from golf_agents.arena.seatings import Seatings
from golf_env import load_rules
from golf_env.observers.raw import PHASES


class RandomOpening(golf_agents.Bot):
    def __init__(self, bot):
        self._bot, self._opener = bot, golf_agents.load("random", bot.rules)
        super().__init__(bot.name, bot.rules)

    def seed(self, seed):
        self._opener.seed(seed)

    def choose(self, decisions):
        opening = decisions.sights["phase"] == PHASES.index("opening")
        return np.where(opening, self._opener.choose(decisions), self._bot.choose(decisions))


def margins(bot, opponent, rules, deals):
    """By deck."""
    seatings, parts, decks = Seatings(bot, opponent, rules, seed=0), [], -(-deals // rules.players)
    while (left := decks - sum(map(len, parts))) > 0:
        parts.append(seatings.play(left).margins)
    return np.concatenate(parts)


def cell(by_deck):
    mean = Mean()
    mean.add(by_deck)
    return f"{mean.value:+.2f} ± {mean.ci95:.2f}"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", nargs="*", default=list(CHAMPIONS))
    parser.add_argument("--deals", type=int, default=20_000)
    options = parser.parse_args()
    by_count, openings = [], []
    for name in options.games:
        rules = load_rules(CHAMPIONS[name])
        champion = in_torch("champion", rules)
        heuristic = golf_agents.load("heuristic", rules)
        results = {
            players: margins(champion, heuristic, load_rules(rules, players=players), options.deals)
            for players in rules.player_counts
        }
        cells = {players: cell(by_deck) for players, by_deck in results.items()}
        cells[rules.players] = f"**{cells[rules.players]}**"
        by_count.append([name, *(cells.get(players, "") for players in range(2, 9))])
        if rules.opening_flips or rules.opening_peeks:
            all_random = margins(RandomOpening(champion), RandomOpening(heuristic), rules, options.deals)
            own_random = margins(RandomOpening(champion), champion, rules, options.deals)
            openings.append([name, cell(all_random - results[rules.players]), cell(own_random)])

    for heading, rows in (
        (["Champion", *(f"{players} players" for players in range(2, 9))], by_count),
        (
            ["Champion", "All open at random: change against `heuristic`", "It alone does, against itself"],
            openings,
        ),
    ):
        print_row(*heading, heading=True)
        for row in rows:
            print_row(*row)
        print()


if __name__ == "__main__":
    main()
