"""Many bots, each against each on the same decks.

entrants  the bots that take part, with the checkpoints and learning curves of runs
pairings  plays each against each
standings rates the bots
text      the tables as rows of text
files     the results as CSV, JSON and a report
report    the report's page
plots     its pictures
"""

from golf_agents.tournament.standings import Standings, play_tournament

__all__ = ["Standings", "play_tournament"]
