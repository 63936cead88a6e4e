"""The margin of `search` over the bot that guides it, and its CPU time for a move.

Playing enough deals to see the margin through the luck takes hours, so this takes the luck out.
Copies of the guide are level over all seatings. Each time that `search` departs from the guide's
move, its expected margin changes by the difference between the two moves, with the guide playing
on; the sum of those changes over a deal has the same mean as the margin itself (the performance
difference lemma). Each change is measured on copies of the real table, in which only the cards that
nobody has seen are shuffled. That uses neither the bot's guesses nor its playouts.

`--plain` scores the deals as `golf eval` does instead, to check that the two agree.
"""

import argparse
import time

import numpy as np
from comparing import in_torch, print_row

from golf_agents import Bot
from golf_agents.arena import evaluate, play_out
from golf_agents.arena.figures import with_interval
from golf_agents.arena.intervals import Mean
from golf_agents.arena.seatings import decks_for
from golf_agents.bots.heuristic import HeuristicBot
from golf_agents.search import SearchBot
from golf_agents.search.guides import ChampionGuide
from golf_env import VARIANTS, Rules, load_rules
from golf_env.arrays import Ints, Records
from golf_env.match import Matches
from golf_env.tables import Decisions, Tables

COPIES = 256
DEALS = {"knock4": 400, "knock6": 160, "knock9": 80}
OTHER_DEALS = 120


class TimedSearch(SearchBot):
    seconds, moves = 0.0, 0

    def choose(self, decisions: Decisions) -> Ints:
        start = time.process_time()
        actions = super().choose(decisions)
        self.seconds += time.process_time() - start
        self.moves += len(actions)
        return actions


def reshuffled(rules: Rules, table: Records, random: np.random.Generator) -> Records:
    """Copies of a table that no seat can tell from it."""
    copies, public = np.repeat(table, COPIES), table["public"][0]
    copies["shuffle"] = random.integers(0, 2**64, COPIES, np.uint64)
    dealt = rules.players * rules.slots
    if table["turns"][0] + 1 < sum(rules.copies(rules.players)) - dealt:  # The stock is still the first.
        hands, stock = public["hands"][: rules.players], public["stock"]
        seen = hands["public"] | hands["secret"] | ~hands["present"]
        seats, slots = np.nonzero(seen[:, None] >> np.arange(rules.slots) & 1 == 0)
        unseen = np.hstack([copies["stock"][:, :stock], copies["cards"][:, seats, slots]])
        unseen = random.permuted(unseen, axis=1)
        copies["stock"][:, :stock], copies["cards"][:, seats, slots] = unseen[:, :stock], unseen[:, stock:]
    return copies


def worth(guide: Bot, copies: Records, action: int) -> float:
    """The mover's mean margin after that action, with the guide playing on."""
    tables, seat = Matches(guide.rules, len(copies)), copies["public"]["mover"][0]
    tables.state[:] = copies
    tables.play(tables.rows, np.full(len(copies), action))
    play_out(tables, [guide], np.zeros((len(copies), guide.rules.players), np.int64))
    return float(tables.settle(tables.rows).rewards[:, seat].mean())


def gain_in_a_deal(search: Bot, guide: Bot, table: Tables, seat: int, random: np.random.Generator) -> float:
    gain = 0.0
    table.deal(table.rows)
    while not table.public["over"][0]:
        decisions = table.decisions(table.rows)
        usual = guide.choose(decisions)
        chosen = search.choose(decisions) if table.public["mover"][0] == seat else usual
        if chosen[0] != usual[0]:
            copies = reshuffled(table.rules, table.state, random)
            gain += worth(guide, copies, chosen[0]) - worth(guide, copies, usual[0])
        table.play(table.rows, chosen)
    return gain


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("rules", nargs="*", default=VARIANTS)
    parser.add_argument("--deals", type=int, help="for each variant; by default, enough for the interval")
    parser.add_argument("--players", type=int)
    parser.add_argument("--playouts", type=int, help="in place of the default budget")
    parser.add_argument("--plain", action="store_true")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()

    print_row(
        "Rules", "Players", "Playouts", "CPU ms a move", "Deals", "Guide", "Margin over it", heading=True
    )
    for name in options.rules:
        rules = load_rules(name, players=options.players or load_rules(name).players)
        evaluate(SearchBot(rules, 100), "heuristic", rules, deals=1)  # Compiling is not timed.
        search = TimedSearch(rules, options.playouts)
        guide_name = "champion" if isinstance(search.guide, ChampionGuide) else "heuristic"
        guide = in_torch(guide_name, rules) if guide_name == "champion" else HeuristicBot(rules)
        deals = options.deals or DEALS.get(name, OTHER_DEALS)
        if options.plain:
            result = evaluate(search, guide, rules, deals=deals, seed=options.seed)
            deals, margin = result.deals, with_interval(result.margin, result.margin_ci95)
        else:
            table, random = Tables(rules, 1, options.seed), np.random.default_rng([options.seed, 1])
            seats = np.arange(decks_for(deals, rules) * rules.players) % rules.players
            gains = Mean().add([gain_in_a_deal(search, guide, table, seat, random) for seat in seats])
            deals, margin = gains.count, with_interval(gains.value, gains.ci95)
        budget, cost = search.budget(rules.players), 1000 * search.seconds / search.moves
        print_row(name, rules.players, f"{budget:,}", f"{cost:.0f}", deals, f"`{guide_name}`", margin)


if __name__ == "__main__":
    main()
