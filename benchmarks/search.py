"""The margin of `search` over the champion, and its CPU time for a move.

Playing enough deals to see the margin through the luck takes hours, so this takes the luck out.
Copies of the champion are level over all seatings. Each time that `search` departs from the champion's
move, its expected margin changes by the difference between the two moves, with the champion playing
on; the sum of those changes over a deal has the same mean as the margin itself (the performance
difference lemma). Each change is measured to the deal's end, on copies of the real table. In them the
cards that nobody has seen are shuffled, and the opponents' secrets are changed wherever the champion would
have made just the same moves (Metropolis chains from the true cards). That uses neither the bot's
beliefs nor its playouts.

`--plain` scores the deals as `golf eval` does instead, to check that the two agree.
"""

import argparse
import time

import numpy as np
from comparing import print_row

from golf_agents.arena import evaluate
from golf_agents.arena.figures import with_interval
from golf_agents.arena.intervals import Mean
from golf_agents.arena.seatings import decks_for
from golf_agents.search import SearchBot
from golf_agents.search.imagining import look_back
from golf_agents.search.lookahead import margins_ahead
from golf_agents.search.positions import reshuffled
from golf_env import VARIANTS, load_rules
from golf_env.engine.structs import INCIDENTS, SIGHT, Incident
from golf_env.events import new_logs
from golf_env.limits import MAX_ROUNDS
from golf_env.tables import Tables

CHAINS, STEPS_A_SECRET, SHUFFLES = 24, 5, 16
DEALS = {"knock4": 400, "knock6": 160}
OTHER_DEALS = 120


class TimedSearch(SearchBot):
    seconds, moves = 0.0, 0

    def choose(self, decisions):
        start = time.process_time()
        actions = super().choose(decisions)
        self.seconds += time.process_time() - start
        self.moves += len(actions)
        return actions


def alike(table, guide, random):
    """Tables that are each as likely as the real one, given what the mover has seen."""
    real, log, chains = table.state[0], table.log(0), Tables(table.rules, CHAINS)
    chains.state[:] = real
    chains.state["shuffle"] = random.integers(0, 2**64, CHAINS, np.uint64)
    public, rows, tables = real["public"], chains.rows, chains.state
    seen_by = public["hands"]["seen_by"][: table.rules.players]
    secrets = np.argwhere((seen_by != 0) & (seen_by >> public["mover"] & 1 == 0))
    moments = np.flatnonzero((log["kind"] < INCIDENTS) & (log["seat"] != public["mover"]))
    if not len(moments) or not public["stock"] or (log["kind"] == Incident.RESTOCKED).any():
        return chains
    made = table.spec["first_action"][log["kind"][moments]] + log["slot"][moments].clip(0)
    cards, sights = np.tile(log["card"].astype(np.int64), (CHAINS, 1)), np.empty((CHAINS, len(made)), SIGHT)
    for seat, slot in np.tile(secrets, (STEPS_A_SECRET, 1)):
        places, tried = random.integers(public["stock"], size=CHAINS), cards.copy()
        old, new = tables["cards"][:, seat, slot].copy(), tables["stock"][rows, places]
        tried[:, real["origins"][seat, slot]] = new
        look_back(table.spec, real, log, new_logs(1, 0)[0], tried, moments, sights)
        same = (guide.of_sights(sights.ravel())[0].argmax(1).reshape(CHAINS, -1) == made).all(1)
        cards[same], tables["cards"][same, seat, slot] = tried[same], new[same]
        tables["stock"][rows[same], places[same]] = old[same]
    return chains


def gain_in_a_deal(search, table, seat, random):
    gain, guide = 0.0, search.guide
    table.deal(table.rows)
    while not table.public["over"][0]:
        decisions = table.decisions(table.rows)
        usual = guide.choose(decisions)
        chosen = search.choose(decisions) if table.public["mover"][0] == seat else usual
        if chosen[0] != usual[0]:
            tables = alike(table, guide, random)
            copies = reshuffled(tables, np.tile(tables.rows, 2), SHUFFLES).reshape(2, -1)
            after, instead = margins_ahead(copies, np.append(chosen, usual), guide, MAX_ROUNDS).mean(1)
            gain += float(after - instead)
        table.play(table.rows, chosen)
    return gain


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("rules", nargs="*", default=VARIANTS)
    parser.add_argument("--deals", type=int, help="for each variant; by default, enough for the interval")
    parser.add_argument("--players", type=int)
    parser.add_argument("--playouts", type=int, help="in place of the default budget")
    parser.add_argument("--plain", action="store_true")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()

    print_row("Rules", "Players", "Playouts", "CPU ms a move", "Deals", "Over the champion", heading=True)
    for name in options.rules:
        rules = load_rules(name, players=options.players or load_rules(name).players)
        evaluate(SearchBot(rules, 100), "heuristic", rules, deals=1)  # Compiling is not timed.
        search, deals = TimedSearch(rules, options.playouts), options.deals or DEALS.get(name, OTHER_DEALS)
        if options.plain:
            result = evaluate(search, search.guide, rules, deals=deals, seed=options.seed)
            deals, margin = result.deals, with_interval(result.margin, result.margin_ci95)
        else:
            table = Tables(rules, 1, options.seed, record=True)
            random = np.random.default_rng([options.seed, 1])
            seats = np.arange(decks_for(deals, rules) * rules.players) % rules.players
            gains = Mean().add([gain_in_a_deal(search, table, seat, random) for seat in seats])
            deals, margin = gains.count, with_interval(gains.value, gains.ci95)
        budget, cost = search.budget(rules.players), 1000 * search.seconds / search.moves
        print_row(name, rules.players, f"{budget:,}", f"{cost:.0f}", deals, margin)


if __name__ == "__main__":
    main()
